"""What a parser is trained on: weighted datasets, which may be reordered afresh in each epoch."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from treeshift.parsing.dataset import Dataset
from treeshift.treebank.arrays import TreeArrays, Vocabulary
from treeshift.treebank.pool import Credit

Transform = Callable[[TreeArrays, np.random.Generator], TreeArrays]
"""Rewrites trees. To be cached and sent to other processes, it must be a dataclass or a module's own function."""


@dataclass(frozen=True)
class Part:
    """A dataset, how many times an epoch reads it, and how its trees are rewritten each time."""

    dataset: Dataset
    weight: float = 1.0
    transform: Transform | None = None
    credit: Credit | None = field(default=None, compare=False)
    """Which treebank it is."""

    def sample(self, rng: np.random.Generator) -> list[Dataset]:
        """Return a copy for each whole unit of the weight, and a random share of the trees for the rest."""
        size = len(self.dataset)
        copies, rest = divmod(max(round(self.weight * size), self.weight > 0), size)
        return [self._draw(count, rng) for count in [size] * copies + [rest] if count]

    def _draw(self, count: int, rng: np.random.Generator) -> Dataset:
        if count == len(self.dataset) and not self.transform:
            return self.dataset
        trees = self.dataset.trees.select(rng.permutation(len(self.dataset))[:count])
        return replace(self.dataset, trees=self.transform(trees, rng) if self.transform else trees)


@dataclass(frozen=True)
class Mixture:
    """Training data. `dev` holds the trees that choose the best epoch; without any, the last epoch is kept."""

    parts: tuple[Part, ...] = ()
    dev: tuple[Part, ...] = ()

    @classmethod
    def of(cls, train: Dataset, dev: Dataset | None = None, weight: float = 1.0, credit: Credit | None = None) -> Self:
        return cls((Part(train, weight, credit=credit),), (Part(dev),) if dev else ())

    @property
    def vocabulary(self) -> Vocabulary:
        return self.parts[0].dataset.trees.vocabulary

    @property
    def trees(self) -> TreeArrays:
        """All training trees end to end, each once and before any transform."""
        return TreeArrays.concatenate([part.dataset.trees for part in self.parts])

    def sample(self, rng: np.random.Generator) -> list[Dataset]:
        """Draw one epoch."""
        return [dataset for part in self.parts for dataset in part.sample(rng)]

    def sample_dev(self, rng: np.random.Generator) -> list[Dataset]:
        return [dataset for part in self.dev for dataset in part.sample(rng)]

    def reorder(self, transform: Transform) -> Self:
        """Apply `transform` afresh in each epoch, and once to the dev trees."""
        return self._map_parts(lambda part: replace(part, transform=transform))

    def map(self, function: Callable[[Dataset], Dataset]) -> Self:
        """Apply `function` now to every dataset, those of dev too."""
        return self._map_parts(lambda part: replace(part, dataset=function(part.dataset)))

    def map_trees(self, function: Callable[[TreeArrays], TreeArrays]) -> Self:
        return self.map(lambda dataset: replace(dataset, trees=function(dataset.trees)))

    def with_training_means(self) -> Self:
        """Centre the vectors of each dev set on the mean of the training set that stands in the same place."""
        pairs = zip(self.dev, self.parts, strict=False)
        return replace(
            self, dev=tuple(replace(dev, dataset=dev.dataset.centred_on(part.dataset.mean)) for dev, part in pairs)
        )

    def take(self, count: int) -> Self:
        """Sample at most `count` trees in each epoch, from the parts in proportion. The result has no dev trees."""
        share = min(1.0, count / sum(part.weight * len(part.dataset) for part in self.parts))
        return type(self)(tuple(replace(part, weight=share * part.weight) for part in self.parts))

    def __add__(self, other: Self) -> Self:
        return type(self)(self.parts + other.parts, self.dev + other.dev)

    def _map_parts(self, function: Callable[[Part], Part]) -> Self:
        return type(self)(tuple(map(function, self.parts)), tuple(map(function, self.dev)))
