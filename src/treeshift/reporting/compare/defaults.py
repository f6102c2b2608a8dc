"""Today's default for each config key, which stands in where a run is older than the key."""

import re
from functools import cache
from importlib.resources import files
from typing import Any

import yaml

from treeshift.reporting.compare.settings import Settings
from treeshift.reporting.record import flatten

_CONF = files("treeshift.conf")
_REFERENCE = re.compile(r"\$\{([\w.]+)\}")


def with_defaults(settings: Settings) -> Settings:
    """Return `settings` with the default of each key that it lacks."""
    top = _read("train.yaml")
    defaults = dict(top)
    for entry in top["defaults"]:
        for group, option in entry.items() if isinstance(entry, dict) else ():
            defaults |= _option(group, str(settings.get(f"{group}.name", option)))
    filled = dict(settings)
    for key, value in defaults.items():
        if key in settings or key == "defaults" or key.startswith("hydra.") or key.endswith(".defaults"):
            continue
        if not isinstance(value, str) or "${" not in value:
            filled[key] = value
        elif reference := _REFERENCE.fullmatch(value):
            filled[key] = (defaults | settings).get(reference[1])
    return filled


@cache
def _option(group: str, name: str) -> Settings:
    """Return the settings of one option of a config group, or none if it is not bundled."""
    path = f"{group}/{name}.yaml"
    if not _CONF.joinpath(path).is_file():
        return {}
    is_global = "@package _global_" in _CONF.joinpath(path).read_text(encoding="utf-8")
    return {key if is_global else f"{group}.{key}": value for key, value in _read(path).items()}


@cache
def _read(path: str) -> dict[str, Any]:
    return dict(flatten(yaml.safe_load(_CONF.joinpath(path).read_bytes()) or {}))
