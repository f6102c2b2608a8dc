"""Lay trees out as word orders in which every subtree is contiguous."""

import numpy as np

from treeshift.runtime.compiling import compiled
from treeshift.treebank.arrays import Bools, Floats, Ints, TreeArrays


class Layout:
    """Lays the same trees out under many choices of sides. The sibling of least `distance` stands nearest its head."""

    def __init__(self, trees: TreeArrays, distance: Floats | Ints) -> None:
        self.starts = trees.starts
        self.parents = parents_or_none(trees)
        self.words, self.sizes = top_down(self.parents)
        self.outward = np.lexsort((distance, self.parents))

    def order(self, follows_head: Bools) -> Ints:
        return _place(self.starts, self.parents, self.words, self.sizes, self.outward, follows_head)


def lay_out(trees: TreeArrays, follows_head: Bools, distance: Floats | Ints) -> Ints:
    """Return the order that puts each word on the given side of its head, and siblings outward by `distance`."""
    return Layout(trees, distance).order(follows_head)


def projective_order(trees: TreeArrays) -> Ints:
    """Return the trees' own order, except that the words of crossing arcs are brought to their heads."""
    return lay_out(trees, trees.follows_head, own_distances(trees))


def own_distances(trees: TreeArrays) -> Ints:
    distances: Ints = np.abs(np.arange(len(trees.heads)) - trees.parents)
    return distances


def parents_or_none(trees: TreeArrays) -> Ints:
    return np.where(trees.heads > 0, trees.parents, -1)


@compiled
def top_down(parents: Ints) -> tuple[Ints, Ints]:
    """Return the words with each head before its dependents, and the size of each word's subtree.

    A root's parent is -1. The list is filled from its end: a word goes in once none of its dependents is waiting.
    """
    waiting = np.zeros(len(parents) + 1, np.int64)  # the last entry stands for the roots' parent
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


@compiled
def _place(starts: Ints, parents: Ints, words: Ints, sizes: Ints, outward: Ints, follows: Bools) -> Ints:
    # How many words a head's dependents take up on each side, and how many stand between each subtree and its head.
    taken = np.zeros((len(parents) + 1, 2), np.int32)
    gap = np.empty(len(parents), np.int32)
    for word in outward:
        gap[word] = taken[parents[word], int(follows[word])]
        taken[parents[word], int(follows[word])] += sizes[word]
    position = np.zeros(len(parents), np.int32)
    order = np.empty(len(parents), np.int64)
    for word in words:
        step = 1 + gap[word] if follows[word] else -gap[word] - sizes[word]
        first = starts[word] if parents[word] < 0 else position[parents[word]] + step
        position[word] = first + taken[word, 0]
        order[position[word]] = word
    return order
