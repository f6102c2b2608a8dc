"""UD's own validator, as an oracle."""

import io

from udtools import Validator
from udtools.incident import Error


def validation_errors(path, level=2):
    state = Validator(lang="ud", level=level, output=io.StringIO()).validate_files([str(path)])
    return [str(incident) for incident in state.error_tracker if isinstance(incident, Error)]
