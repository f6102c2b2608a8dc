"""Read a file's text in bounded pieces or in numbered lines, so that no input can fill the memory."""

import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple, TextIO

from xopen import xopen

from treeshift.runtime.errors import InputError
from treeshift.runtime.files import refuse_to_overwrite, user_path
from treeshift.treebank.fields import error_at

STANDARD_INPUT = "-"
PIECE_SIZE = 1 << 16
MAX_LINE = 1_000_000  # characters

_NOT_UTF8 = re.compile("[\0\udc80-\udcff]")
_MAX_RETURNS = 3  # each needless conversion to Windows line ends adds a carriage return
_LINE_END = re.compile(rf"\r{{1,{_MAX_RETURNS}}}\n|\r")
_BYTE_ORDER_MARKS = re.compile("\n\ufeff+")


class Piece(NamedTuple):
    """Some text, and the number of the line that it starts in. It may span lines, and may end inside a word."""

    line: int
    text: str


def text_pieces(path: str | Path, *, lenient: bool = False) -> Iterator[Piece]:
    """Yield the text of a UTF-8 file, plain or compressed, about `PIECE_SIZE` characters at a time.

    Every line end becomes a line feed. Bytes that are not UTF-8 are refused, unless `lenient` makes them U+FFFD.
    """
    name = display_name(path)
    source = sys.stdin.buffer if str(path) == STANDARD_INPUT else user_path(path)
    errors = "replace" if lenient else "surrogateescape"
    try:
        with xopen(source, "rt", encoding="utf-8", errors=errors, newline="", threads=0) as file:
            refuse_to_overwrite(None, [Path(path)])  # with `>> input`, a command would read its own output for ever
            line = 1
            for text in _without_byte_order_marks(_with_line_feeds(file)):
                fault = None if _is_text(text) else _NOT_UTF8.search(text)
                if sound := text[: fault.start()] if fault else text:
                    yield Piece(line, sound)
                line += sound.count("\n")
                if fault:
                    raise error_at(name, line, None, "the text is not UTF-8. Save the file as UTF-8 text")
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"{name}: {error.strerror or error}") from error
    except Exception as error:  # each decompressor has an error class of its own
        raise InputError(f"{name}: the compressed file is damaged or cut short ({error})") from error


def numbered_lines(path: str | Path, *, lenient: bool = False) -> Iterator[tuple[int, str]]:
    """Yield each line of a file with its number, and without its end."""
    return lines_of(text_pieces(path, lenient=lenient), display_name(path))


def lines_of(pieces: Iterable[Piece], name: str) -> Iterator[tuple[int, str]]:
    """Join the pieces of the file `name` into numbered lines. A line over `MAX_LINE` characters is refused."""
    number, unfinished = 1, ""
    for piece in pieces:
        lines = piece.text.split("\n")
        lines[0] = unfinished + lines[0]
        if len(lines[0]) > MAX_LINE:
            raise error_at(name, number, None, f"the line has more than {MAX_LINE:,} characters, which is the limit")
        unfinished = lines.pop()
        yield from enumerate(lines, number)
        number += len(lines)
    if unfinished:
        yield number, unfinished


def display_name(path: str | Path) -> str:
    """Return what messages call the file."""
    return "<stdin>" if str(path) == STANDARD_INPUT else str(path)


def _is_text(text: str) -> bool:
    """Return whether a string has no NUL and can be written as UTF-8, which bytes that were not UTF-8 cannot."""
    try:
        return b"\0" not in text.encode()
    except UnicodeEncodeError:
        return False


def _with_line_feeds(file: TextIO) -> Iterator[str]:
    returns = ""  # held back, since a line feed may follow in the next piece
    while text := file.read(PIECE_SIZE):
        text = returns + text
        end = max(len(text.rstrip("\r")), len(text) - _MAX_RETURNS)
        text, returns = text[:end], text[end:]
        yield _LINE_END.sub("\n", text) if "\r" in text else text
    yield "\n" * len(returns)


def _without_byte_order_marks(texts: Iterable[str]) -> Iterator[str]:
    """Drop the marks that start a line, since joined files have them anywhere."""
    previous = "\n"
    for text in texts:
        if "\ufeff" in text:
            text = _BYTE_ORDER_MARKS.sub("\n", previous + text)[1:]
        previous = text[-1:] or previous
        yield text
