"""Stacked bidirectional LSTMs."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn

from treeshift.parsing import network
from treeshift.parsing.layers import SharedDropout
from treeshift.runtime.bounds import Count


@dataclass(frozen=True, kw_only=True)
class Settings(network.EncoderSettings):
    hidden: Count
    layers: Count


class Encoder(network.Encoder):
    """Each direction is an LSTM of its own that meets the padding last.

    Packed sequences would give the same result, but they bypass the fused CPU kernels.
    """

    def __init__(self, input_size: int, settings: Settings) -> None:
        super().__init__(2 * settings.hidden)
        sizes = [input_size] + [self.size] * (settings.layers - 1)
        self.rightward = nn.ModuleList(nn.LSTM(size, settings.hidden) for size in sizes)
        self.leftward = nn.ModuleList(nn.LSTM(size, settings.hidden) for size in sizes)
        self.dropout = SharedDropout(settings.dropout, position_axis=0)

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
