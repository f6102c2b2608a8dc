"""What the groups in `conf/` offer, read without Hydra."""

import functools
from importlib import resources
from typing import Any

import yaml

CONFIG_MODULE = "treeshift.conf"


@functools.cache
def options(group: str) -> dict[str, dict[str, Any]]:
    """Return each option's YAML, by name."""
    files = sorted((resources.files(CONFIG_MODULE) / group).iterdir(), key=lambda file: file.name)
    return {
        file.name.removesuffix(".yaml"): yaml.safe_load(file.read_text(encoding="utf-8"))
        for file in files
        if file.name.endswith(".yaml")
    }


def is_group(key: str) -> bool:
    return key in ("source", "target") or (resources.files(CONFIG_MODULE) / key).is_dir()
