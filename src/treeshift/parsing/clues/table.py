"""The clues to all words of a dataset, and the batches that are cut from them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from treeshift.parsing.clues.statistics import OWN_FEATURES
from treeshift.runtime.bounds import Count, Probability
from treeshift.treebank.arrays import Bools, Floats, Ints

_COLUMNS = ("ngrams", "statistics", "shown", "listed", "list_ranks")


class Clues(NamedTuple):
    """One batch. Tensors begin with `[batch, word]`."""

    vectors: tuple[Tensor, ...]
    """From each encoder."""
    weights: Tensor
    """`[batch, encoder]`. A row sums to 1, or to 0 for a sentence that no encoder reads."""
    ngrams: Tensor
    statistics: Tensor
    shown: Tensor
    """Whether the network may read the word's own tag."""
    listed: Tensor
    """`[batch, word, tag]`: whether the word list gives the word this tag."""

    def to(self, device: torch.device) -> "Clues":
        vectors = tuple(one.to(device) for one in self.vectors)
        return Clues(vectors, *(tensor.to(device) for tensor in self[1:]))


@dataclass(frozen=True, kw_only=True)
class Withholding:
    """The shares of training sentences that get each clue, so that a network learns to do with any that a user has."""

    tags: Probability = 0.2
    word_list: Probability = 0.3
    list_sizes: tuple[Count, ...] = (30, 100, 100, 300, 300, 1000)
    """A sentence that gets a word list draws one of these, and sees the tags of that many of the commonest words."""
    statistics: Probability = 0.9
    encoder: Probability = 0.6
    """For each encoder. At least one is always read."""
    letters: Probability = 0.3
    """Where there are encoders. A network that always has letters learns the pool's words by heart."""


@dataclass(frozen=True)
class ClueTable:
    """Arrays with a row for each word. Those of `vectors` may end early: the later words were never encoded."""

    vectors: tuple[NDArray[np.float16], ...]
    weights: tuple[float, ...]
    """Of each encoder."""
    ngrams: NDArray[np.int32]
    statistics: Floats
    shown: Bools
    listed: Bools
    list_ranks: Ints
    """The word's place in a list by frequency, from 0. All words of a user's own list have 0."""
    withholding: Withholding | None = None
    """If set, each batch hides clues at random, as for training."""

    @classmethod
    def concatenate(cls, tables: Sequence[Self]) -> Self:
        """Join tables that have the same encoders. Those with no vectors must come last."""
        by_encoder = zip(*(table.vectors for table in tables), strict=True)
        columns: dict[str, Any] = {
            name: np.concatenate([getattr(table, name) for table in tables]) for name in _COLUMNS
        }
        return replace(tables[0], vectors=tuple(map(np.concatenate, by_encoder)), **columns)

    def select(self, rows: Ints) -> Self:
        columns = {name: getattr(self, name)[rows] for name in _COLUMNS}
        return replace(self, vectors=tuple(one[rows] for one in self.vectors), **columns)

    def batch(self, rows: Ints) -> Clues:
        """Return the clues to the words `rows`, which is `[batch, word]`."""
        encoded_rows = len(self.vectors[0]) if self.vectors else 0
        is_encoded = torch.from_numpy(rows[:, :1] < encoded_rows)
        clues = Clues(
            tuple(torch.from_numpy(one.take(rows, 0, mode="clip")) for one in self.vectors),
            torch.tensor(self.weights) * is_encoded,
            torch.from_numpy(self.ngrams[rows]),
            torch.from_numpy(self.statistics[rows]),
            torch.from_numpy(self.shown[rows]),
            torch.from_numpy(self.listed[rows]),
        )
        if not self.withholding:
            return clues
        return _withheld(clues, torch.from_numpy(self.list_ranks[rows]), self.withholding)


def _withheld(clues: Clues, list_ranks: Tensor, shares: Withholding) -> Clues:
    """Hide clues from whole sentences at random."""
    sentences = len(list_ranks)

    def draw(share: float) -> Tensor:
        return torch.rand(sentences, 1) < share

    list_sizes = torch.tensor(shares.list_sizes)[torch.randint(len(shares.list_sizes), (sentences, 1))]
    statistics = clues.statistics.clone()
    statistics[..., OWN_FEATURES:] *= draw(shares.statistics)[..., None]
    weights = clues.weights
    if weights.numel():
        draws = torch.rand(weights.shape).where(weights > 0, 2)
        weights = weights * ((draws < shares.encoder) | (draws == draws.amin(1, keepdim=True)))
    return clues._replace(
        weights=weights / weights.sum(1, keepdim=True).clamp(min=1e-9),
        ngrams=clues.ngrams * draw(shares.letters if clues.vectors else 1)[..., None],
        statistics=statistics,
        shown=clues.shown & draw(shares.tags),
        listed=clues.listed & (draw(shares.word_list) & (list_ranks < list_sizes))[..., None],
    )
