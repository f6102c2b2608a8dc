"""The languages that have a definition in `conf/language`."""

from importlib import resources
from typing import Any

import yaml


def definitions() -> dict[str, dict[str, Any]]:
    """Each language's YAML, by code."""
    files = sorted((resources.files("treeshift.conf") / "language").iterdir(), key=lambda file: file.name)
    return {
        file.name.removesuffix(".yaml"): yaml.safe_load(file.read_text(encoding="utf-8"))
        for file in files
        if file.name.endswith(".yaml")
    }
