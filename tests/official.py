"""UD's own validator, as an oracle."""

import io
from functools import cache

from udtools import Validator
from udtools.incident import Error


@cache
def validator(level):
    return Validator(lang="ud", level=level, output=io.StringIO())


def validation_errors(path, level=2):
    state = validator(level).validate_files([str(path)])
    return [str(incident) for incident in state.error_tracker if isinstance(incident, Error)]
