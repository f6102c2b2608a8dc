"""Tell whether word links count from 0 or from 1. A file that has a 0 anywhere counts from 0."""

import itertools
from collections.abc import Iterable, Iterator, Sequence

from treeshift.projection.pairs import Links, Pair
from treeshift.projection.rules.words import is_punctuation

_SAMPLE = 1000  # pairs with links
_MANY_LINES = 10


def counted_from_zero(pairs: Iterable[Pair], from_english: bool) -> Iterator[Pair]:
    """Yield the pairs with links that count from 0. `from_english` is False for links from the words of E′."""
    pairs, opening, sample = iter(pairs), [], []
    for pair in pairs:
        opening.append(pair)
        if pair.given and pair.given.links:
            sample.append(pair)
            if pair.given.has_zero or len(sample) == _SAMPLE:
                break
    pairs = itertools.chain(opening, pairs)
    if not _counts_from_one(sample, from_english):
        return pairs
    return (pair._replace(given=pair.given and pair.given.less_one()) for pair in pairs)


def rules_out_zero(lines: Sequence[Links]) -> bool:
    """Whether these lines, which have no 0, are too many and too varied to have left every first word unlinked."""
    return len(set(map(tuple, lines))) >= _MANY_LINES


def _counts_from_one(pairs: Sequence[Pair], from_english: bool) -> bool:
    lines = [pair.given for pair in pairs if pair.given]
    if any(line.has_zero for line in lines):
        return False
    from_zero, from_one = (sum(_misfits(pair, base, from_english) for pair in pairs) for base in (0, 1))
    if from_zero == from_one:
        return rules_out_zero([line.links for line in lines])
    return from_one < from_zero


def _misfits(pair: Pair, base: int, from_english: bool) -> int:
    """Count the links that, read in this way, pass the end of a sentence or join a word to punctuation."""
    assert pair.given
    english, target = pair.english.forms, pair.target.forms
    misfits = 0
    for left, right in pair.given.links:
        if right - base >= len(target) or (from_english and left - base >= len(english)):
            misfits += 1
        elif from_english:
            misfits += is_punctuation(english[left - base]) != is_punctuation(target[right - base])
    return misfits
