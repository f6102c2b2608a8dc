"""Training trees that are rewritten afresh each epoch."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from treeshift.parsing.corpus import Corpus
from treeshift.reordering.grammar.languages import Language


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
