"""Read several files, or folders of them, as the documents of one text."""

import re
import unicodedata
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import count
from pathlib import Path

from treeshift.runtime.errors import InputError
from treeshift.runtime.files import user_path
from treeshift.text.metadata import opening_document, with_metadata
from treeshift.text.reading import stream, with_opening
from treeshift.text.splitter import Splitter
from treeshift.treebank.layouts import open_text
from treeshift.treebank.permuting import with_comment
from treeshift.treebank.sentence import Sentence

_SAMPLE = 2**20  # characters to learn from
_LEAST_SHARE = 2**12
_SUFFIXES = re.compile(r"(?<=.)(\.\w+)?(\.(gz|bz2|xz|zst))?$")
# What editors and file managers leave in a folder.
_LITTER = re.compile(r"\..*|~\$.*|.*~|thumbs\.db|desktop\.ini|__macosx", re.IGNORECASE)


def files_in(paths: Iterable[str | Path]) -> list[Path]:
    """Return each file once. A folder stands for the files in and under it, with `2.txt` before `10.txt`."""
    files: dict[Path, Path] = {}
    for path in map(user_path, paths):
        found = _files_under(path) if path.is_dir() else [path]
        if not found:
            raise InputError(f"{path}: the folder has no files")
        for file in found:
            files.setdefault(file.resolve(), file)
    return list(files.values())


def running_text(paths: Iterable[str | Path]) -> str:
    """Return a bounded sample of the plain text in these files, to learn a splitter from. There may be none."""
    files = files_in(paths)
    share = max(_SAMPLE // max(len(files), 1), _LEAST_SHARE)
    openings, size = [], 0
    for path in files:
        if size < _SAMPLE and (opening := with_opening(open_text(path))[1][:share].strip()):
            openings.append(opening)
            size += len(opening)
    return "\n\n".join(openings)


def stream_documents(
    paths: Iterable[str | Path], *, raw: bool = False, splitter: Splitter | None = None
) -> Iterator[Sentence]:
    """Yield the sentences of all the files, each with a `text` and a `sent_id` that no other file's has.

    Where there are several, each file opens with `# newdoc`, and its name begins the ids that it does not bring.
    """
    files = files_in(paths)
    if len(files) == 1:
        yield from with_metadata(stream(files[0], raw=raw, splitter=splitter))
        return
    taken: set[str] = set()  # only the ids that files with columns brought, so plain text needs no memory
    for path, name in zip(files, _names(files), strict=True):
        for number, sentence in enumerate(stream(path, raw=raw, splitter=splitter), 1):
            given = None if sentence.one_line and sentence.sent_id == str(number) else sentence.sent_id
            if given and given not in taken:
                taken.add(given)
            else:
                sentence = with_comment(sentence, "sent_id", _unused(f"{name}-{given or number}", taken))
            yield from with_metadata([opening_document(sentence, name) if number == 1 else sentence])


def _files_under(folder: Path) -> list[Path]:
    entries = sorted((entry for entry in folder.iterdir() if not _LITTER.fullmatch(entry.name)), key=_natural_order)
    return [file for entry in entries for file in (_files_under(entry) if entry.is_dir() else [entry])]


def _natural_order(path: Path) -> tuple[str, str]:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), path.name.casefold()), path.name


def _names(files: Sequence[Path]) -> list[str]:
    """Name each document after its file, in a form that an id may hold."""
    names: dict[str, None] = {}
    for path in files:
        stem = unicodedata.normalize("NFC", _SUFFIXES.sub("", path.name, count=1))
        names[_unused(re.sub(r"[\s\udc80-\udcff]+", "_", stem), names)] = None
    return list(names)


def _unused(name: str, taken: Container[str]) -> str:
    candidates = (f"{name}_{number}" if number > 1 else name for number in count(1))
    return next(candidate for candidate in candidates if candidate not in taken)
