"""Small modules that encoders and decoders share."""

from collections.abc import Callable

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
        dependent = self.as_dependent(encoded)[:, 1:].contiguous()  # else the weights are copied for each sentence
        return self._score(dependent, self.as_head(encoded).gather(1, heads[..., None].expand_as(dependent)))

    def scorer(self, encoded: Tensor) -> Callable[[Tensor, Tensor, Tensor], Tensor]:
        """Return a function that scores any arcs of the batch, as `inference.scores.Scores.relations` does."""
        as_dependent, as_head = self.as_dependent(encoded)[:, 1:], self.as_head(encoded)

        def score(sentences: Tensor, words: Tensor, heads: Tensor) -> Tensor:
            dependent, head = as_dependent[sentences, words], as_head[sentences, heads]
            return self._score(dependent, head) if dependent.shape == head.shape else self._compare(dependent, head)

        return score

    def _score(self, dependent: Tensor, head: Tensor) -> Tensor:
        pairs = self.bilinear(dependent).unflatten(-1, (-1, head.size(-1))) * head[..., None, :]
        scores: Tensor = pairs.sum(-1).float() + self.linear(dependent)
        return scores

    def _compare(self, dependent: Tensor, heads: Tensor) -> Tensor:
        """Score dependents `[word, 1, size]` with several heads each. In fp32, as bf16 is slow on each new shape."""
        bilinear, linear = (
            nn.functional.linear(dependent.float(), layer.weight.float(), layer.bias.float())
            for layer in (self.bilinear, self.linear)
        )
        return linear.baddbmm(heads.float(), bilinear.view(len(heads), -1, heads.size(-1)).mT)
