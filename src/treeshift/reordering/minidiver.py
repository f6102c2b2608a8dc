"""MiniDiver (Wang and Eisner 2018): learn to permute the source so that its tag bigrams become the target's."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from treeshift.reordering.linearisation import lay_out, own_distances
from treeshift.reordering.permutations import OrderModel, all_places, features, item_counts, kinds_of, nodes_of
from treeshift.runtime.bounds import Count, Natural, Positive, Probability
from treeshift.runtime.errors import InputError
from treeshift.treebank.arrays import Ints, TreeArrays


@dataclass(frozen=True, kw_only=True)
class MiniDiverTraining:
    """Adam's steps and rate, first toward the source's own order and then toward the target's bigrams.

    `alpha` is the weight of the divergence from the reordered source to the target; the reverse has the rest.
    """

    source_steps: Natural = 100
    source_rate: Positive = 0.01
    steps: Natural = 100
    rate: Positive = 0.01
    batch_trees: Count = 500
    alpha: Probability = 0.2
    max_items: Count = 5  # at any head of a tree that is trained on
    max_words: Count = 200  # the gradient's memory grows with the deepest tree of a batch
    smoothing: Positive = 0.1
    own_share: Probability = 0.2  # of the mixture that the target is compared with, so that rare bigrams do not rule


def fit(source: TreeArrays, target: TreeArrays, config: MiniDiverTraining, rng: np.random.Generator) -> OrderModel:
    """Return a model of orders under which the source has the target's tag bigrams. Only its tags are read."""
    items = np.maximum.reduceat(item_counts(source) * (kinds_of(source) >= 0), source.offsets[:-1])
    pool = np.flatnonzero((items <= config.max_items) & (source.lengths <= config.max_words))
    if not (items[pool] > 1).any():
        raise InputError(
            "MiniDiver has no tree to learn from. It needs some in which a VERB, NOUN, PROPN or PRON has a dependent, "
            f"and none has more than {config.max_items - 1}"
        )
    model = OrderModel(source)

    def minimise(loss_of: Callable[[TreeArrays], Tensor], steps: int, rate: float) -> None:
        optimizer = torch.optim.Adam(model.parameters(), rate, fused=True)
        for _ in range(steps):
            loss = loss_of(source.select(rng.choice(pool, min(len(pool), config.batch_trees), replace=False)))
            if loss.requires_grad:  # else nothing in this batch can move
                optimizer.zero_grad()
                loss.backward()
                optimizer.step()

    counts = bigram_counts(target)
    minimise(lambda batch: -log_likelihood(model, batch), config.source_steps, config.source_rate)
    minimise(lambda batch: divergence(expected_counts(model, batch), counts, config), config.steps, config.rate)
    return model


@torch.no_grad()
def sample(model: OrderModel, trees: TreeArrays, rng: np.random.Generator) -> Ints:
    """Draw an order for each tree."""
    follows, distances = trees.follows_head.copy(), own_distances(trees)
    for nodes, moves in nodes_of(trees):
        if moves:
            cumulative = model(trees, nodes).exp().cumsum(1).numpy()
            chosen = (cumulative < rng.random((len(cumulative), 1)) * cumulative[:, -1:]).sum(1)
            places = all_places(nodes.size)[chosen]
            from_head = places[:, 1:] - places[:, :1]
            follows[nodes.words[:, 1:]], distances[nodes.words[:, 1:]] = from_head > 0, np.abs(from_head)
    return lay_out(trees, follows, distances)


def log_likelihood(model: OrderModel, trees: TreeArrays) -> Tensor:
    """Return the log-likelihood of the trees' own order."""
    total = torch.zeros(())
    for nodes, moves in nodes_of(trees):
        if moves:
            own = (nodes.own_places[:, None] == all_places(nodes.size)).all(-1)
            total = total + model(trees, nodes)[torch.from_numpy(own)].sum()
    return total


