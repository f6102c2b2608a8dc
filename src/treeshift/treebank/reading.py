"""Read CoNLL-U, two-column tagged text, or tokenised lines."""

import itertools
import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from xopen import xopen

from treeshift.runtime.errors import InputError
from treeshift.runtime.files import user_path
from treeshift.treebank.rows import MAX_LINES, NOT_TABS, TOO_LONG, is_comment, sentence_of
from treeshift.treebank.sentence import MAX_WORDS, UPOS, Sentence, error_at
from treeshift.treebank.spreadsheets import tidied
from treeshift.treebank.validation import check_tree

STANDARD_INPUT = "-"

_NOT_UTF8 = re.compile("[\0\udc80-\udcff]")
_TAG = f"(?i:{'|'.join(UPOS)})"
# Rows with another separator than tabs, which would otherwise pass for tokenised text.
_ROWS_SEPARATED_BY = {
    "spaces": re.compile(rf"\d[\d.-]*( +\S+){{5,}} +(\d+|_)( +\S+){{3}}|\S+ +{_TAG}"),
    "commas": re.compile(rf'"?\d[\d.-]*"?(,[^,]*){{9,}}|\S+,"?{_TAG}"?'),
    "semicolons": re.compile(rf'"?\d[\d.-]*"?(;[^;]*){{9,}}|\S+;"?{_TAG}"?'),
}

Lines = Iterable[tuple[int, str]]


def read(path: str | Path) -> list[Sentence]:
    """All sentences of a file, plain or compressed. They need not have trees."""
    return list(stream(path))


def read_trees(path: str | Path) -> list[Sentence]:
    """Like `read`, but every sentence must be a labelled tree."""
    sentences = read(path)
    if not sentences:
        raise InputError(f"{path}: the file has no sentences")
    for sentence in sentences:
        check_tree(sentence)
    return sentences


def stream(path: str | Path, *, keep_empty: bool = False) -> Iterator[Sentence]:
    """One sentence at a time. With `keep_empty`, an empty line of tokenised text is a sentence of no words."""
    name = _name(path)
    rows, lines = _first_rows(numbered_lines(path))
    if not rows or any("\t" in row for _, row in rows):
        yield from (sentence_of(name, start, block) for start, block in _blocks(lines))
        return
    for separator, pattern in _ROWS_SEPARATED_BY.items():
        if all(pattern.fullmatch(row) for _, row in rows):
            raise error_at(name, rows[0][0], None, NOT_TABS.format(separator))
    yield from (_tokenised(name, number, line) for number, line in lines if keep_empty or line.strip())


def numbered_lines(path: str | Path) -> Iterator[tuple[int, str]]:
    """The lines of a UTF-8 file, less their ends and the byte-order marks that joined files have anywhere."""
    source = sys.stdin.buffer if str(path) == STANDARD_INPUT else user_path(path)
    try:
        with xopen(source, "rt", encoding="utf-8", errors="surrogateescape", threads=0) as file:
            for number, line in enumerate(file, 1):
                if "\0" in line or not line.isascii():
                    if _NOT_UTF8.search(line):
                        raise error_at(_name(path), number, None, "the text is not UTF-8. Save the file as UTF-8 text")
                    line = line.lstrip("\ufeff")
                yield number, line.rstrip("\n")
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"{_name(path)}: {error.strerror or error}") from error
    except Exception as error:  # each decompressor has an error class of its own
        raise InputError(f"{_name(path)}: the compressed file is damaged or cut short ({error})") from error


def _name(path: str | Path) -> str:
    return "<stdin>" if str(path) == STANDARD_INPUT else str(path)


def _first_rows(lines: Lines) -> tuple[list[tuple[int, str]], Lines]:
    """The two rows that tell a file's format, and all its lines again. One row alone may be a title."""
    lines, opening, rows = iter(lines), [], []
    for number, line in lines:
        opening.append((number, line))
        row = line.strip()
        if row and not is_comment(row) and not (row.startswith('"#') and "\t" not in row):
            rows.append((number, row))
            if len(rows) == 2:
                break
    return rows, itertools.chain(opening, lines)


def _blocks(lines: Lines) -> Iterator[tuple[int, list[str]]]:
    """Runs of lines between blank ones. A run that is too long for a sentence ends early, to be refused."""
    block: list[str] = []
    start, separator = 0, ""
    for number, line in itertools.chain(lines, [(0, "")]):
        if line and not line.isspace() and len(block) <= MAX_LINES:
            if not block:
                start = number
            block.append(line)
            continue
        if block:
            yield start, tidied(block, padded="\t" in separator + line)
        block, separator = [], line


def _tokenised(name: str, number: int, line: str) -> Sentence:
    if "\t" in line.strip():
        raise error_at(name, number, None, "a tab in tokenised text. Columns need tabs from the file's first row on")
    forms = line.split()
    if len(forms) > MAX_WORDS:
        raise error_at(name, number, None, TOO_LONG)
    return replace(Sentence.of(forms), file=name, line=number, one_line=True)
