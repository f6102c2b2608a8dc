"""What decoding takes and gives."""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor

from treeshift.treebank.arrays import Floats, Ints


class Scores(NamedTuple):
    """A model's scores for a batch of sentences. Higher is better, on the scale of log-probabilities.

    `relations(sentences, words, heads)` takes indices that broadcast, and gives `[..., relation]` for those arcs.
    Words count from 0 and heads from 1. It is a function because the scores of all arcs would not fit in memory.
    """

    mask: Tensor  # [batch, word], false on padding
    arcs: Tensor  # [batch, word, 1 + head], with -inf for padding heads and for the word itself
    relations: Callable[[Tensor, Tensor, Tensor], Tensor]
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
