"""Find the pool's treebanks that are most like the target."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from treeshift.parsing.parser import Parser
from treeshift.recipes.pooling.base import Base
from treeshift.runtime.bounds import Natural, Positive
from treeshift.runtime.cache import Cache
from treeshift.treebank.arrays import Floats, TreeArrays
from treeshift.treebank.sentence import Sentence


@dataclass(frozen=True, kw_only=True)
class NeighboursConfig:
    count: Natural = 3
    """How many are found, besides those that the user names."""
    named_weight: Positive = 3.0
    """How much more a named language weighs than one that is found."""


class Neighbour(NamedTuple):
    name: str
    trees: Sequence[Sentence]
    weight: float


def nearest_treebanks(
    base: Base, parser: Parser, text: Sequence[Sentence], named: Collection[str], config: NeighboursConfig, cache: Cache
) -> list[Neighbour]:
    """Return the treebanks of the `named` languages, and those whose arcs are most like the parser's on the text."""
    parses = _arc_profile(parser.predict(parser.dataset(text, cache)).trees)
    likeness = [parses @ _arc_profile(TreeArrays.of_trees(trees, parser.vocabulary)) for trees in base.treebanks]
    by_likeness = [number for number in np.argsort(likeness)[::-1].tolist() if base.weights[number]]
    is_named = [credit.language in named for credit in base.credits]
    weights = {number: config.named_weight for number in by_likeness if is_named[number]}
    weights |= dict.fromkeys([number for number in by_likeness if not is_named[number]][: config.count], 1.0)
    return [
        Neighbour(base.credits[number].treebank, base.treebanks[number], weight / sum(weights.values()))
        for number, weight in weights.items()
    ]


def _arc_profile(trees: TreeArrays) -> Floats:
    """Return the square root of each kind of arc's share. The dot product of two is their Bhattacharyya coefficient.

    A kind is the tag of the dependent, the tag of the head, and the side that the dependent is on.
    """
    tags = len(trees.vocabulary.tags)
    kinds = (trees.tags * tags + trees.tags[trees.parents]) * 2 + trees.follows_head
    profile: Floats = np.sqrt(np.bincount(kinds, minlength=2 * tags**2) / len(kinds))
    return profile
