"""Find the sentences that two sets share, by their content."""

import unicodedata
from collections.abc import Iterable, Sequence

from treeshift.treebank.sentence import Sentence

_MIN_WORDS = 5  # shorter sentences, such as "Thank you .", recur by chance
_COPIED_SHARE = 0.5


def shared(sentences: Sequence[Sentence], others: Iterable[Sentence]) -> list[bool]:
    """Return, for each of `sentences`, whether it is one of `others` in any word order, tokenisation or letter case.

    A short sentence counts only where one of the two sets is mostly a copy of the other.
    """
    theirs = set(map(_letters, others))
    found = [_letters(sentence) in theirs for sentence in sentences] if theirs else [False] * len(sentences)
    if sum(found) > _COPIED_SHARE * min(len(sentences), len(theirs)):
        return found
    return [match and len(sentence) >= _MIN_WORDS for match, sentence in zip(found, sentences, strict=True)]


def without(sentences: Sequence[Sentence], others: Iterable[Sentence]) -> list[Sentence]:
    return [sentence for sentence, is_shared in zip(sentences, shared(sentences, others), strict=True) if not is_shared]


def _letters(sentence: Sentence) -> str:
    return "".join(sorted(unicodedata.normalize("NFD", "".join(sentence.forms)).casefold())).strip()
