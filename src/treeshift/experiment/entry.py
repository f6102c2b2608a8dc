"""Start a job from the command line, or from Python."""

import importlib
import logging
import os
import re
import shlex
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any

import hydra
from hydra.core.hydra_config import HydraConfig
from hydra.errors import HydraException, MissingConfigException, OverrideParseException
from hydra.types import RunMode
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from treeshift.experiment.config.groups import CONFIG_MODULE
from treeshift.experiment.config.hydra_setup import register
from treeshift.experiment.config.overrides import prepared, quoted, swept_keys
from treeshift.experiment.config.request import Request
from treeshift.runtime.errors import InputError, missing_extra, short_errors
from treeshift.runtime.process import tune_process

log = logging.getLogger(__name__)

_OWN_FILES = {"source": "train", "target": "text"}


def main(job: str) -> None:
    """Run a job, or with `-m` a sweep of them, with the overrides in `sys.argv`."""

    swept = swept_keys(sys.argv[1:])

    @hydra.main(f"pkg://{CONFIG_MODULE}", job, version_base="1.3")
    def start(config: DictConfig) -> None:
        _run_in_hydra(job, config, swept)

    register()
    sys.path.append(str(Path.cwd()))  # so that a callback may be in a module of the user's own
    os.environ["HYDRA_FULL_ERROR"] = "1"  # so that errors reach us, to be put in one line
    with short_errors(), _plain_errors():
        sys.argv[1:] = prepared(sys.argv[1:])
        start()


def compose(job: str, overrides: Sequence[str]) -> Request:
    """Compose a job's config from Python."""
    register()
    overrides = prepared(overrides)
    with _plain_errors(), hydra.initialize_config_module(CONFIG_MODULE, version_base="1.3"):
        request = Request.of(hydra.compose(job, overrides), overrides)
        _ = request.composed  # resolved here, where its errors are put in plain words
    return request


def run(job: str, request: Request, folder: Path) -> dict[str, Any]:
    """Run a job in `folder`, and return its metrics."""
    # Imported only now, so that `--help` and a mistyped key are answered at once.
    module = importlib.import_module(f"treeshift.experiment.jobs.{job}")
    folder = folder.expanduser()
    return dict(getattr(module, job)(request.changed(output_dir=str(folder).replace("${", r"\${")), folder))


def _run_in_hydra(job: str, config: DictConfig, swept: Sequence[str]) -> None:
    register()  # a launcher may have started this process afresh
    tune_process()
    state = HydraConfig.get()
    in_sweep, hydras_folder = state.mode == RunMode.MULTIRUN, Path(state.runtime.output_dir)
    # A sweep's jobs get a subfolder each, unless output_dir already tells them apart.
    named_by_user = config.output_dir is not None and (not in_sweep or OmegaConf.is_interpolation(config, "output_dir"))
    folder = Path(str(config.output_dir)) if named_by_user else hydras_folder
    try:
        with nullcontext() if in_sweep else short_errors(), _plain_errors():
            run(job, Request.of(config, state.overrides.task, swept), folder)
    except Exception as error:
        if in_sweep:  # Hydra goes on with the other jobs, and in the end raises the first error alone
            log.error("The job in %s failed: %s", folder, error, exc_info=not isinstance(error, InputError))
        raise
    finally:
        if in_sweep or not named_by_user:
            with suppress(OSError):
                hydras_folder.rmdir()  # Hydra made it, and it is still empty if the job was refused


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except OverrideParseException as error:
        raise InputError(_unreadable(error.override)) from error
    except MissingConfigException as error:
        group, _, option = str(error.missing_cfg_file).rpartition("/")
        if group == "hydra/launcher" and option.startswith(("joblib", "submitit")):
            raise missing_extra(f"{group}={option}", "launchers") from error
        choices = f" Choose from: {', '.join(error.options)}" if error.options else ""
        if own_file := _OWN_FILES.get(group):
            choices += f". For any other language, give {group}=custom {group}.{own_file}=FILE"
        raise InputError(f"{group}={option}: there is no such option.{choices}") from error
    except OmegaConfBaseException as error:
        raise InputError(f"{error.full_key}: {str(error).splitlines()[0]}") from error
    except ValueError as error:
        if not str(error).startswith("Config group override must be"):
            raise
        raise InputError("a group needs the name of an option. In a YAML file, quote 'no', or it is false") from error
    except HydraException as error:
        first_line = str(error).partition("\n")[0]
        if unknown := re.fullmatch(r"Could not override '(.+)'\.", first_line):
            first_line = f"{unknown[1]}: there is no such key. --help lists them"
        elif unreadable := re.fullmatch(r"Error parsing override '(.+)'", first_line):
            first_line = _unreadable(unreadable[1])
        elif several := re.fullmatch(r"Ambiguous value for argument '(.+)'", first_line):
            first_line = f"'{several[1]}' has several values. Add -m to sweep them, or quote it: {_quoted(several[1])}"
        raise InputError(first_line) from error


def _unreadable(override: str) -> str:
    if not re.match(r"[+~]*[\w./@]+=", override, re.ASCII):
        return f"'{override}' is not a setting. Write settings as key=value"
    return f"Hydra cannot read '{override}'. Quote the value, like this: {_quoted(override)}"


def _quoted(override: str) -> str:
    """Quote an override once for Hydra, and once for the shell."""
    key, _, value = override.partition("=")
    return shlex.quote(f"{key}={quoted(value)}")
