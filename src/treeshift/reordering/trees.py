"""Compiled helpers for walking one tree. Words are 0-based here, and the root's parent is -1."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np

from treeshift.treebank.forest import Bools, Floats, Forest, Ints

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(function: Function) -> Function:
    return cast(Function, numba.njit(cache=True, nogil=True)(function))


@compiled
def top_down(parents: Ints) -> tuple[Ints, Ints]:
    """The words with every head before its dependents, and the size of each word's subtree."""
    waiting = np.zeros(len(parents) + 1, np.int64)  # the last entry stands for the root's parent
    for parent in parents:
        waiting[parent] += 1
    sizes = np.ones(len(parents) + 1, np.int64)
    words = np.empty(len(parents), np.int64)
    place = len(parents)
    for word in range(len(parents)):
        while word >= 0 and waiting[word] == 0:
            waiting[word] = -1
            place -= 1
            words[place] = word
            sizes[parents[word]] += sizes[word]
            word = parents[word]
            waiting[word] -= 1
    return words, sizes[:-1]


def lay_out(forest: Forest, follows_head: Bools, distance: Floats | Ints) -> Ints:
    """The order that keeps subtrees contiguous and puts each word on the given side of its head.

    Siblings on one side stand by `distance`, the smallest nearest the head.
    """
    return _lay_out(forest.offsets, forest.heads - 1, follows_head, distance.astype(np.float64))


def own_distances(forest: Forest) -> Ints:
    return np.abs(np.arange(len(forest.heads)) - forest.parents)


def projective_order(forest: Forest) -> Ints:
    """The forest's own order, but for crossing arcs, whose words are brought to their heads."""
    return lay_out(forest, forest.follows_head, own_distances(forest))


@compiled
def _lay_out(offsets: Ints, all_parents: Ints, all_follow: Bools, all_distances: Floats) -> Ints:
    order = np.empty_like(all_parents)
    for start, end in zip(offsets[:-1], offsets[1:]):  # noqa: B905, RUF007 - Numba has neither
        parents, follows = all_parents[start:end], all_follow[start:end]
        words, sizes = top_down(parents)
        # The words that a head's dependents take up on each side, and those between each subtree and its head.
        taken = np.zeros((len(parents) + 1, 2), np.int64)
        gap = np.empty_like(parents)
        for word in np.argsort(all_distances[start:end], kind="mergesort"):
            gap[word] = taken[parents[word], int(follows[word])]
            taken[parents[word], int(follows[word])] += sizes[word]
        position = np.empty_like(parents)
        for word in words:
            if parents[word] < 0:
                first = 0
            elif follows[word]:
                first = position[parents[word]] + 1 + gap[word]
            else:
                first = position[parents[word]] - gap[word] - sizes[word]
            position[word] = first + taken[word, 0]
            order[start + position[word]] = start + word
    return order
