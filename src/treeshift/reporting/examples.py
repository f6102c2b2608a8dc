"""The few trees that a run keeps, to be drawn in its report."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Self

import numpy as np

from treeshift.treebank.arrays import UNKNOWN, TreeArrays, offsets_of
from treeshift.treebank.sentence import BLANK, UNSCORED_TAGS, Sentence

_COUNT = 3
_DRAFTS = 6
_READABLE = (7, 9)  # words
_LONGEST = 40


@dataclass(frozen=True)
class Tree:
    """The columns of a sentence that a drawing needs."""

    forms: tuple[str, ...]
    upos: tuple[str, ...]
    heads: tuple[int, ...]
    relations: tuple[str, ...]

    @classmethod
    def of(cls, sentence: Sentence) -> Self:
        return cls(sentence.forms, sentence.upos, sentence.heads, sentence.relations)


@dataclass(frozen=True)
class Reordering:
    before: Tree
    after: Tree
    order: tuple[int, ...]  # for each word of `after`, its 0-based place in `before`


@dataclass(frozen=True)
class Parse:
    gold: Tree
    predicted: Tree


@dataclass(frozen=True)
class Draft:
    """A parse of the user's text."""

    tree: Tree
    confidence: tuple[float | None, ...]  # for each word, the probability that its head and relation are right


def reorderings(source: Sequence[Sentence], reshaped: TreeArrays) -> list[Reordering]:
    """Return a few source trees, before and after reordering."""
    offsets = offsets_of([len(sentence) for sentence in source])
    owners, first_copies = np.unique(reshaped.sources(offsets), return_index=True)
    examples = []
    for index in _spread([source[owner] for owner in owners]):
        before, copy = source[owners[index]], reshaped.select(first_copies[[index]])
        order = tuple((copy.origins - offsets[owners[index]]).tolist())
        after = Tree(
            tuple(before.forms[word] for word in order),
            tuple(before.upos[word] for word in order),
            tuple(copy.heads.tolist()),
            tuple(BLANK if relation == UNKNOWN else copy.vocabulary.relations[relation] for relation in copy.relations),
        )
        examples.append(Reordering(Tree.of(before), after, order))
    return examples


def parses(gold: Sequence[Sentence], predicted: Sequence[Sentence]) -> list[Parse]:
    """Return a few gold trees with their parses. Both lists must have the same words."""
    return [Parse(Tree.of(gold[index]), Tree.of(predicted[index])) for index in _spread(gold)]


def drafts(parsed: Sequence[Sentence]) -> list[Draft]:
    """Return a few parsed sentences with their words' confidence."""
    chosen = [parsed[index] for index in _spread(parsed, _DRAFTS)] if parsed else []
    return [Draft(Tree.of(sentence), tuple(map(_confidence, sentence.misc))) for sentence in chosen]


def mean_confidence(parsed: Sequence[Sentence]) -> float | None:
    """Return the mean confidence of the words that scores count, which leaves out punctuation."""
    words = (word for sentence in parsed for word in zip(sentence.upos, sentence.misc, strict=True))
    found = [sure for tag, misc in words if tag not in UNSCORED_TAGS and (sure := _confidence(misc)) is not None]
    return fmean(found) if found else None


def _confidence(misc: str) -> float | None:
    found = re.search(r"(?:^|\|)Confidence=(\d+(?:\.\d+)?)", misc)
    return float(found[1]) if found else None


def _spread(sentences: Sequence[Sentence], count: int = _COUNT) -> list[int]:
    """Return the indices of short sentences with an object, from all over the file, whatever their scores."""
    lengths = np.array([len(sentence) for sentence in sentences])
    # A sentence gets a point for each word too many or too few, and one for having no object.
    penalty = np.abs(lengths - np.clip(lengths, *_READABLE)) + ["obj" not in one.deprels for one in sentences]
    allowed = np.sort(penalty)[:count].max(initial=0)  # the least that admits `count` sentences
    fitting = np.flatnonzero((penalty <= allowed) & (lengths <= _LONGEST))
    return [int(part[len(part) // 2]) for part in np.array_split(fitting, count) if len(part)]
