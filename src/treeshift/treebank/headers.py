"""Follow a header that names the columns, as CoNLL-U Plus has."""

import re
from collections.abc import Iterable, Iterator

from conllu.parser import DEFAULT_FIELDS

from treeshift.treebank.fields import BLANK, error_at

COLUMNS_HEADER = re.compile(r"# *global\.columns *=(.*)")

_STANDARD = [name.upper() for name in DEFAULT_FIELDS]
_TWO_COLUMN_HEADER = re.compile(r"(word|form|token)s?\t(tag|upos|pos)s?\t*", re.IGNORECASE)

Block = tuple[int, list[str]]  # the number of a sentence's first line, and its lines


def in_standard_columns(blocks: Iterable[Block], file: str) -> Iterator[Block]:
    """Yield each block with CoNLL-U's own columns, and without a header that no longer describes it."""
    columns = _STANDARD
    for index, (start, lines) in enumerate(blocks):
        if header := COLUMNS_HEADER.match(lines[0]):
            columns = header[1].upper().split()
            if "FORM" not in columns or len(set(columns)) < len(columns):
                raise error_at(file, start, None, "global.columns must name FORM, and no column twice")
            if columns != _STANDARD or len(lines) == 1:
                start, lines = start + 1, lines[1:]
        elif index == 0 and _TWO_COLUMN_HEADER.fullmatch(lines[0]):
            start, lines = start + 1, lines[1:]
        if lines:
            yield start, lines if columns == _STANDARD else list(_rearranged(lines, columns, file, start))


def _rearranged(lines: list[str], columns: list[str], file: str, start: int) -> Iterator[str]:
    """Yield the lines with missing columns left blank, and further columns kept in MISC as `NAME=value`."""
    word = 0
    for number, line in enumerate(lines, start):
        cells = line.strip(" \t").split("\t")
        is_word = columns[0] != "ID" and len(cells) == len(columns) > 1  # which may begin with a #
        if line.startswith("#") and not word and not is_word:
            yield line
            continue
        if len(cells) != len(columns):
            cause = f"the line has {len(cells)} columns, but global.columns names {len(columns)}"
            raise error_at(file, number, None, cause)
        word += 1
        row = {"ID": str(word)} | dict(zip(columns, cells, strict=True))
        further = [f"{name}={cell}" for name, cell in row.items() if name not in _STANDARD and cell not in (BLANK, "*")]
        row["MISC"] = "|".join(item for item in [row.get("MISC", BLANK), *further] if item != BLANK) or BLANK
        yield "\t".join(row.get(name, BLANK) for name in _STANDARD)
