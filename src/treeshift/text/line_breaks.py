"""Tell what a text's line breaks mean: a paragraph's end, a sentence's end, or only the page's edge."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import chain, pairwise
from typing import NamedTuple, Self

import regex

from treeshift.text.boundaries import is_lower
from treeshift.text.splitter import Splitter

_NARROWEST, _WIDEST = 20, 200  # of a wrapped page, in characters
_ENOUGH_LINES = 10
_LONGEST_MEAN = 250  # of lines that are sentences, in characters
_LONGEST_CHUNK = 2**12  # characters
_LINE = re.compile(".*\n|.+")
_LAST_PUNCTUATION = regex.compile(r"(?r)\p{Terminal_Punctuation}")
_CLOSERS = r"[\p{Pe}\p{Quotation_Mark}]{0,4}"


class Gap(Enum):
    NONE = auto()
    SENTENCE = auto()
    PARAGRAPH = auto()


class Passage(NamedTuple):
    """A line or a part of one, in NFC, and the break that comes before it."""

    gap: Gap
    text: str
    line: int


@dataclass(frozen=True)
class LineBreaks:
    width: int = 0  # at which lines were wrapped, if they were
    sentence_per_line: bool = False
    paragraph_per_line: bool = False
    runs_on: bool = False  # whether a line that opens in lower case continues the one before

    @classmethod
    def of(cls, opening: str, splitter: Splitter) -> Self:
        """Judge a text by its opening. Texts in one language differ in this, so each is judged anew."""
        final = "|".join([r"[\p{Sentence_Terminal}…]", *map(regex.escape, splitter.finals)])
        ending = regex.compile(rf"(?r)(?:{final}) ?{_CLOSERS}$")
        opener = r"[^\W\p{Ll}]" if splitter.capitals else r"\w"
        inner_end = regex.compile(rf"(?:[\p{{L}}\p{{M}}]{{4}} ?(?:{final}){_CLOSERS} |[。！？])\W{{0,4}}{opener}")
        lines = [line.rstrip() for line in unicodedata.normalize("NFC", opening).strip().split("\n")]
        filled = list(filter(None, lines))
        finished = sum(bool(ending.match(line)) for line in filled)
        crowded = sum(bool(inner_end.search(line)) for line in filled)
        unfinished = [(line, after) for line, after in pairwise(lines) if line and after and not ending.match(line)]
        width = _wrapping_width(filled, unfinished, punctuated=finished + crowded > 0)
        few = len(filled) < _ENOUGH_LINES
        one_each = splitter.sentence_per_line and not crowded if few else crowded <= 0.05 * len(filled)
        return cls(
            width=width,
            sentence_per_line=one_each and not width and len(opening) <= _LONGEST_MEAN * len(filled),
            paragraph_per_line=len(filled) == len(lines) and (width > 0 or crowded > 0.3 * len(filled)),
            runs_on=splitter.capitals
            and finished + crowded > 0.1 * len(filled)
            and (few or width > 0 or len(unfinished) > 0.4 * len(filled)),
        )

    def gap_between(self, line: str, following: str) -> Gap:
        if not line.endswith("\n"):
            return Gap.NONE
        if self.width and _is_full(line.rstrip(), following, self.width):
            return Gap.NONE
        if self.runs_on and is_lower(following.lstrip()):
            return Gap.NONE
        return Gap.PARAGRAPH if self.paragraph_per_line else Gap.SENTENCE


def passages(pieces: Iterable[str], breaks: LineBreaks) -> Iterator[Passage]:
    """Yield the lines that are not blank. The text may come in any pieces."""
    number, previous = 1, ""
    for text in _whole_words(pieces):
        if text.isspace():
            previous = ""
        else:
            yield Passage(breaks.gap_between(previous, text) if previous else Gap.PARAGRAPH, text, number)
            previous = text
        number += text.endswith("\n")


def _wrapping_width(lines: Sequence[str], unfinished: Sequence[tuple[str, str]], punctuated: bool) -> int:
    """Lines are wrapped if many stop within a sentence, and most of those have no room for the next word."""
    if len(unfinished) < max(0.2 * len(lines), 1 if punctuated else _ENOUGH_LINES // 2):
        return 0
    width = sorted(map(len, lines))[int(0.95 * len(lines))]
    full = sum(_is_full(line, following, width) for line, following in unfinished)
    return width if _NARROWEST <= width <= _WIDEST and full >= 0.75 * len(unfinished) else 0


def _is_full(line: str, following: str, width: int) -> bool:
    next_word = following.split(maxsplit=1)[0]
    return len(line) + 1 + min(len(next_word), width // 4) > 0.9 * width


def _whole_words(pieces: Iterable[str]) -> Iterator[str]:
    """Yield the lines in NFC. A long one comes in parts, which end where a word does."""
    rest = ""
    for piece in chain(chain.from_iterable(map(_LINE.findall, pieces)), ["\n"]):
        text, rest = unicodedata.normalize("NFC", rest + piece), ""
        if text.endswith("\n"):
            yield text
        elif len(text) <= _LONGEST_CHUNK:
            rest = text
        elif not text.isspace():
            *start, rest = text.rsplit(maxsplit=1)
            if start:
                yield f"{start[0]} "
            if len(rest) > _LONGEST_CHUNK:
                # The last characters stay behind, since the next piece may hold their accents.
                limit = len(rest) - _LONGEST_CHUNK // 2
                cut = match.start() if (match := _LAST_PUNCTUATION.search(rest, 1, limit)) else limit
                yield rest[:cut]
                rest = rest[cut:]
            rest += " " * text[-1].isspace()
