"""Word vectors in one memory-mapped file, so that millions of words open at once and cost only the rows read."""

import hashlib
import itertools
import re
from collections.abc import Generator, Sequence
from contextlib import closing, suppress
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors.torch import load_file

from treeshift.runtime.errors import InputError
from treeshift.runtime.tensors import save_tensors
from treeshift.treebank.arrays import Floats, Ints
from treeshift.treebank.fields import error_at
from treeshift.treebank.lines import numbered_lines

_CHUNK_LINES = 4096
_FEW_WORDS = 3
_HEADER = re.compile(r"([1-9]\d{0,11}) ([1-9]\d{0,11})")
_DIGIT = re.compile(r"\d")
_LARGEST = np.finfo(np.float16).max


class WordTable:
    """Vectors looked up by word. `keys` holds the words' sorted hashes, and `rows` the row of `vectors` for each."""

    def __init__(self, file: Path) -> None:
        tensors = load_file(file)
        self._keys, self._rows, self._vectors = (tensors[name].numpy() for name in ("keys", "rows", "vectors"))
        words, self.size = self._vectors.shape
        if (
            not self._keys.shape == self._rows.shape == (words,)
            or not 0 <= self._rows.min() <= self._rows.max() < words
        ):
            raise ValueError(f"the index of {file.name} does not fit its vectors")

    def look_up(self, forms: Sequence[str]) -> NDArray[np.float16]:
        """Return `[form, size]`: the vector of each form, else of its lower case, else zeros."""
        vectors = np.zeros((len(forms), self.size), np.float16)
        for keys in _keys([form.lower() for form in forms]), _keys(forms):
            places = np.searchsorted(self._keys, keys).clip(max=len(self._keys) - 1)
            found = self._keys[places] == keys
            vectors[found] = self._vectors[self._rows[places[found]]]
        return vectors


def shape_of(text: Path) -> tuple[int, int]:
    """Return the number of words and the size of a vector, from the first line of a `.vec` file."""
    with closing(_filled_lines(text)) as lines:
        number, line = next(lines, (1, ""))
    if not (header := _HEADER.fullmatch(line)):
        raise error_at(str(text), number, None, "a .vec file starts with its numbers of words and of dimensions")
    return int(header[1]), int(header[2])


def convert(text: Path, rotation: Path | None, file: Path) -> None:
    """Write the table of a `.vec` file, each vector multiplied by the matrix in `rotation`."""
    words, size = shape_of(text)
    matrix = _matrix(rotation, size) if rotation else None
    lines = itertools.islice(_filled_lines(text), 1, None)
    chunks, damaged = [], 0
    # The vectors pass through a file, so that they are never all in memory.
    raw = file.with_suffix(".raw")
    with raw.open("wb") as output:
        while chunk := [(number, *line.partition(" ")) for number, line in itertools.islice(lines, _CHUNK_LINES)]:
            numbers, forms, _, rows = zip(*chunk, strict=True)
            vectors = _numbers(text, numbers, rows, size)
            output.write((vectors if matrix is None else vectors @ matrix).half().numpy().data)
            chunks.append(_keys(forms))
            damaged += sum("\ufffd" in form for form in forms)
            if damaged > _FEW_WORDS + words // 20:
                line = next(number for number, form in zip(numbers, forms, strict=True) if "\ufffd" in form)
                raise error_at(str(text), line, None, "the text is not UTF-8, here and in many more words")
    if (found := sum(map(len, chunks))) != words:
        raise error_at(str(text), 1, None, f"{words} words are announced, but {found} follow. Is the file cut short?")
    # Of words that share a key, the first is found, which is the most frequent.
    keys, order = torch.from_numpy(np.concatenate(chunks)).sort(stable=True)
    table = torch.from_file(str(raw), shared=True, size=words * size, dtype=torch.float16).view(words, size)
    save_tensors({"keys": keys, "rows": order, "vectors": table}, file)
    del table
    raw.unlink()


def _keys(forms: Sequence[str]) -> Ints:
    """Hash each form, with every digit as 0. Among millions of words, 64 bits make a false match very unlikely."""
    digests = (hashlib.blake2b(_DIGIT.sub("0", form).encode(), digest_size=8).digest() for form in forms)
    return np.frombuffer(b"".join(digests), "<i8")


def _filled_lines(file: Path) -> Generator[tuple[int, str], None, None]:
    """Yield the lines that are not blank. Published files cut long words off in mid-letter; no form matches those."""
    return ((number, filled) for number, line in numbered_lines(file, lenient=True) if (filled := line.rstrip(" ")))


def _matrix(file: Path, size: int) -> torch.Tensor:
    lines = list(itertools.islice(_filled_lines(file), size + 1))
    if len(lines) != size:
        raise InputError(f"{file}: a rotation of these vectors has {size} lines of {size} numbers")
    numbers, rows = zip(*lines, strict=True)
    return _numbers(file, numbers, rows, size)


def _numbers(file: Path, lines: Sequence[int], rows: Sequence[str], size: int) -> torch.Tensor:
    """Return `[row, size]`, or name the first faulty line."""
    if (table := _parsed(rows, size)) is None:
        line, row = next((line, row) for line, row in zip(lines, rows, strict=True) if _parsed([row], size) is None)
        found = len(row.split())
        cause = (
            f"{found} values where {size} should be"
            if found != size
            else f"a value is not a number within ±{_LARGEST:.0f}"
        )
        raise error_at(str(file), line, None, cause)
    return torch.from_numpy(table)


def _parsed(rows: Sequence[str], size: int) -> Floats | None:
    with suppress(ValueError):
        table = np.loadtxt(rows, np.float32, comments=None, ndmin=2) if all(rows) else np.empty(0)
        if table.shape == (len(rows), size) and np.abs(table).max() <= _LARGEST:
            return table
    return None
