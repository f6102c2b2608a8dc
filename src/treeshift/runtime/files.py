"""Paths as users type them, and outputs that appear whole or not at all."""

import json
import os
import shutil
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from xopen import xopen

from treeshift.runtime.errors import InputError


def user_path(path: str | Path) -> Path:
    return Path(os.path.expanduser(path))  # noqa: PTH111 - pathlib's refuses a name such as `~draft.conllu`


def is_pipe(path: Path) -> bool:
    """Whether it can be read only once."""
    return path == Path("-") or path.is_fifo() or path.is_char_device()


@contextmanager
def atomic(destination: Path) -> Iterator[Path]:
    """Give a path at which to make a file or folder, and move that to `destination` if all goes well."""
    if destination.is_char_device() or destination.is_fifo():  # such as /dev/stdout
        yield destination
        return
    destination = destination.resolve()
    destination.parent.mkdir(parents=True, exist_ok=True)
    draft = destination.with_name(f".{uuid.uuid4().hex[:8]}{destination.suffix}")
    former = draft.with_name(f"{draft.name}.old")
    try:
        yield draft
        if draft.is_dir() and destination.is_dir():
            destination.rename(former)  # a folder cannot be replaced in one step
        draft.replace(destination)
    except OSError as error:
        if error.strerror and (not error.filename or str(error.filename).startswith(str(draft))):
            error.filename = str(destination)
        raise
    finally:
        if former.exists() and not destination.exists():
            former.rename(destination)
        for folder in filter(Path.is_dir, (draft, former)):
            shutil.rmtree(folder)
        draft.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with atomic(path) as draft:
        draft.write_text(text, encoding="utf-8")


def write_parts(path: Path, parts: Iterable[str]) -> None:
    """A part at a time, and compressed if the name ends in `.gz`."""
    with atomic(path) as draft, xopen(draft, "wt", encoding="utf-8", newline="\n", threads=0) as file:
        file.writelines(parts)


def write_json(path: Path, content: object) -> None:
    write_text(path, json.dumps(content, indent=1, ensure_ascii=False) + "\n")


def refuse_to_overwrite(output: Path, inputs: Iterable[Path]) -> None:
    if output.is_file() and any(path.exists() and output.samefile(path) for path in inputs):
        raise InputError(f"{output}: this file is also an input. Give the output another name")


def refuse_to_share_a_pipe(inputs: Iterable[Path]) -> None:
    pipes = list(filter(is_pipe, inputs))
    for pipe in pipes:
        if pipes.count(pipe) > 1:
            raise InputError(f"'{pipe}' is given for two inputs, but can be read only once. Save one of them as a file")
