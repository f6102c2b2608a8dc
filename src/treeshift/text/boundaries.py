"""Group tokens into sentences, by Unicode's sentence-final marks and what a `Splitter` adds to them."""

from collections.abc import Iterator
from functools import lru_cache

import regex

from treeshift.text.splitter import Splitter
from treeshift.text.stretches import Stretches
from treeshift.text.tokens import DIGITS, LETTERS, lower

# Unicode's list lacks the ellipsis and the Tibetan shad.
_FINAL = regex.compile(r"[\p{Sentence_Terminal}…།༎︒]+")
_CLOSING = regex.compile(r"[\p{Pe}\p{Pf}]")
_QUOTE_OR_BRACKET = regex.compile(r"[\p{Pe}\p{Quotation_Mark}]+ ?")
_INITIALS = regex.compile(r"\p{Lu}\p{M}*|(?:\p{L}{1,2}\.)+\p{L}{1,3}|\p{Line_Break=Complex_Context}{1,3}")
MOODS = "?!&"
_LOOKAHEAD = 4  # tokens
_LONGEST_ABBREVIATION = 4  # that is taken for one on no other evidence


class Boundaries:
    def __init__(self, splitter: Splitter) -> None:
        self._splitter = splitter
        self._abbreviations = frozenset(splitter.abbreviations)
        self._openers = frozenset(splitter.openers)
        self._shed_stops = {kind for kind in (LETTERS, DIGITS) if f"{kind} ." in splitter.marks}
        self.is_final = lru_cache(2**12)(self._is_final)
        self._cut = Stretches(splitter).cut

    def sentences(self, tokens: list[str], *, whole: bool = False) -> Iterator[list[str]]:
        """Yield the tokens of each sentence. With `whole`, the tokens are known to be one, unless they are too many."""
        whole = whole and len(tokens) <= self._splitter.longest
        sentence: list[str] = []
        start = end = 0
        for index in [index for index, token in enumerate(tokens) if not token[0].isalnum() and self.is_final(token)]:
            if index < end:
                continue
            end = self._end_of_marks(tokens, index)
            if end == len(tokens):
                break
            if self._ends_sentence(tokens, index, end, words_before=len(sentence) + index - start):
                if not whole:
                    yield from self._cut(sentence + tokens[start:end])
                    sentence, start = [], end
            elif index > start and self._stop_joins_word(tokens[index - 1], tokens[index]):
                sentence += [*tokens[start : index - 1], tokens[index - 1] + tokens[index]]
                start = index + 1
        yield from self._cut(sentence + tokens[start:])

    def _is_final(self, token: str) -> bool:
        token = token.rstrip()
        return bool(_FINAL.fullmatch(token)) or self._is_own_final(token)

    def _is_own_final(self, mark: str) -> bool:
        """Transcripts write a question's end as `?//` where a statement's is `//`."""
        return mark in self._splitter.finals or mark.lstrip(MOODS) in self._splitter.finals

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
            return not stays_lower or self._is_own_final(mark)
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


def is_lower(word: str) -> bool:
    """Whether the word begins with a letter that has a capital. Georgian letters are lower case, but have none."""
    return word[0].title() != word[0]
