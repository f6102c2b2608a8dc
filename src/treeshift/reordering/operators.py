"""CURSOR's mutation and crossover, on one sentence.

Words are numbered from 0 in an order that keeps subtrees contiguous, so the subtree of `word` is the
`sizes[word]` numbers from `firsts[word]` on. An individual lists the words, first word first.
"""

import numpy as np
from numpy.typing import NDArray

from treeshift.runtime.compiling import compiled
from treeshift.treebank.arrays import Ints

Stream = NDArray[np.uint64]
"""One sentence's random numbers: a single SplitMix64 state, so that no sentence disturbs another's draws."""


@compiled
def uniform(stream: Stream) -> float:
    """Draw a number from [0, 1)."""
    stream[0] += np.uint64(0x9E3779B97F4A7C15)
    bits = stream[0]
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return float((bits ^ (bits >> np.uint64(31))) >> np.uint64(11)) / 2.0**53


@compiled
def mutate(order: Ints, parents: Ints, firsts: Ints, sizes: Ints, stream: Stream) -> None:
    """Move one dependent's subtree to the other side of its head, into any slot among the siblings there."""
    if len(order) == 1:
        return
    word = int(uniform(stream) * (len(order) - 1))
    if parents[word] < 0:
        word = len(order) - 1
    start, size = _find(order, firsts[word], sizes[word]), sizes[word]
    head = _find(order, parents[word], 1)
    outward = order[head + 1 :] if start < head else order[:head][::-1]
    siblings = 0  # on the other side, of which a random number are then passed
    for other in outward:
        siblings += parents[other] == parents[word]
    to_pass, passed = int(uniform(stream) * (siblings + 1)), 0
    for other in outward:
        if to_pass and parents[other] == parents[word]:
            to_pass, passed = to_pass - 1, passed + sizes[other]
    if start < head:
        _rotate(order[start : head + 1 + passed], size)
    else:
        _rotate(order[head - passed : start + size], start - head + passed)


@compiled
def cross(child: Ints, first: Ints, second: Ints, firsts: Ints, sizes: Ints, stream: Stream) -> None:
    """Take one subtree's inner order from the first parent, and all else from the second."""
    word = int(uniform(stream) * len(child))
    source, destination = _find(first, firsts[word], sizes[word]), _find(second, firsts[word], sizes[word])
    for place in range(len(child)):
        inside = destination <= place < destination + sizes[word]
        child[place] = first[source + place - destination] if inside else second[place]


@compiled
def _find(order: Ints, lowest: int, count: int) -> int:
    """Return the place of the first of the words `lowest` to `lowest + count - 1`."""
    place = 0
    while not lowest <= order[place] < lowest + count:
        place += 1
    return place


@compiled
def _rotate(words: Ints, count: int) -> None:
    """Move the first `count` words to the end."""
    before = words.copy()
    for place in range(len(words)):
        words[place - count] = before[place]
