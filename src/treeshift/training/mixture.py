"""What a parser is trained on in each epoch: the same trees, or trees rewritten afresh."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from treeshift.parsing.dataset import Corpus
from treeshift.reordering.grammar.transforms import Language

Curriculum = Callable[[np.random.Generator], Sequence[Corpus]]
"""Draws one epoch's trees. It must pickle, to reach the other processes of a distributed run."""


@dataclass(frozen=True)
class Fixed:
    """The curriculum that gives the same trees every epoch."""

    corpora: Sequence[Corpus]

    def __call__(self, rng: np.random.Generator) -> Sequence[Corpus]:
        return self.corpora


@dataclass(frozen=True)
class Rewritten:
    """A draw of `trees` source trees, or all of them, as `language` would have them; and `others` as they are."""

    source: Corpus
    language: Language
    trees: int | None = None
    others: Sequence[Corpus] = ()

    def __call__(self, rng: np.random.Generator) -> Sequence[Corpus]:
        drawn = self.source.forest.select(rng.permutation(len(self.source))[: self.trees])
        return [replace(self.source, forest=self.language(drawn, rng)), *self.others]
