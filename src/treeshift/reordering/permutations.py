"""A log-linear distribution over the orders of a head and its dependents' subtrees (Wang and Eisner 2018)."""

import functools
import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from treeshift.treebank.arrays import Ints, TreeArrays, offsets_of

MAX_ITEMS = 7
_KINDS = {"VERB": 0, "NOUN": 1, "PROPN": 1, "PRON": 1}  # each kind of head has weights of its own
_FEATURES = 4
_MAX_SCORES = 1 << 22


class Nodes(NamedTuple):
    """Heads with the same number of items. Item 0 is the head, and its dependents follow from left to right."""

    words: Ints  # [node, item]

    @property
    def size(self) -> int:
        return int(self.words.shape[1])

    @property
    def own_places(self) -> Ints:
        """`[node, item]`: where each item stands in the trees."""
        return self.words.argsort(1).argsort(1)


def item_counts(trees: TreeArrays) -> Ints:
    return 1 + np.bincount(trees.parents[trees.heads > 0], minlength=len(trees.heads))


def kinds_of(trees: TreeArrays) -> Ints:
    """Return, for each word, which weights order its items, or -1 if they keep their order."""
    return np.array([_KINDS.get(tag, -1) for tag in trees.vocabulary.tags])[trees.tags]


def nodes_of(trees: TreeArrays) -> Iterator[tuple[Nodes, bool]]:
    """Yield every word as a head, in groups small enough to score, and whether the group's items may move."""
    sizes = item_counts(trees)
    dependents = np.flatnonzero(trees.heads > 0)
    dependents = dependents[np.argsort(trees.parents[dependents], kind="stable")]
    firsts = offsets_of(sizes - 1)
    may_move = (kinds_of(trees) >= 0) & (sizes > 1) & (sizes <= MAX_ITEMS)
    groups = 2 * sizes + may_move
    for group in np.unique(groups).tolist():
        size, moves = divmod(group, 2)
        heads = np.flatnonzero(groups == group)
        words = np.column_stack([heads, dependents[firsts[heads, None] + np.arange(size - 1)]])
        step = _MAX_SCORES // max(features(size).shape[0], features(size)[0].numel()) if moves else len(words)
        for start in range(0, len(words), step):
            yield Nodes(words[start : start + step]), bool(moves)


@functools.cache
def all_places(size: int) -> Ints:
    """Return `[order, item]`: where each item stands, in every order."""
    return np.array(list(itertools.permutations(range(size))))


@functools.cache
def features(size: int) -> Tensor:
    """Return `[order, a, b, feature]`: whether an order has each feature of items a and b.

    The features are: a precedes b; they are on opposite sides of the head; both are on its right; a is just before b.
    One more item, the last, stands for both edges of the phrase.
    """
    padded = np.pad(all_places(size), ((0, 0), (0, 1)), constant_values=size)
    a, b, head = padded[:, :, None], padded[:, None, :], padded[:, :1, None]
    precedes = (a < b) & (b < size) & (a != head)  # where b is the head, this says that a is left of it
    adjacent = (a + 1) % (size + 1) == b
    table = np.stack([precedes, precedes & (a < head) & (head < b), precedes & (head < a), adjacent], -1)
    return torch.from_numpy(table).float()


class OrderModel(nn.Module):
    """Each feature has a weight for the two items' tags, one for their relations, and one for both together."""

    def __init__(self, source: TreeArrays) -> None:
        super().__init__()
        tags, relations = len(source.vocabulary.tags), len(source.vocabulary.relations)
        # An item's type in each view, by tag and relation. Two further relations mark the head and the edges.
        self.head, self.edge = relations, relations + 1
        seen = np.zeros((tags, relations + 2), bool)
        seen[source.tags, source.relations] = seen[:, self.head] = seen[0, self.edge] = True
        by_tag, by_relation = np.indices(seen.shape)
        by_tag[:, self.head], by_tag[:, self.edge] = tags, tags + 1
        self.types = np.stack([by_tag, by_relation, seen.cumsum().reshape(seen.shape) * seen])
        self.weights = nn.ParameterList(torch.zeros(2, count, count, _FEATURES) for count in self.types.max((1, 2)) + 1)

    def pair_weights(self, trees: TreeArrays, nodes: Nodes) -> Tensor:
        """Return weights `[node, a, b, feature]`, to match `features`."""
        tags = np.pad(trees.tags[nodes.words], ((0, 0), (0, 1)))
        relations = np.pad(trees.relations[nodes.words], ((0, 0), (0, 1)), constant_values=self.edge)
        relations[:, 0] = self.head
        kinds = kinds_of(trees)[nodes.words[:, :1, None]]
        views = []
        for weights, types in zip(self.weights, self.types[:, tags, relations], strict=True):
            rows = np.ravel_multi_index((kinds, types[:, :, None], types[:, None, :]), weights.shape[:3])
            views.append(weights.flatten(0, 2).index_select(0, torch.from_numpy(rows).flatten()))
        return torch.stack(views).sum(0).view(len(tags), nodes.size + 1, nodes.size + 1, _FEATURES)

    def forward(self, trees: TreeArrays, nodes: Nodes) -> Tensor:
        """Return `[node, order]`: the log-probability of each of `all_places`."""
        return (self.pair_weights(trees, nodes).flatten(1) @ features(nodes.size).flatten(1).T).log_softmax(1)
