"""The stage cache: a folder for each result, named by everything that the result depends on."""

import json
import logging
import os
import shutil
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, TypeVarTuple, get_type_hints

import numpy as np
from filelock import FileLock, Timeout
from platformdirs import user_cache_path

from treeshift.runtime.digests import digest, file_digest
from treeshift.runtime.files import write_json

log = logging.getLogger(__name__)

Arguments = TypeVarTuple("Arguments")
Arrays = TypeVar("Arrays", bound=NamedTuple)

_MANIFEST = "manifest.json"
_ARRAYS = "arrays.npz"


class Cache:
    """Runs each stage once. A stage is a function, and is run again when an argument or any code it imports changes.

    `seconds` is the time spent on each stage here, and `cost` is what the stage took wherever it was computed.
    `computed` has the stages that were not found.
    """

    def __init__(self, root: Path | None = None) -> None:
        self.root = root or Path(os.environ.get("TREESHIFT_CACHE") or user_cache_path("treeshift"))
        self.seconds: dict[str, float] = defaultdict(float)
        self.cost: dict[str, float] = defaultdict(float)
        self.computed: set[str] = set()

    def __call__(self, stage: str, function: Callable[[*Arguments], Arrays], *arguments: *Arguments) -> Arrays:
        """Return `function(*arguments)`, which must be annotated as returning a NamedTuple of arrays."""
        folder = self.folder(stage, _save_arrays, function, arguments)
        with np.load(folder / _ARRAYS) as arrays:
            result: Arrays = get_type_hints(function)["return"](**arrays)
        return result

    def folder(self, stage: str, build: Callable[[*Arguments, Path], object], *arguments: *Arguments) -> Path:
        """Return the folder that `build(*arguments, folder)` filled.

        A killed build's folder is handed to the next attempt as it was left, with any checkpoint in it.
        """
        with self.timed(stage):
            entry = self.root / stage / digest((build, arguments))[:24]
            with _locked(entry):
                cost = _cost_if_intact(entry)
                if stage not in self.cost or (
                    cost is None and stage not in self.computed
                ):  # a stage may have many parts
                    log.info("%s: %s", stage, "computing" if cost is None else "found in the cache")
                if cost is None:
                    cost = _build(entry, lambda draft: build(*arguments, draft))
                    self.computed.add(stage)
                self.cost[stage] += cost
        return entry

    @contextmanager
    def timed(self, stage: str) -> Iterator[None]:
        start = time.perf_counter()
        yield
        self.seconds[stage] += time.perf_counter() - start


def _save_arrays(function: Callable[..., NamedTuple], arguments: tuple[Any, ...], folder: Path) -> None:
    np.savez(folder / _ARRAYS, **function(*arguments)._asdict())


@contextmanager
def _locked(entry: Path) -> Iterator[None]:
    entry.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(entry.with_suffix(".lock"))
    try:
        held = lock.acquire(timeout=1)
    except Timeout:
        log.info("%s: waiting for another job", entry.parent.name)
        held = lock.acquire()
    with held:
        yield


def _build(entry: Path, build: Callable[[Path], object]) -> float:
    """Fill the entry, and return the seconds that it took."""
    start, draft = time.perf_counter(), entry.with_suffix(".partial")
    shutil.rmtree(entry, ignore_errors=True)
    draft.mkdir(exist_ok=True)
    build(draft)
    seconds = time.perf_counter() - start
    write_json(draft / _MANIFEST, {"seconds": seconds, "files": _contents(draft)})
    draft.rename(entry)
    return seconds


def _cost_if_intact(entry: Path) -> float | None:
    try:
        manifest = json.loads((entry / _MANIFEST).read_bytes())
        return float(manifest["seconds"]) if manifest["files"] == _contents(entry) else None
    except (OSError, ValueError, LookupError, TypeError):
        return None


def _contents(folder: Path) -> dict[str, str]:
    files = [path for path in folder.rglob("*") if path.is_file() and path.name != _MANIFEST]
    return {path.relative_to(folder).as_posix(): file_digest(path) for path in files}
