"""Split text into tokens: ICU's word boundaries, amended where treebanks differ from them.

A token keeps the space that follows it, so tokens joined together are the text.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate, chain, pairwise
from typing import NamedTuple

import regex
from icu4py.breakers import WordBreaker

from treeshift.text.splitter import Splitter

LETTERS, DIGITS = "A", "0"
WORD_CHARACTERS = r"\p{L}\p{M}\p{N}\p{Cf}"
# Scripts that put no spaces between words. ICU splits them with its dictionaries.
UNSPACED = r"\p{Line_Break=Complex_Context}\p{Han}\p{Hiragana}\p{Katakana}ー"
LONGEST_EXCEPTION = 4  # in tokens

_HYPHENATED = ("AxA", "Ax0", "0xA", "Ax")
_DEFAULT_MARKS = (
    *(shape.replace("x", hyphen) for hyphen in "-‐‑" for shape in _HYPHENATED),
    *("0:0", "0/0", "0:A", "0'A", "0’A", "A&A"),
    "=A",  # a clitic, as linguists write it
    *("A་ A", "A་"),  # the Tibetan syllable mark
)
_ONE_TOKEN = regex.compile(
    r"""
      \b(?:https?://|www\.)[!-~]*[A-Za-z0-9/]
    | (?<![\w.+-])[A-Za-z0-9][\w.+-]*@[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)+
    | ^[/|<>=+&!?*~]+$ | &\#?\w{2,5};
    | [.!?]{2,} | ([-/|*=+_~#<>`'])\1+
    """,
    regex.VERBOSE,
)
# ICU parts Hangul from digits, and a word from its tone letters and tone numbers.
_SPACED_WORD = regex.compile(rf"(?V1)[[\p{{L}}\p{{Nd}}]--[{UNSPACED}]][[\p{{L}}\p{{M}}\p{{N}}\p{{Sk}}]--[{UNSPACED}]]*")
_PLAIN_WORD = regex.compile(_SPACED_WORD.pattern + "([.,])?")
_STOP_WITHOUT_SPACE = regex.compile(r"(?<=\p{Ll}{3})[.:](?=\p{Lu}\p{Ll})")
_MARK = regex.compile(rf"(?<=([{WORD_CHARACTERS}]*))[^{WORD_CHARACTERS}](?=([{WORD_CHARACTERS}]*))")
_UNSPACED = regex.compile(f"[{UNSPACED}]")
_FIRST_UNSPACED = "\u0e00"  # Thai
_CACHED_CHUNKS, _LONGEST_CACHED = 2**16, 40


class Mark(NamedTuple):
    """A character that is no letter or digit, and the words that touch it."""

    position: int
    left: str
    character: str
    right: str

    @property
    def shape(self) -> str:
        return _kind(self.left[-1:]) + self.character + _kind(self.right[:1])

    @property
    def with_left(self) -> str:
        return _literal(self.left) + self.character + _kind(self.right[:1])

    @property
    def with_right(self) -> str:
        return _kind(self.left[-1:]) + self.character + _literal(self.right)


def marks_in(chunk: str) -> Iterator[Mark]:
    """The marks that touch a word, but for a full stop after one, which is decided with the sentence's end."""
    for match in _MARK.finditer(chunk):
        left, right = match.groups()
        if (right or (left and match[0] != ".")) and not _UNSPACED.search(left[-1:] + right[:1]):
            yield Mark(match.start(), left, match[0], right)


class Tokeniser:
    def __init__(self, splitter: Splitter) -> None:
        self._marks = {rule.replace(" ", ""): rule for rule in (*_DEFAULT_MARKS, *splitter.marks)}
        self._exceptions = {rule.replace(" ", ""): rule.split() for rule in splitter.exceptions}
        self._cached = lru_cache(_CACHED_CHUNKS)(self._tokens_of)

    def __call__(self, text: str) -> list[str]:
        cached, uncached = self._cached, self._tokens_of
        chunks = [cached(chunk) if len(chunk) <= _LONGEST_CACHED else uncached(chunk) for chunk in text.split()]
        tokens = list(chain.from_iterable(chunks))
        if tokens and not text[-1].isspace():
            tokens[-1] = tokens[-1].rstrip()
        return tokens

    def _rule_for(self, mark: Mark) -> str | None:
        keys = [mark.with_left, mark.with_right, mark.shape]
        if mark.right[:1].isdigit():  # a clitic leans on a number as on a word
            keys.insert(1, mark._replace(right=LETTERS).with_left)
        return next(filter(None, map(self._marks.get, keys)), None)

    def cuts(self, chunk: str) -> list[int]:
        """Where the rules split text that has no spaces, from 0 to its length. Exceptions are not yet applied."""
        cuts = set(accumulate(map(len, WordBreaker(chunk, "und")), initial=0))
        for match in _SPACED_WORD.finditer(chunk):
            cuts.difference_update(range(match.start() + 1, match.end()))
        for mark in marks_in(chunk):
            if rule := self._rule_for(mark):
                if mark.left:
                    (cuts.add if f" {mark.character}" in rule else cuts.discard)(mark.position)
                if mark.right:
                    (cuts.add if f"{mark.character} " in rule else cuts.discard)(mark.position + 1)
        for match in _STOP_WITHOUT_SPACE.finditer(chunk):
            cuts.update(match.span())
        for match in _ONE_TOKEN.finditer(chunk):
            cuts.difference_update(range(match.start() + 1, match.end()))
            cuts.update(match.span())
        return sorted(cuts)

    def _tokens_of(self, chunk: str) -> tuple[str, ...]:
        if chunk.isalpha() and max(chunk) < _FIRST_UNSPACED and not self._exceptions:
            return (f"{chunk} ",)
        if plain := _PLAIN_WORD.fullmatch(chunk):  # as most chunks are, and it needs no rule
            cuts = [0, len(chunk)] if plain[1] is None else [0, len(chunk) - 1, len(chunk)]
        else:
            cuts = self.cuts(chunk)
        if self._exceptions:
            cuts = self._with_exceptions(chunk, cuts)
        tokens = [chunk[start:end] for start, end in pairwise(cuts)]
        tokens[-1] += " "
        return tuple(tokens)

    def _with_exceptions(self, chunk: str, cuts: list[int]) -> list[int]:
        """Apply the longest exception that matches, from left to right."""
        amended, index = [0], 0
        while index < len(cuts) - 1:
            start = cuts[index]
            for last in range(min(index + LONGEST_EXCEPTION, len(cuts) - 1), index, -1):
                if tokens := self._exceptions.get(lower(chunk[start : cuts[last]])):
                    amended += [start + end for end in accumulate(map(len, tokens[:-1]))]
                    break
            amended.append(cuts[last])
            index = last
        return amended


def lower(text: str) -> str:
    """Lower case of the same length, so that positions carry over."""
    return text.replace("İ", "i").lower()


def _kind(character: str) -> str:
    return character and (DIGITS if character.isdigit() else LETTERS)


def _literal(word: str) -> str:
    return DIGITS if word.isdigit() else lower(word)
