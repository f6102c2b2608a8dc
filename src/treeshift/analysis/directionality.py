"""On which side of their heads a relation's dependents stand (Equation 4, Figure 4)."""

from collections.abc import Mapping, Sequence

import numpy as np

from treeshift.treebank.arrays import ROOT_RELATION, TreeArrays, Vocabulary
from treeshift.treebank.sentence import Sentence


def directionality(trees: Sequence[Sentence] | TreeArrays) -> dict[str, float]:
    """Return the paper's α: for each relation that occurs, the share of its dependents that follow their head."""
    arrays = trees if isinstance(trees, TreeArrays) else TreeArrays.of_trees(trees, Vocabulary.of(trees))
    arcs = arrays.relations > ROOT_RELATION
    counts = np.bincount(arrays.relations[arcs])
    following = np.bincount(arrays.relations[arcs], arrays.follows_head[arcs])
    return {
        arrays.vocabulary.relations[index]: float(following[index] / counts[index]) for index in counts.nonzero()[0]
    }


def difference(source: Mapping[str, float], target: Mapping[str, float]) -> dict[str, float]:
    """Return the paper's δ: how far apart two directionalities are, for each relation that both have."""
    return {relation: abs(share - target[relation]) for relation, share in source.items() if relation in target}
