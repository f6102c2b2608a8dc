"""Hash values by their contents."""

import dataclasses
import hashlib
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from types import FunctionType
from typing import Any

import numpy as np
import torch

from treeshift.runtime.code import code_digest


def digest(value: object) -> str:
    """Return a hash of a file's bytes rather than its path, and of a network's weights rather than the object.

    The code of every function and class in `value` is part of it. A dataclass's fields with `compare=False` are not.
    Any other class says what identifies its objects in a `cache_key` attribute.
    """
    state = hashlib.sha256()
    pending = [value]
    arrays: dict[int, tuple[np.ndarray, bytes]] = {}  # many datasets may share one large array
    while pending:
        match item := pending.pop():
            case None | str() | int() | float() | torch.device() | torch.dtype():
                state.update(f"{item!r},".encode())
            case tuple() if all(type(member) in (str, int) for member in item):  # a sentence's column, in one go
                state.update(repr(item).encode())
            case list() | tuple():
                state.update(f"[{len(item)}".encode())
                pending.extend(item)
            case np.ndarray():
                if id(item) not in arrays:
                    arrays[id(item)] = item, hashlib.sha256(np.ascontiguousarray(item).data).digest()
                state.update(f"{item.dtype}{item.shape}".encode() + arrays[id(item)][1])
            case _:
                pending.append(_plainer(item))
    return state.hexdigest()


def _plainer(item: Any) -> object:
    """Return what identifies `item`, in types that are nearer to plain data."""
    match item:
        case Path() if item.is_dir():
            return {path.name: path for path in item.iterdir() if path.is_file()}
        case Path():
            return file_digest(item) if item.is_file() else "no file"
        case np.generic():
            return item.item()
        case torch.Tensor():
            return item.detach().cpu().numpy()
        case Mapping():
            return sorted(item.items())
        case set() | frozenset():
            return sorted(item)
        case type() | FunctionType():
            return item.__qualname__, code_digest(item.__module__)
        case partial():
            return item.func, item.args, item.keywords
        case torch.nn.Module():
            classes = list(dict.fromkeys(map(type, item.modules())))
            weights = {name: weight for name, weight in item.named_parameters() if weight.requires_grad}
            return classes, weights, getattr(item, "cache_key", None)
        case _ if hasattr(item, "cache_key"):
            return type(item), item.cache_key
        case _ if dataclasses.is_dataclass(item):
            return [type(item), *(getattr(item, field.name) for field in dataclasses.fields(item) if field.compare)]
    raise TypeError(f"cannot hash a {type(item).__name__}. Make it a dataclass, or give it a cache_key")


_file_digests: dict[tuple[int, ...], str] = {}


def file_digest(path: Path) -> str:
    """Return the file's SHA-256. It is read again only once it has changed."""
    status = path.stat()
    version = (status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    if version not in _file_digests:
        with path.open("rb") as file:
            _file_digests[version] = hashlib.file_digest(file, "sha256").hexdigest()
    return _file_digests[version]
