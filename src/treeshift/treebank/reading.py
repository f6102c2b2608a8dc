"""Read CoNLL-U, two-column tagged text, or tokenised lines."""

import itertools
import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from conllu.exceptions import ParseException
from conllu.parser import parse_id_value
from xopen import xopen

from treeshift.errors import InputError
from treeshift.treebank.sentence import BLANK, MAX_WORDS, NO_HEAD, UPOS, Extra, Sentence, comment_pair, error_at
from treeshift.treebank.validation import check_tree

STANDARD_INPUT = "-"

_COLUMNS = 10
_MAX_LINES = 3 * MAX_WORDS  # room for comments, ranges and empty nodes
_TOO_LONG = f"the sentence has more than {MAX_WORDS} words, which is the limit. Is a sentence break missing?"
_SPACES_FOR_TABS = "the columns are separated by spaces, but must be separated by tabs"
_IDS = tuple(map(str, range(1, _MAX_LINES + 1)))
_HEADS = {BLANK: NO_HEAD} | {str(head): head for head in range(MAX_WORDS + 1)}
_TAGS = {spelling: tag for tag in UPOS for spelling in (tag.lower(), tag.title())}
_NOT_UTF8 = re.compile("[\0\udc80-\udcff]")
_TAGGED_HASH = re.compile(r"#\S*\t\S+")
_SPACED_ROW = re.compile(rf"1(-\d+)?( +\S+){{5,}} +(\d+|_)( +\S+){{3}}|\S+ +(?i:{'|'.join(UPOS)})")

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
    name = "<stdin>" if path == STANDARD_INPUT else str(path)
    lines = numbered_lines(path)
    opening = []
    for number, line in lines:
        opening.append((number, line))
        if line.strip() and not _is_comment(line):
            break
    else:
        opening.append((len(opening) + 1, "\t"))
    number, first_row = opening[-1]
    lines = itertools.chain(opening, lines)
    if "\t" in first_row:
        yield from (_sentence(name, start, block) for start, block in _blocks(name, lines))
    elif _SPACED_ROW.fullmatch(first_row.strip()):
        raise error_at(name, number, None, _SPACES_FOR_TABS)
    else:
        yield from (_tokenised(name, number, line) for number, line in lines if keep_empty or line.strip())


def numbered_lines(path: str | Path) -> Iterator[tuple[int, str]]:
    """The lines of a UTF-8 file, less their ends and the byte-order marks that joined files have anywhere."""
    source = sys.stdin.buffer if path == STANDARD_INPUT else path
    try:
        with xopen(source, "rt", encoding="utf-8", errors="surrogateescape", threads=0) as file:
            for number, line in enumerate(file, 1):
                if ("\0" in line or not line.isascii()) and _NOT_UTF8.search(line):
                    raise error_at(str(path), number, None, "the text is not UTF-8. Save the file as UTF-8")
                yield number, line.lstrip("\ufeff").rstrip("\n")
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}") from error
    except EOFError as error:
        raise InputError(f"{path}: the compressed file is cut short") from error


def _is_comment(line: str) -> bool:
    return line[0] == "#" and not _TAGGED_HASH.fullmatch(line.rstrip())


def _blocks(name: str, lines: Lines) -> Iterator[tuple[int, list[str]]]:
    block: list[str] = []
    start = 0
    for number, line in itertools.chain(lines, [(0, "")]):
        if line and not line.isspace():
            if not block:
                start = number
            block.append(line)
            if len(block) > _MAX_LINES:
                raise error_at(name, start, _sent_id(block), _TOO_LONG)
        elif block:
            yield start, block
            block = []


def _sent_id(block: list[str]) -> str | None:
    return next((value for key, value in map(comment_pair, block) if key == "sent_id"), None)


def _tokenised(name: str, number: int, line: str) -> Sentence:
    forms = line.split()
    if len(forms) > MAX_WORDS:
        raise error_at(name, number, None, _TOO_LONG)
    return replace(Sentence.of(forms), file=name, line=number, one_line=True)


def _sentence(name: str, start: int, block: list[str]) -> Sentence:
    # Spreadsheets pad every line with tabs to the width of the widest.
    comments = tuple(line.rstrip("\t") for line in itertools.takewhile(_is_comment, block))
    rows = [line.strip(" \t").split("\t") for line in block[len(comments) :]]

    def error(row: int, cause: str) -> InputError:
        return error_at(name, start + len(comments) + row, _sent_id(block), cause)

    if not rows:
        raise error(-1, "comments with no words under them. Remove them, or the blank line that follows")
    width = 2 if len(rows[0]) == 2 else _COLUMNS
    for index, row in enumerate(rows):
        if len(row) != width or "" in row:
            raise error(index, _row_fault(row, width))
    if width == 2:
        rows = [[number, form, BLANK, tag, *[BLANK] * 6] for number, (form, tag) in zip(_IDS, rows, strict=False)]

    words: list[list[str]] = []
    extras = []
    for index, row in enumerate(rows):
        if row[0] == _IDS[len(words)]:
            if len(words) == MAX_WORDS:
                raise error(0, _TOO_LONG)
            if row[6] not in _HEADS:
                raise error(index, f"HEAD is '{row[6]}', which is not the id of a word")
            words.append(row)
        elif _belongs_between_words(row[0], len(words), len(rows) - index - 1):
            extras.append(Extra(len(words), tuple(row)))
        else:
            hint = ". Is the blank line between two sentences missing?" if row[0] == "1" else ""
            raise error(index, f"the id is '{row[0]}' where {len(words) + 1} should be{hint}")
    if not words:
        raise error(0, "the sentence has no words")
    _, forms, lemmas, tags, xpos, feats, heads, deprels, deps, misc = zip(*words, strict=True)
    upos, numbers = tuple(map(_TAGS.get, tags, tags)), tuple(map(_HEADS.__getitem__, heads))
    return Sentence(
        forms, lemmas, upos, xpos, feats, numbers, deprels, deps, misc, comments, tuple(extras), name, start
    )


def _row_fault(row: list[str], width: int) -> str:
    if row[0].startswith("#") and len(row) == 1:
        return "a comment among the words. Is the blank line between two sentences missing?"
    if len(row) == width:
        return f"column {row.index('') + 1} is empty. Write _ where there is no value"
    if len(row) < width <= len(" ".join(row).split()):
        return _SPACES_FOR_TABS
    return f"{len(row)} columns where {width} should be"


def _belongs_between_words(identifier: str, words_before: int, rows_after: int) -> bool:
    try:
        parsed = parse_id_value(identifier)
    except ParseException:
        return False
    if not isinstance(parsed, tuple):
        return False
    first, separator, last = parsed
    return first == words_before if separator == "." else first == words_before + 1 and last - first < rows_after
