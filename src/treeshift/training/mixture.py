"""What a parser is trained on in each epoch: the same trees, or trees rewritten afresh."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from treeshift.parsing.dataset import Dataset
from treeshift.reordering.grammar.transforms import OrderTransform

Curriculum = Callable[[np.random.Generator], Sequence[Dataset]]
"""Draws one epoch's trees. It must pickle, to reach the other processes of a distributed run."""


@dataclass(frozen=True)
class Fixed:
    """The curriculum that gives the same trees every epoch."""

    corpora: Sequence[Dataset]

    def __call__(self, rng: np.random.Generator) -> Sequence[Dataset]:
        return self.corpora


@dataclass(frozen=True)
class Rewritten:
    """A draw of `size` source trees, or all of them, as `transform` would have them; and `others` as they are."""

    source: Dataset
    transform: OrderTransform
    size: int | None = None
    others: Sequence[Dataset] = ()

    def __call__(self, rng: np.random.Generator) -> Sequence[Dataset]:
        drawn = self.source.trees.select(rng.permutation(len(self.source))[: self.size])
        return [replace(self.source, trees=self.transform(drawn, rng)), *self.others]
