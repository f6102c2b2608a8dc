"""A run's folder belongs to one config."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import yaml
from filelock import FileLock, Timeout

from treeshift.errors import InputError
from treeshift.files import write_text

# These say where results go and what is shown, not what is computed.
_FREE_KEYS = ("output_dir", "cache_dir", "logger.", "trainer.enable_progress_bar")
_RUN_FILES = ("metrics.json", "details.json", "predictions.conllu", "report.html", "grammar.yaml", "model")


@contextmanager
def claimed(folder: Path, composed: Mapping[str, Any]) -> Iterator[None]:
    """Hold `folder` for this config, which may be going on from an earlier attempt."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / ".lock").acquire(blocking=False)
    except Timeout as error:
        raise InputError(f"{folder}: another run is using this folder") from error
    with lock:
        saved = folder / "config.yaml"
        if saved.exists():
            earlier, now = _flatten(yaml.safe_load(saved.read_text(encoding="utf-8"))), _flatten(composed)
            for key in {**now, **earlier}:
                if earlier.get(key) != now.get(key) and not key.startswith(_FREE_KEYS):
                    cause = f"it holds a run with {key}={earlier.get(key)}, not {now.get(key)}"
                    raise InputError(f"{folder}: {cause}. Choose another output_dir")
        elif taken := [name for name in _RUN_FILES if (folder / name).exists()]:
            raise InputError(
                f"{folder}: its {taken[0]} is not from a run, and would be lost. Choose another output_dir"
            )
        write_text(saved, yaml.safe_dump(dict(composed), sort_keys=False, allow_unicode=True))
        yield


def _flatten(node: object, path: str = "") -> dict[str, object]:
    if not isinstance(node, Mapping):
        return {path.removesuffix("."): node}
    return {key: leaf for name, child in node.items() for key, leaf in _flatten(child, f"{path}{name}.").items()}
