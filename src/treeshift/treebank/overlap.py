"""Find the sentences that two sets share, by their content."""

import hashlib
import unicodedata
from collections.abc import Collection, Iterable, Sequence

from treeshift.treebank.sentence import BLANK, Sentence

_MIN_WORDS = 5  # shorter sentences, such as "Thank you .", recur by chance
_COPIED_SHARE = 0.5


def fingerprint(sentence: Sentence) -> str:
    """Return a hash that is the same for a sentence in any word order, tokenisation or letter case."""
    letters = "".join(sorted(unicodedata.normalize("NFD", "".join(sentence.forms)).casefold())).strip()
    if not letters.strip(BLANK):  # a treebank that is published without its words
        letters = repr((sentence.upos, sentence.heads, sentence.relations))
    return hashlib.blake2s(letters.encode(errors="replace"), digest_size=6).hexdigest()


def fingerprints(sentences: Iterable[Sentence]) -> set[str]:
    return {fingerprint(sentence) for sentence in sentences}


def without(sentences: Sequence[Sentence], others: Collection[str]) -> list[Sentence]:
    """Return the sentences whose fingerprint is not among `others`.

    A short sentence is left out only where one of the two sets is mostly a copy of the other.
    """
    if not others:
        return list(sentences)
    shared = [fingerprint(sentence) in others for sentence in sentences]
    is_copy = sum(shared) > _COPIED_SHARE * min(len(sentences), len(others))
    return [
        sentence
        for sentence, is_shared in zip(sentences, shared, strict=True)
        if not is_shared or (len(sentence) < _MIN_WORDS and not is_copy)
    ]
