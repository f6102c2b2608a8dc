"""Stacked bidirectional LSTMs."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn

from treeshift.parsing import network
from treeshift.parsing.layers import SharedDropout
from treeshift.runtime.bounds import Count
from treeshift.runtime.lstm import LSTM


@dataclass(frozen=True, kw_only=True)
class RNNConfig(network.EncoderConfig):
    hidden: Count
    layers: Count


class Encoder(network.Encoder):
    """Each direction is an LSTM of its own that meets the padding last.

    Packed sequences would give the same result, but they bypass the fused CPU kernels.
    """

    def __init__(self, input_size: int, config: RNNConfig) -> None:
        super().__init__(2 * config.hidden)
        sizes = [input_size] + [self.size] * (config.layers - 1)
        self.rightward = nn.ModuleList(LSTM(size, config.hidden) for size in sizes)
        self.leftward = nn.ModuleList(LSTM(size, config.hidden) for size in sizes)
        self.dropout = SharedDropout(config.dropout, position_axis=0)

    def forward(self, inputs: Tensor, mask: Tensor) -> Tensor:
        batch, width = mask.shape
        positions = torch.arange(width, device=mask.device)[:, None]
        mirrored = torch.where(mask.T, mask.sum(1) - 1 - positions, positions)
        mirror = (mirrored * batch + torch.arange(batch, device=mask.device)).flatten()
        states = inputs.transpose(0, 1).contiguous()  # [position, batch, size]
        for rightward, leftward in zip(self.rightward, self.leftward, strict=True):
            from_right = _mirrored(leftward(_mirrored(states, mirror))[0], mirror)
            states = self.dropout(torch.cat([rightward(states)[0], from_right], -1))
        return states.transpose(0, 1).contiguous()


class _Mirror(torch.autograd.Function):
    """Reverses each sentence. That is its own inverse, which spares the backward pass a slow scatter."""

    @staticmethod
    def forward(ctx: Any, states: Tensor, mirror: Tensor) -> Tensor:
        ctx.mirror = mirror
        return states.flatten(0, 1).index_select(0, mirror).view(states.shape)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        return _Mirror.forward(ctx, gradients[0], ctx.mirror), None


_mirrored: Callable[[Tensor, Tensor], Tensor] = _Mirror.apply
