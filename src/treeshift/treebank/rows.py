"""Split the lines of one sentence into columns, or say which line is wrong."""

import itertools
import re
from typing import cast

from conllu.exceptions import ParseException
from conllu.parser import parse_id_value

from treeshift.runtime.errors import InputError
from treeshift.treebank.fields import BLANK, MAX_WORDS, NO_HEAD, UPOS, Extra, error_at, sent_id_in

MAX_LINES = 3 * MAX_WORDS  # room for comments, ranges and empty nodes
TOO_LONG = f"the sentence has more than {MAX_WORDS} words, which is the limit. Is a sentence break missing?"
NOT_TABS = "the columns are separated by {}, but must be separated by tabs"

_COLUMNS = 10
_IDS = tuple(map(str, range(1, MAX_LINES + 1)))
_HEADS = {BLANK: NO_HEAD} | {str(head): head for head in range(MAX_WORDS + 1)}
_TAGS = {spelling: tag for tag in UPOS for spelling in (tag.lower(), tag.title())}
_TAGGED_HASH = re.compile(r"#\S*\t\S+")

Cells = tuple[str, ...]
Columns = tuple[Cells, Cells, Cells, Cells, Cells, tuple[int, ...], Cells, Cells, Cells, Cells, tuple[Extra, ...]]


def is_comment(line: str) -> bool:
    """In two columns, a word such as `#` or `#topic` and its tag are no comment."""
    return line[0] == "#" and not ("\t" in line and _TAGGED_HASH.fullmatch(line.rstrip()))


def parse_columns(block: list[str], name: str, start: int) -> Columns:
    """Return the fields of a `Sentence`, from the lines that begin at line `start` of the file `name`."""
    # Spreadsheets pad every line with tabs to the width of the widest.
    comments = tuple(line.rstrip("\t") for line in itertools.takewhile(is_comment, block))
    rows = [line.strip(" \t").split("\t") for line in block[len(comments) :]]

    def error(row: int, cause: str) -> InputError:
        return error_at(name, start + len(comments) + row, sent_id_in(block), cause)

    if len(block) > MAX_LINES:
        raise error(0, TOO_LONG)
    if not rows:
        raise error(-1, "comments with no words under them. Remove them, or the blank line that follows")
    width = 2 if len(rows[0]) == 2 else _COLUMNS
    if set(map(len, rows)) != {width} or not all(map(all, rows)):
        index = next(index for index, row in enumerate(rows) if len(row) != width or "" in row)
        raise error(index, _row_fault(rows[index], width))
    if width == 2:
        rows = [[number, form, BLANK, tag, *[BLANK] * 6] for number, (form, tag) in zip(_IDS, rows, strict=False)]

    words, extras = rows, []
    if next(zip(*rows, strict=True)) != _IDS[: len(rows)]:
        words = []
        for index, row in enumerate(rows):
            if row[0] == _IDS[len(words)]:
                words.append(row)
            elif _belongs_between_words(row[0], len(words), len(rows) - index - 1):
                extras.append(Extra(len(words), tuple(row)))
            else:
                raise error(index, _id_fault(row[0], len(words) + 1))
    if not 0 < len(words) <= MAX_WORDS:
        raise error(0, TOO_LONG if words else "the sentence has no words")
    _, forms, lemmas, tags, xpos, feats, heads, deprels, deps, misc = zip(*words, strict=True)
    try:
        numbers = tuple(map(_HEADS.__getitem__, heads))
    except KeyError as unknown:
        index = rows.index(words[heads.index(unknown.args[0])])
        raise error(index, f"HEAD is {unknown}, which is not the id of a word") from None
    upos = cast(tuple[str, ...], tuple(map(_TAGS.get, tags, tags)))
    return forms, lemmas, upos, xpos, feats, numbers, deprels, deps, misc, comments, tuple(extras)


def _row_fault(row: list[str], width: int) -> str:
    if row[0].startswith("#") and len(row) == 1:
        return "a comment among the words. Is the blank line between two sentences missing?"
    if len(row) == width:
        return f"column {row.index('') + 1} is empty. Write _ where there is no value"
    if len(row) < width <= len(" ".join(row).split()):
        return NOT_TABS.format("spaces")
    found = "no tab" if len(row) == 1 else f"{len(row)} columns"
    return (
        f"the line has {found}. All rows need {_COLUMNS} columns (CoNLL-U) or all 2 (word and tag), with tabs between"
    )


def _id_fault(identifier: str, expected: int) -> str:
    fault = f"the id is '{identifier}' where {expected} should be"
    if identifier == "1":
        return f"{fault}. Is the blank line between two sentences missing?"
    if identifier.isdecimal():
        return f"{fault}. Is there a blank line inside the sentence?" if expected == 1 else fault
    return f"{fault}. A range or empty node must match the words beside it; spreadsheets turn 2-3 into a date"


def _belongs_between_words(identifier: str, words_before: int, rows_after: int) -> bool:
    try:
        parsed = parse_id_value(identifier)
    except ParseException:
        return False
    if not isinstance(parsed, tuple):
        return False
    first, separator, last = parsed
    return first == words_before if separator == "." else first == words_before + 1 and last - first < rows_after
