"""What Hydra must know before it composes a config: the languages, and a few resolvers."""

import hashlib
import re
from collections.abc import Sequence
from importlib import resources
from pathlib import Path
from typing import Any, cast

import yaml
from hydra.core.config_store import ConfigStore
from omegaconf import DictConfig, OmegaConf
from platformdirs import user_cache_dir

from treeshift.experiment.config.groups import CONFIG_MODULE, options
from treeshift.runtime.errors import InputError

_NOT_THE_JOB = ("output_dir=", "cache_dir=", "logger", "trainer.enable_progress_bar=")


def register() -> None:
    resolvers: dict[str, Any] = {
        "treeshift.cache": lambda: user_cache_dir("treeshift"),
        "treeshift.sample": lambda name: str(resources.files("treeshift") / "sample" / name),
        "treeshift.folder": lambda given, default: default if given is None else str(Path(str(given)).expanduser()),
        "treeshift.pick": lambda key, values: values.get(key, next(iter(values.values()))),
        "treeshift.job": job_name,
    }
    for name, resolver in resolvers.items():
        OmegaConf.register_new_resolver(name, resolver, replace=True)
    # One definition of each language serves both groups.
    for code in options("language"):
        for group in ("source", "target"):
            ConfigStore.instance().store(code, {"defaults": [f"/language/{code}@_here_"]}, group)


def resolved(config: DictConfig) -> dict[str, Any]:
    """Return the config as plain data, which needs no Hydra."""
    return cast(dict[str, Any], OmegaConf.to_container(config, resolve=True, throw_on_missing=True))


def language_node(code: str) -> dict[str, Any]:
    """Return what `target=code` composes."""
    known = options("language")
    if code not in known:
        raise InputError(f"targets: '{code}' is not one of {', '.join(known)}")
    unset = yaml.safe_load((resources.files(CONFIG_MODULE) / "train.yaml").read_bytes())["target"]
    return resolved(cast(DictConfig, OmegaConf.merge(unset, known[code])))


def job_name(overrides: Sequence[str]) -> str:
    """Return a folder name that a sweep's job gets again when the sweep is started again."""
    own = sorted(override for override in overrides if not override.startswith(_NOT_THE_JOB))
    readable = re.sub(r"[^\w.,-]+", "-", ",".join(override for override in own if "/" not in override))
    return f"{readable[:120]}-{hashlib.sha256(' '.join(own).encode()).hexdigest()[:6]}".lstrip("-")
