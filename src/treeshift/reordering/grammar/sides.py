"""Choose each word's side, moving no more words than the probabilities require."""

import numpy as np

from treeshift.reordering.grammar.classes import UNMOVED, has_relation
from treeshift.treebank.arrays import Floats, Ints, TreeArrays


def side_thresholds(trees: TreeArrays, groups: Ints, rng: np.random.Generator) -> Floats:
    """Return a random threshold for each word. The word follows its head if its class's probability exceeds it.

    Within a group the thresholds are uniform, and lowest for the words that follow now, so the trees' own probabilities
    give back its own sides. A threshold outside [0, 1] pins a word.
    """
    share_following = np.bincount(groups, trees.follows_head) / np.bincount(groups).clip(1)
    own = share_following[groups]
    uniform = rng.random(len(groups))
    thresholds = np.where(trees.follows_head, uniform * own, own + uniform * (1 - own))
    return np.where(has_relation(trees, *UNMOVED), np.where(trees.follows_head, -1, 2), thresholds)
