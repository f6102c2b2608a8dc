"""Which of two dependents on the same side stands nearer their head."""

import numpy as np

from treeshift.reordering.grammar.classes import class_names, has_relation, word_classes
from treeshift.reordering.linearisation import own_distances, parents_or_none
from treeshift.runtime.compiling import compiled
from treeshift.treebank.arrays import Bools, Floats, Ints, TreeArrays


def farther_counts(trees: TreeArrays) -> Floats:
    """Return `[side, a, b]`: how often class a stands farther from the head than its sibling of class b."""
    size = len(class_names(trees.vocabulary))
    counts = np.zeros((2, size, size))
    _count(counts, *_groups(trees, trees.follows_head), word_classes(trees), trees.follows_head)
    return counts


def mirrored_counts(trees: TreeArrays) -> Floats:
    """Return `farther_counts` pooled over both sides: what stands close to a head tends to do so on either."""
    return np.stack([farther_counts(trees).sum(0)] * 2)


def distances(
    trees: TreeArrays,
    follows_head: Bools,
    counts: Floats,
    anchored: Bools,
    rng: np.random.Generator,
    strictness: Floats | float = 1.0,
) -> Floats:
    """Return keys for `Layout`: each word's log-odds of standing beyond its siblings × `strictness`, plus noise.

    Anchored siblings keep their order among themselves, and punctuation at the edge of a phrase stays there.
    """
    log_odds = np.log((counts + 0.5) / (counts.swapaxes(1, 2) + 0.5))
    keys = rng.gumbel(size=len(anchored))
    weights = np.full(len(keys), strictness)
    _add_odds(keys, *_groups(trees, follows_head), word_classes(trees), follows_head, log_odds, weights, anchored)
    words, bounds = _groups(trees, trees.follows_head)
    outermost = words[bounds[1:] - 1]
    keys[outermost[has_relation(trees, "punct")[outermost]]] = np.inf
    return keys


def _groups(trees: TreeArrays, follows_head: Bools) -> tuple[Ints, Ints]:
    """Return all words but the roots, grouped by head and side with the nearest first, and the groups' bounds."""
    group = 2 * parents_or_none(trees) + follows_head
    words = np.argsort(group * (trees.lengths.max() + 1) + own_distances(trees), kind="stable")[len(trees) :]
    return words, np.flatnonzero(np.diff(group[words], prepend=-1, append=-2))


@compiled
def _count(counts: Floats, words: Ints, bounds: Ints, classes: Ints, follows: Bools) -> None:
    for group in range(len(bounds) - 1):
        siblings = words[bounds[group] : bounds[group + 1]]
        for place, word in enumerate(siblings):
            for nearer in siblings[:place]:
                counts[int(follows[word]), classes[word], classes[nearer]] += 1


@compiled
def _add_odds(
    keys: Floats,
    words: Ints,
    bounds: Ints,
    classes: Ints,
    follows: Bools,
    log_odds: Floats,
    weights: Floats,
    anchored: Bools,
) -> None:
    """Add each word's log-odds to its key, then swap keys until anchored siblings are back in their own order."""
    for group in range(len(bounds) - 1):
        siblings = words[bounds[group] : bounds[group + 1]]
        for place, word in enumerate(siblings):
            for other in siblings:
                keys[word] += weights[word] * log_odds[int(follows[word]), classes[word], classes[other]]
            for nearer in siblings[:place]:
                if anchored[word] and anchored[nearer] and keys[nearer] > keys[word]:
                    keys[nearer], keys[word] = keys[word], keys[nearer]
