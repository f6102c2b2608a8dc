"""A trees with its words' features, and the batches cut from it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from treeshift.treebank.arrays import Floats, Ints, TreeArrays
from treeshift.treebank.batching import padded_words
from treeshift.treebank.sentence import Sentence


class Batch(NamedTuple):
    """Tensors are `[batch, word]`, with no place for the root. `mask` is false on padding."""

    mask: Tensor
    tags: Tensor
    heads: Tensor
    relations: Tensor
    vectors: Tensor | None = None  # [batch, word, size]
    forms: list[list[str]] | None = None

    def to(self, device: torch.device) -> "Batch":
        return Batch._make(item.to(device) if isinstance(item, Tensor) else item for item in self)


@dataclass(frozen=True)
class Dataset:
    """`vectors` and `forms` stay in the order in which the words were read; `trees.origins` finds them.

    Vectors in a `.npy` file are read from disk a batch at a time.
    """

    trees: TreeArrays
    vectors: Floats | Path | None = None
    mean: Floats | None = None
    forms: NDArray[np.object_] | None = field(default=None, repr=False)

    def __len__(self) -> int:
        return len(self.trees)

    def tags_only(self) -> Self:
        return type(self)(self.trees)

    def batch(self, sentences: Ints) -> Batch:
        words, mask = padded_words(self.trees, sentences)
        origins = self.trees.origins[words]
        columns = (mask, self.trees.tags[words], self.trees.heads[words], self.trees.relations[words])
        mask_, tags, heads, relations = map(torch.from_numpy, columns)
        forms = None if self.forms is None else [list(self.forms[o[m]]) for o, m in zip(origins, mask, strict=True)]
        return Batch(mask_, tags, heads, relations, self.vectors_at(origins), forms)

    def vectors_at(self, origins: Ints) -> Tensor | None:
        if self.vectors is None:
            return None
        table = np.load(self.vectors, mmap_mode="r") if isinstance(self.vectors, Path) else self.vectors
        vectors = torch.from_numpy(np.asarray(table[origins])).float()
        return vectors if self.mean is None else vectors.sub_(torch.tensor(self.mean))


def forms_of(sentences: Sequence[Sentence]) -> NDArray[np.object_]:
    return np.array([form for sentence in sentences for form in sentence.forms], dtype=object)
