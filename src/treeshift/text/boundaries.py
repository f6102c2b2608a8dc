"""Group tokens into sentences, by Unicode's sentence-final marks and what a `Splitter` adds to them."""

import math
from collections.abc import Iterator
from functools import lru_cache
from itertools import compress, count

import regex

from treeshift.text.splitter import Splitter
from treeshift.text.tokens import DIGITS, LETTERS, UNSPACED, lower

# Unicode's list lacks the ellipsis and the Tibetan shad.
_FINAL = regex.compile(r"[\p{Sentence_Terminal}…།༎︒]+")
_CLOSING = regex.compile(r"[\p{Pe}\p{Pf}]")
_QUOTE_OR_BRACKET = regex.compile(r"[\p{Pe}\p{Quotation_Mark}]+ ?")
_PAUSE = regex.compile(r"[\p{Terminal_Punctuation}\p{Pd}]+ ?")
_UNSPACED = regex.compile(f"[{UNSPACED}]")
_INITIALS = regex.compile(r"\p{Lu}\p{M}*|(?:\p{L}{1,2}\.)+\p{L}{1,3}|\p{Line_Break=Complex_Context}{1,3}")
_LOOKAHEAD = 4  # tokens
_LONGEST_ABBREVIATION = 4  # that is taken for one on no other evidence

# How much each cue speaks for a cut in a stretch with no final mark, as log odds.
_AFTER_PAUSE, _AT_RARE_SPACE, _BEFORE_CAPITAL, _AT_KNOWN_WORD, _INSIDE_CHUNK = 3.0, 5.0, 1.5, 3.0, -2.0
_LENGTH_SPREAD = 0.5  # of the logarithm of a sentence's length


class Boundaries:
    def __init__(self, splitter: Splitter) -> None:
        self._splitter = splitter
        self._abbreviations = frozenset(splitter.abbreviations)
        self._openers, self._closers = _weights(splitter.openers), _weights(splitter.closers)
        self._shed_stops = {kind for kind in (LETTERS, DIGITS) if f"{kind} ." in splitter.marks}
        self.is_final = lru_cache(2**12)(self._is_final)
        self._gap_score = lru_cache(2**14)(self._score_gap)
        self._length_scores = [
            -(math.log(length / splitter.usual_length) ** 2) / (2 * _LENGTH_SPREAD**2)
            for length in range(1, min(3 * splitter.usual_length, splitter.longest) + 1)
        ]

    def sentences(self, tokens: list[str], *, whole: bool = False) -> Iterator[list[str]]:
        """Yield the tokens of each sentence. With `whole`, the tokens are known to be one, unless they are too many."""
        whole = whole and len(tokens) <= self._splitter.longest
        sentence: list[str] = []
        start = 0
        for index in compress(count(), map(self.is_final, tokens)):
            if index < start:
                continue
            end = self._end_of_marks(tokens, index)
            if end == len(tokens):
                break
            if not whole and self._ends_sentence(tokens, index, end, words_before=len(sentence) + index - start):
                yield from self._cut(sentence + tokens[start:end])
                sentence, start = [], end
            elif index > start and self._stop_joins_word(tokens[index - 1], tokens[index]):
                sentence += [*tokens[start : index - 1], tokens[index - 1] + tokens[index]]
                start = index + 1
        yield from self._cut(sentence + tokens[start:])

    def _is_final(self, token: str) -> bool:
        token = token.rstrip()
        return bool(_FINAL.fullmatch(token)) or token in self._splitter.finals

    def _end_of_marks(self, tokens: list[str], index: int) -> int:
        """Return the end of the run of final marks, closing quotes and brackets that begins at `index`."""
        for end in range(index + 1, len(tokens)):
            token, touches = tokens[end], tokens[end - 1][-1] != " "
            if token[0].isalnum():
                return end
            stands_free = token[-1] == " " or not tokens[min(end + 1, len(tokens) - 1)][0].isalnum()
            closes = (touches and (stands_free or token == '"')) or (_CLOSING.match(token) and (touches or stands_free))
            if not (self.is_final(token) or (closes and _QUOTE_OR_BRACKET.fullmatch(token))):
                return end
        return len(tokens)

    def _ends_sentence(self, tokens: list[str], index: int, end: int, words_before: int) -> bool:
        if not words_before or tokens[end][0] in ",;:，、":
            return False
        mark, word = tokens[index].rstrip(), tokens[index - 1]
        following = next((token for token in tokens[end : end + _LOOKAHEAD] if token[0].isalnum()), " ")
        stays_lower = self._splitter.capitals and is_lower(following)
        if mark != "." or word[-1] == " ":
            return not stays_lower or mark in self._splitter.finals
        if word[-1].isdigit() and words_before == 1:  # the number of a heading, or of an item in a list
            return False
        if self._is_abbreviation(word):
            return following[0].isupper() and lower(following.rstrip()) in self._openers
        if stays_lower:
            return tokens[end - 1] == ". " and len(word) > _LONGEST_ABBREVIATION and word.isalpha()
        return tokens[end - 1] != "." or not following[0].isdigit()

    def _is_abbreviation(self, word: str) -> bool:
        if word.isdigit():
            return DIGITS in self._abbreviations and len(word) <= 2
        return lower(word) in self._abbreviations or bool(_INITIALS.fullmatch(word))

    def _stop_joins_word(self, word: str, mark: str) -> bool:
        if mark.rstrip() != "." or word[-1] == " " or not word[0].isalnum():
            return False
        return (DIGITS if word[-1].isdigit() else LETTERS) not in self._shed_stops

    def _cut(self, tokens: list[str]) -> Iterator[list[str]]:
        """Cut a stretch that is too long for a sentence at its likeliest gaps."""
        start = 0
        if len(tokens) > self._splitter.longest:
            gaps = list(map(self._gap_score, tokens, tokens[1:]))
            usual = self._splitter.usual_length
            while len(tokens) - start > min(2 * usual, self._splitter.longest):
                reach = gaps[start : min(start + len(self._length_scores), len(tokens) - usual // 2)]
                scores = list(map(float.__add__, reach, self._length_scores))
                end = start + 1 + scores.index(max(scores))
                yield tokens[start:end]
                start = end
        if tokens:
            yield tokens[start:]

    def _score_gap(self, before: str, after: str) -> float:
        score = self._closers.get(lower(before.rstrip()), 0.0) + self._openers.get(lower(after.rstrip()), 0.0)
        if _PAUSE.fullmatch(after):
            return -2 * _AT_RARE_SPACE
        if _PAUSE.fullmatch(before):
            score += _AFTER_PAUSE
        elif before[-1] != " ":
            score += _INSIDE_CHUNK
        elif _UNSPACED.match(before[-2]) and _UNSPACED.match(after):
            score += _AT_RARE_SPACE
        if after[0].isupper() and not before[0].isupper():
            score += _BEFORE_CAPITAL
        return score


def is_lower(word: str) -> bool:
    """Whether the word begins with a letter that has a capital. Georgian letters are lower case, but have none."""
    return word[0].title() != word[0]


def _weights(words: tuple[str, ...]) -> dict[str, float]:
    return {word: _AT_KNOWN_WORD * (1 - rank / (2 * len(words))) for rank, word in enumerate(words)}
