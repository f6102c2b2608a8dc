"""The stage cache: a folder for each result, named by everything that the result depends on."""

import dataclasses
import functools
import hashlib
import json
import logging
import shutil
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import torch
from filelock import FileLock, Timeout

from treeshift.runtime.files import write_json

log = logging.getLogger(__name__)

Build = Callable[[Path], None]
_MANIFEST = "manifest.json"


class Cache:
    """`seconds` is the time spent on each stage here; `cost` is what it took wherever it was computed."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.seconds: dict[str, float] = defaultdict(float)
        self.cost: dict[str, float] = defaultdict(float)

    def stage(self, name: str, inputs: object, build: Build, code: Sequence[str]) -> Path:
        """The folder that `build` filled for these inputs and this `code`: patterns of files in the package.

        A killed build's folder is handed to the next attempt as it was left, checkpoints and all.
        """
        with self.timed(name):
            entry = self.root / name / digest((inputs, source_code(*code)))[:24]
            with _locked(entry):
                cost = _cost_if_intact(entry)
                log.info("%s: %s", name, "computing" if cost is None else "found in the cache")
                self.cost[name] += _build(entry, build) if cost is None else cost
        return entry

    @contextmanager
    def timed(self, name: str) -> Iterator[None]:
        start = time.perf_counter()
        yield
        self.seconds[name] += time.perf_counter() - start


def digest(value: object) -> str:
    """A hash of contents: of a file rather than its path, of a network's weights rather than the object."""
    state = hashlib.sha256()
    pending = [value]
    while pending:
        match item := pending.pop():
            case Path() if item.is_dir():
                pending.append({path.name: path for path in item.iterdir() if path.is_file()})
            case Path():
                state.update(_file_digest(item).encode() if item.is_file() else b"no file")
            case np.ndarray() if item.dtype != object:
                state.update(f"{item.dtype}{item.shape}".encode() + item.tobytes())
            case np.ndarray():
                state.update(repr(item.tolist()).encode())
            case np.generic():
                pending.append(item.item())
            case torch.nn.Module():
                pending.append({n: p.detach().cpu().numpy() for n, p in item.named_parameters() if p.requires_grad})
            case Mapping():
                pending.append(sorted(item.items()))
            case list() | tuple():
                state.update(f"[{len(item)}".encode())
                pending.extend(item)
            case None | str() | int() | float():
                state.update(f"{item!r},".encode())
            case _ if dataclasses.is_dataclass(item):
                pending.append([type(item).__name__, *(getattr(item, f.name) for f in dataclasses.fields(item))])
            case _:
                raise TypeError(f"cannot hash a {type(item).__name__}")
    return state.hexdigest()


@functools.cache
def source_code(*patterns: str) -> str:
    package = Path(__file__).parents[1]
    return digest([sorted(package.glob(pattern)) for pattern in patterns])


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


def _build(entry: Path, build: Build) -> float:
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
    return {path.relative_to(folder).as_posix(): _file_digest(path) for path in files}


_file_digests: dict[tuple[int, ...], str] = {}


def _file_digest(path: Path) -> str:
    status = path.stat()
    version = (status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    if version not in _file_digests:
        with path.open("rb") as file:
            _file_digests[version] = hashlib.file_digest(file, "sha256").hexdigest()
    return _file_digests[version]
