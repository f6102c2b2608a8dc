"""Cut a long stretch with no final mark, as in a transcript, where a cut is least likely to part a phrase."""

import math
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from operator import add

import regex

from treeshift.text.splitter import Splitter
from treeshift.text.tokens import UNSPACED, lower

_PAUSE = regex.compile(r"[\p{Terminal_Punctuation}\p{Pd}]+ ?|[/|#]+ ")
_UNSPACED = regex.compile(f"[{UNSPACED}]")

# How much each cue speaks for a cut, on the scale of log odds.
_AFTER_PAUSE = 3.0
_BEFORE_PAUSE = -10.0
_WITHOUT_SPACE = -2.0
_SPACE_IN_UNSPACED_SCRIPT = 5.0
_BEFORE_CAPITAL = 1.5
_AT_KNOWN_EDGE = 4.0  # before the likeliest opener, or after the likeliest closer
# Short and frequent words open phrases more often than they close them, and a pair that recurs is a phrase.
_LOG_COUNT_BEFORE, _LOG_COUNT_AFTER, _LETTER_BEFORE, _LETTER_AFTER, _RECURS = -0.15, 0.45, 0.18, -0.08, -1.4
_LONG_WORD = 10
_LENGTH_SPREAD = 0.5  # of the logarithm of a sentence's length
_SHORTEST = 3


class Stretches:
    def __init__(self, splitter: Splitter) -> None:
        self._longest, self._usual = splitter.longest, splitter.usual_length
        self._openers, self._closers = _weights(splitter.openers), _weights(splitter.closers)
        self._length_scores = [
            -(math.log(length / self._usual) ** 2) / (2 * _LENGTH_SPREAD**2)
            for length in range(1, min(3 * self._usual, self._longest) + 1)
        ]

    def cut(self, tokens: list[str]) -> Iterator[list[str]]:
        """Yield the tokens as one sentence, or as several if they are too many."""
        if len(tokens) <= self._longest:
            yield from [tokens] if tokens else []
            return
        gaps = self._gap_scores(tokens)
        for start, stop in pairwise([0, *_capitalised_openers(tokens), len(tokens)]):
            while stop - start > min(2 * self._usual, self._longest):
                reach = gaps[start : min(start + len(self._length_scores), stop - self._usual // 2)]
                scores = list(map(add, reach, self._length_scores))
                end = start + 1 + scores.index(max(scores))
                yield tokens[start:end]
                start = end
            yield tokens[start:stop]

    def _gap_scores(self, tokens: list[str]) -> list[float]:
        """Score a cut after each token but the last."""
        as_last, as_first = {}, {}
        for token, times in Counter(tokens).items():
            word, letters = lower(token.rstrip()), min(len(token.rstrip()), _LONG_WORD)
            if _PAUSE.fullmatch(token):
                as_last[token], as_first[token] = _AFTER_PAUSE + _LETTER_BEFORE * _LONG_WORD, _BEFORE_PAUSE
                continue
            as_last[token] = _LOG_COUNT_BEFORE * math.log(times) + _LETTER_BEFORE * letters
            as_last[token] += self._closers.get(word, 0.0) + _WITHOUT_SPACE * (token[-1] != " ")
            as_first[token] = _LOG_COUNT_AFTER * math.log(times) + _LETTER_AFTER * letters
            as_first[token] += self._openers.get(word, 0.0)
        scores = {
            (last, first): as_last[last] + as_first[first] + _RECURS * (times > 1) + _pair_score(last, first)
            for (last, first), times in Counter(pairwise(tokens)).items()
        }
        return [scores[pair] for pair in pairwise(tokens)]


def _pair_score(last: str, first: str) -> float:
    if first[0].isupper():
        return 0.0 if last[0].isupper() else _BEFORE_CAPITAL
    if last[-1] == " " and not first.isascii() and _UNSPACED.match(first) and _UNSPACED.match(last[-2]):
        return _SPACE_IN_UNSPACED_SCRIPT
    return 0.0


def _capitalised_openers(tokens: list[str]) -> Iterator[int]:
    """Where a text has capitals but no full stops, a word that is mostly in lower case opens a sentence with one."""
    counts, previous = Counter(tokens), 0
    for index, token in enumerate(tokens[: 1 - _SHORTEST]):
        if token[0].isupper() and index >= previous + _SHORTEST and counts[lower(token)] >= counts[token] / 2:
            yield index
            previous = index


def _weights(words: tuple[str, ...]) -> dict[str, float]:
    return {word: _AT_KNOWN_EDGE * (1 - rank / (2 * len(words))) for rank, word in enumerate(words)}
