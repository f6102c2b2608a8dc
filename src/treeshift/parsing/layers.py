"""Small modules that encoders and decoders share."""

from typing import NamedTuple

import torch
from torch import Tensor, nn


class SharedDropout(nn.Module):
    """Drops the same features at every position of a sentence (Gal and Ghahramani 2016)."""

    def __init__(self, rate: float, position_axis: int = 1) -> None:
        super().__init__()
        self.rate = rate
        self.position_axis = position_axis

    def forward(self, states: Tensor) -> Tensor:
        if not self.training or not self.rate:
            return states
        return states * nn.functional.dropout(torch.ones_like(states.narrow(self.position_axis, 0, 1)), self.rate)


def projection(input_size: int, size: int, dropout: float) -> nn.Module:
    return nn.Sequential(nn.Linear(input_size, size), nn.ELU(), SharedDropout(dropout))


class Labeler(nn.Module):
    """Biaffine scores of each relation, for the chosen arcs only."""

    def __init__(self, input_size: int, size: int, relations: int, dropout: float) -> None:
        super().__init__()
        self.as_dependent = projection(input_size, size, dropout)
        self.as_head = projection(input_size, size, dropout)
        self.bilinear = nn.Linear(size, relations * size)
        self.linear = nn.Linear(size, relations)
        nn.init.zeros_(self.bilinear.weight)

    def forward(self, encoded: Tensor, heads: Tensor) -> Tensor:
        """Map `[batch, 1 + word, size]` and `[batch, word]` to scores `[batch, word, relation]`."""
        return self.prepare(encoded).of_trees(heads)

    def prepare(self, encoded: Tensor) -> "LabelScores":
        """Do all of the work that does not depend on which arcs are scored."""
        dependent = self.as_dependent(encoded)[:, 1:].contiguous()  # else the weights are copied for each sentence
        heads = self.as_head(encoded)
        return LabelScores(self.bilinear(dependent).unflatten(-1, (-1, heads.size(-1))), self.linear(dependent), heads)


class LabelScores(NamedTuple):
    """For each word, an affine map from the vector of its head to the scores of its relations."""

    weights: Tensor  # [batch, word, relation, size]
    biases: Tensor  # [batch, word, relation]
    head_vectors: Tensor  # [batch, 1 + word, size]

    def of_trees(self, heads: Tensor) -> Tensor:
        vectors = self.head_vectors.gather(1, heads[..., None].expand(-1, -1, self.head_vectors.size(-1)))
        return (self.weights * vectors[..., None, :]).sum(-1).float() + self.biases

    def of_choices(self, sentences: Tensor, words: Tensor, heads: Tensor) -> Tensor:
        # In fp32, because bf16 kernels are compiled anew for each shape.
        rows = sentences * self.weights.size(1) + words
        weights, biases = (table.flatten(0, 1).index_select(0, rows).float() for table in (self.weights, self.biases))
        return biases[:, None].baddbmm(self.head_vectors[sentences[:, None], heads].float(), weights.mT)
