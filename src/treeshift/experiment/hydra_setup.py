"""What Hydra must know before it composes a config: the languages, and a few resolvers."""

import hashlib
import re
from collections.abc import Sequence
from importlib import resources
from typing import Any, cast

from hydra.core.config_store import ConfigStore
from omegaconf import DictConfig, OmegaConf
from platformdirs import user_cache_dir

from treeshift.errors import InputError
from treeshift.experiment.languages import definitions

CONFIG_MODULE = "treeshift.conf"
_WALS = ("subject", "object", "oblique", "adposition", "genitive", "adjective", "demonstrative", "numeral")
_NOT_THE_JOB = ("output_dir=", "cache_dir=", "logger", "trainer.enable_progress_bar=")


def register() -> None:
    resolvers: dict[str, Any] = {
        "treeshift.cache": lambda: user_cache_dir("treeshift"),
        "treeshift.sample": lambda name: str(resources.files("treeshift") / "sample" / name),
        "treeshift.or": lambda value, fallback: fallback if value is None else value,
        "treeshift.pick": lambda key, values: values.get(key, next(iter(values.values()))),
        "treeshift.job": job_name,
    }
    for name, resolver in resolvers.items():
        OmegaConf.register_new_resolver(name, resolver, replace=True)
    # One definition of each language serves both groups.
    for code, definition in definitions().items():
        for group in ("source", "target"):
            ConfigStore.instance().store(code, _with_every_key(definition), group)


def resolved(config: DictConfig) -> dict[str, Any]:
    return cast(dict[str, Any], OmegaConf.to_container(config, resolve=True, throw_on_missing=True))


def language_node(code: str) -> dict[str, Any]:
    if code not in definitions():
        raise InputError(f"targets: '{code}' is not one of {', '.join(definitions())}")
    return resolved(OmegaConf.create(_with_every_key(definitions()[code])))


def job_name(overrides: Sequence[str]) -> str:
    """A folder name that a sweep's job gets again when the sweep is started again."""
    own = sorted(override for override in overrides if not override.startswith(_NOT_THE_JOB))
    readable = re.sub(r"[^\w.,-]+", "-", ",".join(override for override in own if "/" not in override))
    return f"{readable[:120]}-{hashlib.sha256(' '.join(own).encode()).hexdigest()[:6]}".lstrip("-")


def _with_every_key(definition: dict[str, Any]) -> dict[str, Any]:
    """Hydra only overrides keys that are there."""
    unset = dict.fromkeys(("train", "text", "dev", "test", "similarity_range"))
    wals = dict.fromkeys(_WALS) | definition.get("wals", {})
    return {"name": None, "treebanks": [], "stand_ins": [], **unset, **definition, "wals": wals}
