"""Tell from a file's first rows whether it has columns or is plain text."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path

from treeshift.treebank.fields import UPOS, error_at
from treeshift.treebank.headers import COLUMNS_HEADER
from treeshift.treebank.lines import MAX_LINE, Piece, display_name, lines_of, text_pieces
from treeshift.treebank.rows import NOT_TABS, is_comment

_SAMPLE_ROWS = 20
_LONGEST_SAMPLE = 4096  # characters of a row, which keeps the patterns below quick

_TAG = f"(?i:{'|'.join(UPOS)})"
# Rows with another separator than tabs, which would otherwise pass for plain text.
_ROWS_SEPARATED_BY = {
    "spaces": re.compile(rf"\d[\d.-]*( +\S+){{5,}} +(\d+|_)( +\S+){{3}}|\S+ +{_TAG}"),
    "commas": re.compile(rf'"?\d[\d.-]*"?(,[^,]*){{9,}}|\S+,"?{_TAG}"?'),
    "semicolons": re.compile(rf'"?\d[\d.-]*"?(;[^;]*){{9,}}|\S+;"?{_TAG}"?'),
}
_ID_AND_TEXT = re.compile(r"(?=\S*\d)(\S+) *\t+([^\t]+)")
_SEVERAL_WORDS = re.compile(r"\S\s+\S|\w[.!?。！？।]$|[^\0-\x7f]{8}")  # scripts without spaces too
_TWO_PHRASES = re.compile(r"[^\t]+\t+ *\S+( \S+){2,}[^\t]*")


class Layout(Enum):
    COLUMNS = auto()  # CoNLL-U and its relatives, or a word and a tag on each line
    IDS = auto()  # an id, a tab and a sentence on each line
    PLAIN = auto()


@dataclass(frozen=True)
class TextFile:
    """A file whose layout is known. `pieces` holds all its text, and can be read once."""

    name: str
    layout: Layout
    pieces: Iterator[Piece]

    @property
    def has_columns(self) -> bool:
        return self.layout is Layout.COLUMNS

    def lines(self) -> Iterator[tuple[int, str]]:
        return lines_of(self.pieces, self.name)


def open_text(path: str | Path) -> TextFile:
    """Find a file's layout from its start. Nothing is read twice, so the file may be a pipe."""
    name, pieces = display_name(path), text_pieces(path)
    opening: list[Piece] = []
    size = 0
    for piece in pieces:
        opening.append(piece)
        size += len(piece.text)
        if size > MAX_LINE or len(_first_rows(piece.text, 2 * _SAMPLE_ROWS)) == 2 * _SAMPLE_ROWS:
            break  # with rows to spare, since the piece may end inside one
    text = "".join(piece.text for piece in opening)
    return TextFile(name, _layout(name, text), itertools.chain(opening, pieces))


def _first_rows(text: str, count: int) -> list[tuple[int, str]]:
    """Return the first lines that are neither blank nor comments, with their numbers."""
    lines = ((number, line.strip()) for number, line in enumerate(text.split("\n"), 1))
    rows = (
        (number, row[:_LONGEST_SAMPLE])
        for number, row in lines
        if row and not is_comment(row) and not (row.startswith('"#') and "\t" not in row)
    )
    return list(itertools.islice(rows, count))


def _layout(name: str, text: str) -> Layout:
    numbered_rows = _first_rows(text, _SAMPLE_ROWS)
    rows = [row for _, row in numbered_rows]
    if not rows or COLUMNS_HEADER.match(text.lstrip()):
        return Layout.COLUMNS
    if _have_ids(rows):
        return Layout.IDS
    # Two rows decide, since the first may be a title. A tab between two phrases makes no columns.
    if any("\t" in row and not _TWO_PHRASES.fullmatch(row) for row in rows[:2]):
        return Layout.COLUMNS
    for separator, pattern in _ROWS_SEPARATED_BY.items():
        if all(map(pattern.fullmatch, rows[:2])):
            raise error_at(name, numbered_rows[0][0], None, NOT_TABS.format(separator))
    return Layout.PLAIN


def _have_ids(rows: list[str]) -> bool:
    """Whether each row is an id of its own with a digit in it, a tab, and text that is neither a tag nor one word."""
    texts = {match[1]: match[2] for match in map(_ID_AND_TEXT.fullmatch, rows) if match}
    return len(texts) == len(rows) and any(map(_SEVERAL_WORDS.search, texts.values()))
