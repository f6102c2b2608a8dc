"""Self-attention that knows how far apart two words are, but not which comes first (Ahmad et al. 2019)."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from treeshift.parsing import network
from treeshift.runtime.bounds import Count


@dataclass(frozen=True, kw_only=True)
class SelfAttentionConfig(network.EncoderConfig):
    layers: Count
    heads: Count
    head_size: Count
    feed_forward: Count
    max_distance: Count


class Encoder(network.Encoder):
    """Pre-norm layers, as wide as the input."""

    def __init__(self, input_size: int, config: SelfAttentionConfig) -> None:
        super().__init__(input_size)
        self.max_distance = config.max_distance
        self.layers = nn.ModuleList(_Layer(input_size, config) for _ in range(config.layers))
        self.norm = nn.LayerNorm(input_size)

    def forward(self, inputs: Tensor, mask: Tensor) -> Tensor:
        positions = torch.arange(mask.size(1), device=mask.device)
        distances = (positions[:, None] - positions).abs().clamp(max=self.max_distance)
        padding = inputs.new_zeros(mask.shape).masked_fill(~mask, -torch.inf)[:, None, None]
        states = inputs
        for layer in self.layers:
            states = layer(states, distances, padding)
        encoded: Tensor = self.norm(states)
        return encoded


class _Layer(nn.Module):
    def __init__(self, size: int, config: SelfAttentionConfig) -> None:
        super().__init__()
        self.heads = config.heads
        self.project = nn.Sequential(nn.LayerNorm(size), nn.Linear(size, 3 * config.heads * config.head_size))
        self.distance_keys = nn.Parameter(torch.randn(config.max_distance + 1, config.head_size))
        self.distance_values = nn.Parameter(torch.randn(config.max_distance + 1, config.head_size))
        self.merge = nn.Linear(config.heads * config.head_size, size)
        self.feed_forward = nn.Sequential(
            nn.LayerNorm(size),
            nn.Linear(size, config.feed_forward),
            nn.ReLU(),
            nn.Linear(config.feed_forward, size),
        )
        self.dropout = nn.Dropout(config.dropout)

    def forward(self, states: Tensor, distances: Tensor, padding: Tensor) -> Tensor:
        states = states + self.dropout(self.merge(self._attend(states, distances, padding)))
        updated: Tensor = states + self.dropout(self.feed_forward(states))
        return updated

    def _attend(self, states: Tensor, distances: Tensor, padding: Tensor) -> Tensor:
        """Shaw et al.'s (2018) terms are taken once a distance, so no pair of words needs a vector of its own."""
        # Each [batch, head, position, size].
        queries, keys, values = self.project(states).unflatten(-1, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
        queries = queries * queries.size(-1) ** -0.5
        distances = distances.expand(*queries.shape[:2], -1, -1)
        by_distance = queries @ self.distance_keys.T
        weights = (queries @ keys.mT + by_distance.gather(-1, distances) + padding).softmax(-1, dtype=torch.float32)
        weight_at_distance = weights.new_zeros(by_distance.shape).scatter_add(-1, distances, weights)
        attended: Tensor = (
            weights.to(values.dtype) @ values + weight_at_distance.to(values.dtype) @ self.distance_values
        )
        return attended.transpose(1, 2).flatten(2)
