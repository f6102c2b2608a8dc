"""Group sentences of like length, so that little work goes into padding."""

import math
from collections.abc import Iterable, Iterator, Sequence, Sized
from typing import TypeVar

import numpy as np

from treeshift.treebank.arrays import Bools, Ints, TreeArrays

Item = TypeVar("Item")
Words = TypeVar("Words", bound=Sized)


def length_batches(
    lengths: Ints, max_words: int, rng: np.random.Generator | None = None, max_sentences: int | None = None
) -> list[Ints]:
    """Return batches of sentence indices, of at most `max_words` words with padding. A longer sentence stands alone.

    With `rng`, sentences of equal length are mixed and the batches shuffled; their number stays the same.
    """
    candidates = np.arange(len(lengths)) if rng is None else rng.permutation(len(lengths))
    by_length = candidates[np.argsort(lengths[candidates], kind="stable")]
    batches = []
    end = len(by_length)
    while end:
        size = max(1, min(max_words // int(lengths[by_length[end - 1]]), max_sentences or end, end))
        batches.append(by_length[end - size : end])
        end -= size
    return batches if rng is None else [batches[index] for index in rng.permutation(len(batches))]


def padded_words(trees: TreeArrays, sentences: Ints) -> tuple[Ints, Bools]:
    """Return word indices `[batch, position]`, and where they are real. Padding repeats the last word."""
    lengths = trees.lengths[sentences, None]
    positions = np.arange(lengths.max())
    return trees.offsets[sentences, None] + np.minimum(positions, lengths - 1), positions < lengths


def chunks(sentences: Iterable[Words], max_words: int = 50_000) -> Iterator[list[Words]]:
    """Yield runs of sentences, large enough to fill tight batches and small enough to hold with their features."""
    chunk, words = [], 0
    for sentence in sentences:
        chunk.append(sentence)
        words += len(sentence)
        if words >= max_words:
            yield chunk
            chunk, words = [], 0
    if chunk:
        yield chunk


def spread(items: Sequence[Item], count: int | None) -> Sequence[Item]:
    """Return at most `count` items, taken evenly from the first to the last."""
    if count is None or count >= len(items):
        return items
    return [items[number * len(items) // count] for number in range(count)]


def thinned_to(sentences: Sequence[Words], words: int) -> Sequence[Words]:
    """Return sentences that hold about this many words at most, taken evenly from the first to the last."""
    return spread(sentences, math.ceil(len(sentences) * words / max(1, sum(map(len, sentences)))))
