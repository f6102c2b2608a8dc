"""Split the lines of one sentence into columns, or say which line is wrong."""

import itertools
import re
from typing import cast

from conllu.exceptions import ParseException
from conllu.parser import parse_id_value

from treeshift.runtime.errors import InputError
from treeshift.treebank.fields import BLANK, MAX_WORD_LENGTH, MAX_WORDS, NO_HEAD, UPOS, Extra, error_at, sent_id_in

MAX_LINES = 3 * MAX_WORDS  # room for comments, ranges and empty nodes
MAX_CHARACTERS = 1_000_000  # of a sentence's comments and rows together
WORD_TOO_LONG = f"a word has more than {MAX_WORD_LENGTH:,} characters, which is the limit"
TOO_LONG = f"the sentence has more than {MAX_WORDS} words, which is the limit. Is a sentence break missing?"
NOT_TABS = "the columns are separated by {}, but must be separated by tabs"

_COLUMNS = 10
_IDS = tuple(map(str, range(1, MAX_LINES + 1)))
_HEADS = {BLANK: NO_HEAD} | {str(head): head for head in range(MAX_WORDS + 1)}
_TAGS = {spelling: tag for tag in UPOS for spelling in (tag.lower(), tag.title())}
_UD_TAGS = frozenset([*UPOS, *_TAGS, BLANK])
_TAGGED_HASH = re.compile(r"#\S*\t\S+")

Cells = tuple[str, ...]
Columns = tuple[Cells, Cells, Cells, Cells, Cells, tuple[int, ...], Cells, Cells, Cells, Cells, tuple[Extra, ...]]


def is_comment(line: str) -> bool:
    """Return whether a line is a comment. In two columns, a word such as `#` or `#topic` and its tag are none."""
    return line[0] == "#" and not ("\t" in line and _TAGGED_HASH.fullmatch(line.rstrip()))


def parse_columns(block: list[str], name: str, start: int) -> Columns:
    """Return the fields of a `Sentence`, from the lines that begin at line `start` of the file `name`."""
    # Spreadsheets pad every line with tabs to the width of the widest.
    comments = tuple(line.rstrip("\t") for line in itertools.takewhile(is_comment, block))
    rows = [line.strip(" \t").split("\t") for line in block[len(comments) :]]

    def error(row: int, cause: str) -> InputError:
        return error_at(name, start + len(comments) + row, sent_id_in(block), cause)

    if len(block) > MAX_LINES:
        too_many_comments = f"the comments and rows have more than {MAX_LINES:,} lines, which is the limit"
        raise error(0, TOO_LONG) if len(rows) > MAX_WORDS else error(-len(comments), too_many_comments)
    if not rows:
        raise error(-1, "comments with no words under them. Remove them, or the blank line that follows")
    width = 2 if len(rows[0]) == 2 else _COLUMNS
    columns = list(zip(*rows, strict=False))
    if len(columns) != width or sum(map(len, rows)) != width * len(rows) or not all(map(all, columns)):
        index = next(index for index, row in enumerate(rows) if len(row) != width or "" in row)
        raise error(index, _row_fault(rows[index], width))
    if width == 2:
        if fault := _two_column_fault(rows):
            raise error(*fault)
        rows = [[number, form, BLANK, tag, *[BLANK] * 6] for number, (form, tag) in zip(_IDS, rows, strict=False)]
        columns = list(zip(*rows, strict=True))

    words, extras = rows, []
    if columns[0] != _IDS[: len(rows)]:
        words = []
        for index, row in enumerate(rows):
            if row[0] == _IDS[len(words)]:
                words.append(row)
            elif _belongs_between_words(row[0], len(words), len(rows) - index - 1):
                extras.append(Extra(len(words), tuple(row)))
            else:
                raise error(index, _id_fault(row[0], len(words) + 1))
        columns = list(zip(*words, strict=True))
    if not 0 < len(words) <= MAX_WORDS:
        raise error(0, TOO_LONG if words else "the sentence has no words")
    _, forms, lemmas, tags, xpos, feats, heads, deprels, deps, misc = columns
    try:
        numbers = tuple(map(_HEADS.__getitem__, heads))
    except KeyError as unknown:
        index = rows.index(words[heads.index(unknown.args[0])])
        raise error(index, f"HEAD is {unknown}, which is not the id of a word") from None
    if len("".join(forms)) > MAX_WORD_LENGTH and len(longest := max(forms, key=len)) > MAX_WORD_LENGTH:
        raise error(rows.index(words[forms.index(longest)]), WORD_TOO_LONG)
    if deps[0].isdecimal() and all(cell.isdecimal() or cell == BLANK for cell in deps):
        deps = misc = (BLANK,) * len(words)  # CoNLL-X, whose last two columns hold a projective tree
    upos = cast(tuple[str, ...], tuple(map(_TAGS.get, tags, tags)))
    return forms, lemmas, upos, xpos, feats, numbers, deprels, deps, misc, comments, tuple(extras)


def _two_column_fault(rows: list[list[str]]) -> tuple[int, str] | None:
    """Return the row and the cause if two columns hold something other than words and their tags."""
    forms, tags = zip(*rows, strict=True)
    if not _UD_TAGS.issuperset(tags):
        for index, tag in enumerate(tags):
            if " " in tag:
                return (
                    index,
                    f"the tag '{tag}' has a space. An id before a sentence needs a digit, on every line",
                )
        if len(rows) > 1 and _UD_TAGS.issuperset(forms):
            return 0, "the tags come before the words. Swap the two columns"
        if len(rows) > 1 and forms == _IDS[: len(rows)] and not all(map(str.isupper, tags)) and tags[0] != tags[1]:
            return 0, "the first column numbers the lines. Two columns must be a word and its tag"
    return None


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
    """Return whether this is the id of a range or an empty node that fits its place."""
    try:
        parsed = parse_id_value(identifier)
    except (ParseException, ValueError):
        return False
    if not isinstance(parsed, tuple):
        return False
    first, separator, last = parsed
    return first == words_before if separator == "." else first == words_before + 1 and last - first < rows_after
