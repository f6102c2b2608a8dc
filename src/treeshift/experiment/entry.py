"""Start a job from the command line, or from Python."""

import importlib
import logging
import os
import re
import shlex
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import hydra
from hydra.core.hydra_config import HydraConfig
from hydra.errors import HydraException, MissingConfigException, OverrideParseException
from hydra.types import RunMode
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from treeshift.errors import InputError, missing_extra, short_errors
from treeshift.experiment.hydra_setup import CONFIG_MODULE, register, resolved

log = logging.getLogger(__name__)


def main(job: str) -> None:
    """Run a job, or with `-m` a sweep of them, with the overrides in `sys.argv`."""
    register()
    os.environ["HYDRA_FULL_ERROR"] = "1"  # so that errors reach us, to be put in one line
    with short_errors(), _plain_errors():
        hydra.main(f"pkg://{CONFIG_MODULE}", job, version_base="1.3")(_run_in_hydra)()


def compose(job: str, overrides: Sequence[str]) -> dict[str, Any]:
    register()
    with _plain_errors(), hydra.initialize_config_module(CONFIG_MODULE, version_base="1.3"):
        return resolved(hydra.compose(job, list(overrides)))


def run(job: str, composed: dict[str, Any], folder: Path) -> dict[str, Any]:
    # Imported only now, so that `--help` and a mistyped key are answered at once.
    module = importlib.import_module(f"treeshift.experiment.{job}")
    return dict(getattr(module, job)(composed | {"output_dir": str(folder)}, folder))


def _run_in_hydra(config: DictConfig) -> None:
    register()  # a launcher may have started this process afresh
    state = HydraConfig.get()
    in_sweep = state.mode == RunMode.MULTIRUN
    # A sweep's jobs get a subfolder each, unless output_dir already tells them apart.
    folder = config.output_dir if OmegaConf.is_interpolation(config, "output_dir") else state.runtime.output_dir
    try:
        run(str(state.job.config_name), resolved(config), Path(folder).expanduser())
    except Exception as error:
        if in_sweep:  # Hydra goes on with the other jobs, and in the end raises the first error alone
            log.error("The job in %s failed: %s", folder, error, exc_info=not isinstance(error, InputError))
        raise


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except OverrideParseException as error:
        key, equals, value = error.override.partition("=")
        if not equals:
            raise InputError(f"'{key}' is not a setting. Write settings as key=value") from error
        quoted = shlex.quote(f'{key}="{value}"')
        raise InputError(f"Hydra cannot read '{error.override}'. Quote the value, like this: {quoted}") from error
    except MissingConfigException as error:
        group, _, option = str(error.missing_cfg_file).rpartition("/")
        if group == "hydra/launcher" and option.startswith(("joblib", "submitit")):
            raise missing_extra(f"{group}={option}", "launchers") from error
        choices = f" Choose from: {', '.join(error.options)}" if error.options else ""
        raise InputError(f"{group}={option}: there is no such option.{choices}") from error
    except (HydraException, OmegaConfBaseException) as error:
        first_line = str(error).partition("\n")[0]
        if unknown := re.match(r"Could not override '(.+)'\.$", first_line):
            first_line = f"{unknown[1]}: there is no such key. --help lists them"
        raise InputError(first_line) from error
