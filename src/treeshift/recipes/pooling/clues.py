"""Give the pool's trees the clues that a user's text would have."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple, Self

import numpy as np

from treeshift.parsing.clues.statistics import TextStatistics
from treeshift.parsing.clues.table import ClueTable, Withholding
from treeshift.parsing.dataset import Dataset, Forms
from treeshift.parsing.embedders import WordEmbedder
from treeshift.parsing.embedders.vector_files import cached_vectors
from treeshift.parsing.word_reader import WordReader, normalised
from treeshift.runtime.cache import Cache
from treeshift.text.word_list import WordList
from treeshift.treebank.arrays import Floats, Ints, TreeArrays, Vocabulary
from treeshift.treebank.sentence import Sentence

_LISTED_SHARE = 0.3  # of a word's uses, for a linguist to list a tag


class CluedTrees(NamedTuple):
    """Trees whose words are the rows of a table."""

    trees: TreeArrays
    table: ClueTable

    @classmethod
    def of_treebank(cls, sentences: Sequence[Sentence], vocabulary: Vocabulary) -> Self:
        """Return a treebank's clues but for vectors. Its word list has every word, ranked by frequency."""
        trees = TreeArrays.of_trees(sentences, vocabulary)
        statistics = TextStatistics.of([sentence.forms for sentence in sentences])
        table = WordReader((), statistics, WordList()).table(sentences, vocabulary.tags)
        _, types = np.unique([form.lower() for sentence in sentences for form in sentence.forms], return_inverse=True)
        uses = np.zeros((types.max() + 1, len(vocabulary.tags)))
        np.add.at(uses, (types, trees.tags), trees.tags >= 0)
        totals = uses.sum(1, keepdims=True)
        listed = (uses > 0) & (uses >= np.minimum(_LISTED_SHARE * totals, uses.max(1, keepdims=True)))
        ranks = np.argsort(np.argsort(-totals[:, 0], kind="stable"))
        return cls(trees, replace(table, listed=listed[types], list_ranks=ranks[types]))

    @property
    def words(self) -> int:
        return len(self.trees.tags)

    def select(self, sentences: Ints) -> Self:
        trees = self.trees.select(sentences)
        return type(self)(replace(trees, origins=np.arange(len(trees.tags))), self.table.select(trees.origins))

    def encoded(
        self,
        forms: Sequence[tuple[str, ...]],
        embedders: Sequence[WordEmbedder],
        weights: Sequence[float],
        cache: Cache,
    ) -> Self:
        """Return these trees with each encoder's vectors for `forms`, which are their words."""
        vectors = (cached_vectors(embedder, Forms(forms), cache) for embedder in embedders)
        centred = tuple(normalised(one, mean_of(one)) for one in vectors)
        return self._replace(table=replace(self.table, vectors=centred, weights=tuple(weights)))


def joined(parts: Sequence[CluedTrees], withholding: Withholding) -> list[Dataset]:
    """Return a dataset for each part. They share one table, so that a batch can mix them."""
    table = replace(ClueTable.concatenate([part.table for part in parts]), withholding=withholding)
    firsts = np.cumsum([0, *(len(part.table.shown) for part in parts)])
    return [
        Dataset(replace(part.trees, origins=part.trees.origins + first), clues=table)
        for part, first in zip(parts, firsts, strict=False)
    ]


def mean_of(vectors: Floats) -> Floats:
    mean: Floats = vectors.mean(0, dtype=np.float32)
    return mean
