"""Trees with their words' features, and the batches cut from them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from treeshift.parsing.clues.table import Clues, ClueTable
from treeshift.treebank.arrays import Floats, Ints, TreeArrays, Vocabulary
from treeshift.treebank.batching import padded_words
from treeshift.treebank.sentence import BLANK, Sentence


class Batch(NamedTuple):
    """Tensors are `[batch, word]`, with no place for the root. `mask` is false on padding."""

    mask: Tensor
    tags: Tensor
    heads: Tensor
    relations: Tensor
    vectors: Tensor | None = None  # [batch, word, size]
    forms: list[list[str]] | None = None
    clues: Clues | None = None

    def to(self, device: torch.device) -> "Batch":
        return Batch._make(item.to(device) if isinstance(item, Tensor | Clues) else item for item in self)


@dataclass(frozen=True)
class Forms:
    """The words of each sentence, in the order in which they were read."""

    sentences: Sequence[tuple[str, ...]]

    @cached_property
    def words(self) -> NDArray[np.object_]:
        """All words end to end."""
        return np.array([form for sentence in self.sentences for form in sentence], dtype=object)


def forms_of(sentences: Sequence[Sentence]) -> Forms:
    return Forms([sentence.forms for sentence in sentences])


@dataclass(frozen=True)
class Dataset:
    """`vectors`, `forms` and `clues` stay in the order in which the words were read; `trees.origins` finds them.

    Vectors in a `.npy` file are read from disk a batch at a time. `mean` is subtracted from each.
    """

    trees: TreeArrays
    vectors: Floats | Path | None = None
    mean: Floats | None = None
    forms: Forms | None = field(default=None, repr=False)
    clues: ClueTable | None = field(default=None, repr=False)

    @classmethod
    def of_trees(cls, sentences: Sequence[Sentence], vocabulary: Vocabulary | None = None) -> Self:
        """Take the words, tags and trees. By default the vocabulary is the sentences' own."""
        return cls(TreeArrays.of_trees(sentences, vocabulary or Vocabulary.of(sentences)), forms=forms_of(sentences))

    @classmethod
    def of_text(cls, sentences: Sequence[Sentence], vocabulary: Vocabulary, *, tagged: bool = True) -> Self:
        """Take the words, and the tags if `tagged`."""
        return cls(TreeArrays.of_text(sentences, vocabulary, tagged=tagged), forms=forms_of(sentences))

    def __len__(self) -> int:
        return len(self.trees)

    def sentences(self) -> list[Sentence]:
        """Return the words, tags and trees."""
        assert self.forms is not None
        trees, vocabulary = self.trees, self.trees.vocabulary
        columns = (
            self.forms.words[trees.origins],
            np.array([*vocabulary.tags, BLANK], object)[trees.tags],
            trees.heads,
            np.array([*vocabulary.relations, "dep"], object)[trees.relations],
        )
        by_sentence = zip(*(np.split(column, trees.offsets[1:-1]) for column in columns), strict=True)
        return [
            Sentence.of(forms.tolist(), tags.tolist()).with_tree(heads.tolist(), relations.tolist())
            for forms, tags, heads, relations in by_sentence
        ]

    def tags_only(self) -> Self:
        return type(self)(self.trees)

    def centred_on(self, mean: Floats | None) -> Self:
        return replace(self, mean=mean)

    def batch(self, sentences: Ints) -> Batch:
        words, mask = padded_words(self.trees, sentences)
        origins = self.trees.origins[words]
        forms = None
        if self.forms is not None:
            forms = [list(self.forms.words[row[real]]) for row, real in zip(origins, mask, strict=True)]
        return Batch(
            mask=torch.from_numpy(mask),
            tags=torch.from_numpy(self.trees.tags[words]),
            heads=torch.from_numpy(self.trees.heads[words]),
            relations=torch.from_numpy(self.trees.relations[words]),
            vectors=self.vectors_at(origins),
            forms=forms,
            clues=self.clues.batch(origins) if self.clues else None,
        )

    def vectors_at(self, origins: Ints) -> Tensor | None:
        if self.vectors is None:
            return None
        table = np.load(self.vectors, mmap_mode="r") if isinstance(self.vectors, Path) else self.vectors
        vectors = torch.from_numpy(np.asarray(table[origins])).float()
        return vectors if self.mean is None else vectors.sub_(torch.tensor(self.mean))


def merged(datasets: Sequence[Dataset]) -> list[Dataset]:
    """Join the datasets that share a table of clues, so that a batch can hold sentences of them all."""
    groups: dict[int, list[TreeArrays]] = {}
    tables = {id(dataset.clues): dataset.clues for dataset in datasets}
    for dataset in datasets:
        if dataset.clues:
            groups.setdefault(id(dataset.clues), []).append(dataset.trees)
    joined = [
        Dataset(
            replace(TreeArrays.concatenate(trees), origins=np.concatenate([one.origins for one in trees])),
            clues=tables[table],
        )
        for table, trees in groups.items()
    ]
    return [dataset for dataset in datasets if not dataset.clues] + joined
