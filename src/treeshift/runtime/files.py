"""Paths as users type them, outputs that appear whole or not at all, and checks that no input is written over."""

import errno
import json
import os
import shutil
import stat
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TextIO

from xopen import xopen

from treeshift.runtime.errors import InputError

STANDARD_STREAM = Path("-")

_MAX_LINKS = 40  # as many as the system follows


def user_path(path: str | Path) -> Path:
    """Return the path with a leading `~` expanded."""
    return Path(os.path.expanduser(path))  # noqa: PTH111 - pathlib's refuses a name such as `~draft.conllu`


def is_pipe(path: Path) -> bool:
    """Return whether the file can be read only once."""
    return path == STANDARD_STREAM or path.is_fifo() or path.is_char_device()


@contextmanager
def atomic(destination: Path) -> Iterator[Path]:
    """Give a path at which to make a file or folder, and move that to `destination` if all goes well.

    What is replaced passes on its owner, group and permissions. A stream such as /dev/stdout is added to.
    """
    if (descriptor := _descriptor(destination)) is not None:
        with _open_descriptor(descriptor, destination) as stream, tempfile.TemporaryDirectory() as folder:
            draft = Path(folder) / "draft"
            yield draft
            with draft.open("rb") as file:
                shutil.copyfileobj(file, stream)
    elif destination.is_char_device() or destination.is_fifo():
        yield destination
    else:
        with _replacing(Path(os.path.realpath(destination))) as draft:
            yield draft


def write_text(path: Path, text: str) -> None:
    with atomic(path) as draft:
        draft.write_text(text, encoding="utf-8")


def write_parts(path: Path, parts: Iterable[str]) -> None:
    """Write text a part at a time, compressed if the name ends in `.gz`."""
    if (descriptor := _descriptor(path)) is not None:
        with _open_descriptor(descriptor, path) as stream:
            stream.writelines(part.encode() for part in parts)
        return
    with atomic(path) as draft, xopen(draft, "wt", encoding="utf-8", newline="\n", threads=0) as file:
        file.writelines(parts)


def write_json(path: Path, content: object) -> None:
    write_text(path, json.dumps(content, indent=1, ensure_ascii=False) + "\n")


def refuse_to_overwrite(output: Path | None, inputs: Iterable[Path]) -> None:
    """Refuse an output that is one of the inputs under any name, or a file of an input folder.

    An output of None or `-` is standard output, and an input of `-` is standard input: either may be a file.
    """
    output = output or STANDARD_STREAM
    written = _status(output, sys.stdout)
    if written is None or not (stat.S_ISREG(written.st_mode) or stat.S_ISFIFO(written.st_mode)):
        return
    for path in inputs:
        for file in path.rglob("*") if path.is_dir() else [path]:
            read = _status(file, sys.stdin)
            if read is None or not os.path.samestat(read, written):
                continue
            if output == STANDARD_STREAM:
                name = "<stdin>" if file == STANDARD_STREAM else file
                raise InputError(f"{name}: standard output goes to this file, which is also an input. Choose another")
            raise InputError(f"{output}: this file is also an input. Give the output another name")


def refuse_to_share_a_pipe(inputs: Iterable[Path]) -> None:
    """Refuse a pipe that is given for two inputs, under one name or two."""
    seen = set()
    for pipe in filter(is_pipe, inputs):
        status = _status(pipe, sys.stdin)
        identity = (status.st_dev, status.st_ino) if status else pipe
        if identity in seen:
            raise InputError(f"'{pipe}' is given for two inputs, but can be read only once. Save one of them as a file")
        seen.add(identity)


def _status(path: Path, standard_stream: TextIO) -> os.stat_result | None:
    with suppress(OSError, ValueError, AttributeError):  # a stream may be closed, absent or no file
        return os.fstat(standard_stream.fileno()) if path == STANDARD_STREAM else user_path(path).stat()
    return None


def _descriptor(path: Path) -> int | None:
    """Return the open file descriptor that a path such as /dev/stdout or /proc/self/fd/1 stands for."""
    folders = {os.path.realpath(folder) for folder in ("/dev/fd", "/proc/thread-self/fd")}
    for _ in range(_MAX_LINKS):
        if path.name.isdecimal() and os.path.realpath(path.parent) in folders:
            return int(path.name)
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return None


def _open_descriptor(descriptor: int, name: Path) -> BinaryIO:
    """Write where the descriptor stands. Opening its path anew would empty a file that the shell appends to."""
    sys.stdout.flush()
    name.stat()  # names a descriptor that is not open
    return open(descriptor, "wb", closefd=False)


@contextmanager
def _replacing(destination: Path) -> Iterator[Path]:
    if destination.exists() and not os.access(destination, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(destination))
    destination.parent.mkdir(parents=True, exist_ok=True)
    prefix = ".draft-"
    try:
        # None but the owner can look into this folder, so a private file's draft is private too.
        with tempfile.TemporaryDirectory(prefix=prefix, dir=destination.parent) as folder:
            draft = Path(folder) / f"new{destination.suffix}"
            yield draft
            _pass_on_access(destination, draft)
            _swap(draft, destination, Path(folder) / "old")
    except OSError as error:
        about_draft = not error.filename or str(error.filename).startswith(str(destination.parent / prefix))
        if error.strerror and about_draft:
            error.filename = str(destination)
        raise


def _swap(draft: Path, destination: Path, aside: Path) -> None:
    try:
        if draft.is_dir() and destination.is_dir():
            destination.rename(aside)  # a folder cannot be replaced in one step
        draft.replace(destination)
    finally:
        if aside.exists() and not destination.exists():
            aside.rename(destination)


def _pass_on_access(old: Path, new: Path) -> None:
    """Give `new`, and each file in it, the owner, group, mode and access list of what it replaces."""
    if not old.exists() or old.is_dir() != new.is_dir():
        return
    if new.is_dir():
        for child in new.iterdir():
            _pass_on_access(old / child.name, child)
    before, made = old.stat(), new.stat()
    for owner, group in (-1, before.st_gid), (before.st_uid, -1):
        with suppress(OSError):  # only root may give a file away, and only a member may give it to a group
            os.chown(new, owner, group)
    with suppress(OSError):  # some drives have no permissions
        shutil.copystat(old, new)
        os.utime(new, ns=(made.st_atime_ns, made.st_mtime_ns))
        if new.stat().st_gid != before.st_gid:  # its new group gets no more than everyone had
            new.chmod(before.st_mode & ~stat.S_IRWXG | (before.st_mode & stat.S_IRWXO) << 3)