def bigram_counts(trees: TreeArrays) -> Tensor:
    """Return counts `[tag, next tag]`, with a last tag for the edges of a sentence."""
    edge = len(trees.vocabulary.tags)
    tags = np.insert(trees.tags, trees.offsets, edge)
    counts = np.bincount(tags[:-1] * (edge + 1) + tags[1:], minlength=(edge + 1) ** 2)
    return torch.from_numpy(counts).float().view(edge + 1, edge + 1)


def expected_counts(model: OrderModel, trees: TreeArrays) -> Tensor:
    """Return the exact mean of `bigram_counts` over the model's orders."""
    words, edge = len(trees.tags), len(trees.vocabulary.tags)
    before, after, probabilities = _links(model, trees)
    # Row w is the subtree of word w, and row words + w that word alone. Links with a subtree's own edges are below 0.
    alone = torch.eye(edge + 1)[torch.from_numpy(trees.tags)]
    height = _height(trees)

    def outermost(edges: Tensor, items: Tensor) -> Tensor:
        """Return `[2 * word, tag]`: the distribution of the tag at one end. Each pass settles one more level."""
        chosen = edges < 0
        subtrees, items, weights = ~edges[chosen], items[chosen], probabilities[chosen, None]
        tags = torch.cat([alone, alone])
        for _ in range(height):
            tags = torch.cat(
                [torch.zeros_like(alone).index_add(0, subtrees, weights * tags.index_select(0, items)), alone]
            )
        return tags

    first, last = outermost(before, after), outermost(after, before)
    inner = (before >= 0) & (after >= 0)
    counts = (last.index_select(0, before[inner]) * probabilities[inner, None]).T @ first.index_select(0, after[inner])
    roots, edges = torch.from_numpy(trees.heads == 0), torch.eye(edge + 1)[edge]
    return counts + edges.outer(first[:words][roots].sum(0)) + last[:words][roots].sum(0).outer(edges)


def divergence(expected: Tensor, counts: Tensor, config: MiniDiverTraining) -> Tensor:
    """Return the two-way divergence between the bigram models of the source's `expected` and the target's `counts`."""
    ours, theirs = (torch.nn.functional.normalize(table + config.smoothing, p=1, dim=1) for table in (expected, counts))
    mixture = config.own_share * ours + (1 - config.own_share) * theirs
    from_target = expected.sum().detach() / counts.sum() * (counts * (theirs / mixture).log()).sum()
    return (1 - config.alpha) * from_target + config.alpha * (expected * (ours / theirs).log()).sum()


def _links(model: OrderModel, trees: TreeArrays) -> tuple[Tensor, Tensor, Tensor]:
    """Return the pairs of items that may stand side by side, and the probability that they do.

    `~w` stands for an edge of the subtree of word w.
    """
    before, after, probabilities = [], [], []
    for nodes, moves in nodes_of(trees):
        heads = nodes.words[:, :1]
        items = np.column_stack([len(trees.tags) + heads, nodes.words[:, 1:], ~heads])
        if moves:
            a, b = (~np.eye(nodes.size + 1, dtype=bool)).nonzero()
            before.append(items[:, a])
            after.append(items[:, b])
            probabilities.append(model(trees, nodes).exp() @ features(nodes.size)[:, a, b, -1])
        else:
            row = np.column_stack([~heads, np.take_along_axis(items, nodes.words.argsort(1), 1), ~heads])
            before.append(row[:, :-1])
            after.append(row[:, 1:])
            probabilities.append(torch.ones(len(row), nodes.size + 1))
    left, right = (torch.from_numpy(np.concatenate(side, axis=None)) for side in (before, after))
    return left, right, torch.cat([group.flatten() for group in probabilities])


def _height(trees: TreeArrays) -> int:
    """Return the most arcs between a root and a word."""
    height, words = 0, np.flatnonzero(trees.heads > 0)
    while len(words):
        words = trees.parents[words]
        height, words = height + 1, words[trees.heads[words] > 0]
    return height
