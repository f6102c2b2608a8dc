"""Read CoNLL-U, two-column tagged text, or tokenised lines."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from treeshift.runtime.errors import InputError
from treeshift.treebank.fields import MAX_WORD_LENGTH, MAX_WORDS, error_at
from treeshift.treebank.headers import Block, in_standard_columns
from treeshift.treebank.layouts import Layout, TextFile, open_text
from treeshift.treebank.rows import MAX_CHARACTERS, MAX_LINES, TOO_LONG, WORD_TOO_LONG
from treeshift.treebank.sentence import Sentence
from treeshift.treebank.spreadsheets import undo_spreadsheet
from treeshift.treebank.validation import check_tree

# No-break spaces join the parts of a word, and so does a thin space between digits.
_WORD = re.compile(r"\S+(?:(?:[\u00a0\u2007\u202f]+|(?<=\d)\u2009(?=\d))\S+)*")
_NO_BREAK_SPACES = re.compile(r"(?<!\d)\u00a0+|\u00a0+(?!\d)")


def read(path: str | Path) -> list[Sentence]:
    """Return all sentences of a file, plain or compressed. They need not have trees."""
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
    """Yield one sentence at a time. With `keep_empty`, an empty line of tokenised text is a sentence of no words."""
    yield from sentences_in(open_text(path), keep_empty=keep_empty)


def sentences_in(file: TextFile, *, keep_empty: bool = False) -> Iterator[Sentence]:
    """Like `stream`, for a file that is already open."""
    if file.has_columns:
        blocks = in_standard_columns(_blocks(file), file.name)
        return (Sentence.from_lines(block, file.name, start) for start, block in blocks)
    sentences = (_tokenised(file, number, line) for number, line in file.lines())
    return sentences if keep_empty else filter(len, sentences)


def split_words(line: str) -> list[str]:
    """Split tokenised text at its spaces."""
    words = line.split() if line.isascii() else _WORD.findall(line)
    if len(words) == 1 and len(parts := _NO_BREAK_SPACES.split(words[0])) > 2:
        return parts  # the line has no other spaces, as when it is copied from a web page
    return words


def _blocks(file: TextFile) -> Iterator[Block]:
    """Yield the runs of lines between blank ones. A run with too many lines ends early, to be refused."""
    block: list[str] = []
    start, size, separator = 0, 0, ""
    for number, line in itertools.chain(file.lines(), [(0, "")]):
        if line and not line.isspace() and len(block) <= MAX_LINES:
            if not block:
                start = number
            block.append(line)
            size += len(line)
            if size > MAX_CHARACTERS:
                cause = f"the sentence's comments and rows have more than {MAX_CHARACTERS:,} characters, the limit"
                raise error_at(file.name, start, None, cause)
            continue
        if block:
            yield start, undo_spreadsheet(block, padded="\t" in separator + line)
        block, size, separator = [], 0, line


def _tokenised(file: TextFile, number: int, line: str) -> Sentence:
    comments: tuple[str, ...] = ()
    if file.layout is Layout.IDS and line.strip():
        identifier, tab, line = line.lstrip().partition("\t")
        if not tab:
            raise error_at(file.name, number, None, "the line lacks the id and tab that start the lines above it")
        comments = (f"# sent_id = {identifier.rstrip()}",)
    if "\t" in line.strip():
        cause = "a tab in tokenised text. Columns, or an id before each sentence, need tabs from the first row on"
        raise error_at(file.name, number, None, cause)
    forms = split_words(line)
    if len(forms) > MAX_WORDS:
        raise error_at(file.name, number, None, TOO_LONG)
    if max(map(len, forms), default=0) > MAX_WORD_LENGTH:
        raise error_at(file.name, number, None, WORD_TOO_LONG)
    return replace(Sentence.of(forms), comments=comments, file=file.name, line=number, one_line=True)
