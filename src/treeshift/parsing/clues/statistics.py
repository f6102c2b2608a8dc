"""How each word is used in a text. None of this depends on the alphabet, so it carries over to any language.

A frequent short word that never ends a sentence is a function word whatever its spelling, and words with the same
ending tend to have the same kinds of neighbour.
"""

import functools
import unicodedata
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Self

import numpy as np

from treeshift.parsing.clues.spelling import romanised
from treeshift.treebank.arrays import Floats, Ints, offsets_of

_RANK_BANDS = (6, 20, 60, 200)  # a word's band is the first that its frequency rank is under
_BANDS = len(_RANK_BANDS) + 2  # and one for rarer words, and one for those that occur once
_PRIOR_COUNT = 3  # a group's means are shrunk as if it had this many average members too
_GROUPINGS = 5
_GROUP_FEATURES = 19

OWN_FEATURES = _BANDS + 10
FEATURES = OWN_FEATURES + _GROUPINGS * _GROUP_FEATURES


@dataclass(frozen=True)
class TextStatistics:
    """Counts from one text. Words are kept as hashes alone, so a model does not quote the text."""

    keys: Ints
    """The sorted hashes of all groups: of each word, each ending, each beginning, and so on."""
    groups: Floats
    """`[group, feature]`: its members' usual neighbours, how varied those are, and its number of distinct words."""
    counts: Ints
    ranks: Ints
    """For a group that is one word, how many words are at least as frequent."""
    totals: Floats
    """The number of words, and the mean and spread of their log-lengths."""

    @classmethod
    def of(cls, sentences: Sequence[Sequence[str]]) -> Self:
        words = _Words(sentences)
        keys, groups = np.unique(words.group_keys, return_inverse=True)
        groups = groups.reshape(-1, _GROUPINGS)
        counts = np.bincount(groups.ravel())
        word_counts = np.sort(counts[np.unique(groups[:, 0])])
        ranks = len(word_counts) - np.searchsorted(word_counts, counts)
        lengths = words.log_lengths if words.is_punctuation.all() else words.log_lengths[~words.is_punctuation]
        totals = np.array([len(groups), lengths.mean(), lengths.std()])

        contexts = _contexts(words, _bands(words, counts[groups[:, 0]], ranks[groups[:, 0]]), totals)
        members = groups.ravel()
        sums = [np.bincount(members, np.repeat(column, _GROUPINGS)) for column in contexts.T]
        identities = groups[:, 0]
        before, after, distinct = (_distinct(groups, np.roll(identities, shift)) for shift in (1, -1, 0))
        columns = [
            *(sums / (counts + _PRIOR_COUNT)),
            np.log(before / counts),
            np.log(after / counts),
            np.log(distinct) / 3,
        ]
        return cls(keys, np.stack(columns, 1).astype(np.float16), counts, ranks, totals)

    def features(self, sentences: Sequence[Sequence[str]]) -> Floats:
        """Return `[word, FEATURES]`, each of about unit size. A word that the text lacked counts as occurring once."""
        words = _Words(sentences)
        rows = np.searchsorted(self.keys, words.keys_by_type).clip(max=len(self.keys) - 1)[words.types]
        known = self.keys[rows] == words.group_keys
        counts = np.where(known[:, 0], self.counts[rows[:, 0]], 1)
        own = [
            _bands(words, counts, self.ranks[rows[:, 0]]),
            *(words.is_punctuation, words.has_digit, words.is_capital, words.is_capital & ~words.is_first),
            *(words.log_lengths - 1.4, _relative_lengths(words, self.totals)),
            *(np.log(counts) / 3, (np.log(counts / self.totals[0]) + 7) / 2),
            *(words.is_first, words.is_last),
        ]
        groups = self.groups[rows]
        groups[~known] = 0
        return np.hstack([np.column_stack(own).astype(np.float16), groups.reshape(len(rows), -1)])


class _Words:
    """What each word of some sentences shows by itself."""

    def __init__(self, sentences: Sequence[Sequence[str]]) -> None:
        places: dict[str, int] = {}
        self.types = np.array([places.setdefault(form, len(places)) for form in chain.from_iterable(sentences)])
        by_type = np.array(list(map(_facts, places)))
        facts, self.keys_by_type = by_type[self.types], by_type[:, 4:]
        self.is_punctuation, self.has_digit, self.is_capital = facts[:, :3].T.astype(bool)
        self.log_lengths = np.log(facts[:, 3])
        self.group_keys = facts[:, 4:]
        self.is_first = np.zeros(len(facts), bool)
        self.is_first[offsets_of([len(sentence) for sentence in sentences])[:-1]] = True
        self.is_last = np.roll(self.is_first, -1)


@functools.lru_cache(2**17)
def _facts(form: str) -> tuple[int, ...]:
    """Return whether a form is punctuation, has a digit and is capitalised; its length; and the keys of its groups."""
    letters = romanised(form)
    stem = max(3, len(letters) - 2)
    groups = (form.lower(), letters[-2:], letters[:2], letters[:stem], letters[-stem:])
    keys = [grouping << 32 | zlib.crc32(name.encode(errors="replace")) for grouping, name in enumerate(groups)]
    is_punctuation = not form.isalnum() and all(unicodedata.category(character)[0] in "PS" for character in form)
    return is_punctuation, any(map(str.isdigit, form)), form[:1].isupper(), max(1, len(letters)), *keys


def _bands(words: _Words, counts: Ints, ranks: Ints) -> Floats:
    """Return `[word, band]`, with a 1 in each word's frequency band. Punctuation is in none."""
    numbers = np.where(counts == 1, _BANDS - 1, np.digitize(ranks, _RANK_BANDS))
    bands: Floats = np.eye(_BANDS)[numbers] * ~words.is_punctuation[:, None]
    return bands


def _relative_lengths(words: _Words, totals: Floats) -> Floats:
    _, mean, spread = totals
    lengths: Floats = (words.log_lengths - mean) / (spread + 0.1)
    return lengths


def _contexts(words: _Words, bands: Floats, totals: Floats) -> Floats:
    """Return `[word, feature]`, standardised: what kind of word is on either side, and whether this is a name."""
    is_name, is_rare = words.is_capital & ~words.is_first, bands[:, -1]
    frequent, middling = bands[:, :2].sum(1), bands[:, 2:4].sum(1)
    kinds = np.column_stack(
        [words.is_punctuation, frequent, middling, is_rare, is_name, _relative_lengths(words, totals)]
    )
    left = np.roll(kinds, 1, 0) * ~words.is_first[:, None]
    right = np.roll(kinds, -1, 0) * ~words.is_last[:, None]
    contexts = np.column_stack([left, words.is_first, right, words.is_last, is_name, is_rare])
    standardised: Floats = (contexts - contexts.mean(0)) / (contexts.std(0) + 0.1)
    return standardised


def _distinct(groups: Ints, values: Ints) -> Ints:
    """Return, for each group, how many distinct values its members have. `groups` is `[word, grouping]`."""
    base = values.max() + 1
    return np.bincount(np.unique(groups * base + values[:, None]) // base)
