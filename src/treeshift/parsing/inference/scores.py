"""What decoding takes and gives."""

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple, Protocol

import torch
from torch import Tensor

from treeshift.treebank.arrays import Floats, Ints


class RelationScores(Protocol):
    """Scores the relations of arcs on request, since those of all arcs would not fit in memory."""

    def of_trees(self, heads: Tensor) -> Tensor:
        """Map each word's head, `[batch, word]`, to `[batch, word, relation]`."""

    def of_choices(self, sentences: Tensor, words: Tensor, heads: Tensor) -> Tensor:
        """Map some words, `[row]` and counted from 0, and heads `[row, choice]` to `[row, choice, relation]`."""


class RelationTable(NamedTuple):
    """Relation scores that are all written out."""

    table: Tensor  # [batch, word, 1 + head, relation]

    def of_trees(self, heads: Tensor) -> Tensor:
        return self.table.take_along_dim(heads[..., None, None], 2)[:, :, 0]

    def of_choices(self, sentences: Tensor, words: Tensor, heads: Tensor) -> Tensor:
        return self.table[sentences[:, None], words[:, None], heads]


class RelationSum(NamedTuple):
    """The weighted sum of an ensemble's relation scores."""

    parts: Sequence[tuple[float, RelationScores]]

    def of_trees(self, heads: Tensor) -> Tensor:
        return reduce(torch.add, (weight * part.of_trees(heads) for weight, part in self.parts))

    def of_choices(self, sentences: Tensor, words: Tensor, heads: Tensor) -> Tensor:
        return reduce(torch.add, (weight * part.of_choices(sentences, words, heads) for weight, part in self.parts))


class Scores(NamedTuple):
    """A model's scores for a batch of sentences. Higher is better, on the scale of log-probabilities."""

    mask: Tensor  # [batch, word], false on padding
    arcs: Tensor  # [batch, word, 1 + head], with -inf for padding heads and for the word itself
    relations: RelationScores
    tags: Tensor | None = None  # [batch, word, tag], or None if every tag is given
    heads: Tensor | None = None  # [batch, word]: the tree to start from, if the model has a search of its own


class Prediction(NamedTuple):
    """One entry a word, in the layout of the constraints, whose vocabulary the tags and relations index."""

    tags: Ints
    heads: Ints
    relations: Ints
    confidence: Floats | None = None  # the probability that the head and the relation are both right
    tag_probabilities: Floats | None = None  # [..., tag]: the tagger's own view, also where a tag is given


def scores_near(heads: Tensor, mask: Tensor) -> Tensor:
    """Return arc scores for trees that have none: their own arcs score best, and then shorter arcs before longer."""
    positions = torch.arange(mask.size(1) + 1, device=mask.device)
    distances = (positions[1:, None] - positions).abs()
    by_distance = (-1.0 - distances).masked_fill(distances == 0, -torch.inf)
    is_head = torch.nn.functional.pad(mask, (1, 0), value=True)
    return torch.where(is_head[:, None], by_distance, -torch.inf).scatter_(2, heads[..., None], 0.0)
