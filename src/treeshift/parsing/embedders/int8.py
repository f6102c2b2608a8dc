"""A linear layer in 8 bits, on the oneDNN operators that come with torch."""

import functools

import torch
from torch import Tensor

_TINY = 1e-12
_SMOOTHING = 0.45  # the share of an input's excess, as a power, that moves to its weights


@functools.cache
def weight_levels() -> int:
    """Return the largest whole-number weight that this CPU multiplies both fast and rightly, or 0 if there is none.

    Without VNNI, pairs of products are added in 16 bits, which only weights of 7 bits cannot overflow.
    """
    if not (torch.cpu.get_capabilities().get("avx2") and hasattr(torch.ops.onednn, "qlinear_pointwise")):
        return 0
    weights, inputs = torch.ones(64, 64), torch.ones(16, 64)
    for levels in (127, 63):
        if torch.allclose(Int8Linear(weights, torch.zeros(64), levels)(inputs), inputs @ weights, rtol=1e-3):
            return levels
    return 0


class Int8Linear:
    """Each row of the input is rounded to bytes on a scale of its own, so no row's result depends on another.

    `typical` is the usual magnitude of each input. A few inputs of a transformer are far larger than the rest, and
    would leave them only a few levels. So they are scaled down, and their weights up (SmoothQuant, Xiao et al. 2023).
    `floor` is the least that an input can be, if that is near zero. Most levels then go to positive numbers.
    """

    def __init__(
        self, weight: Tensor, bias: Tensor, levels: int, typical: Tensor | None = None, floor: float | None = None
    ) -> None:
        self.bias, self.floor = bias.clone(), floor
        self.zero = 128 if floor is None else 32  # the byte that stands for 0
        self.shrink = None
        if typical is not None:
            excess = (typical / typical.median().clamp(min=_TINY)).clamp(min=1)
            # Powers of two, so that the last digits of `typical`, which differ between machines, do not count.
            self.shrink = 2 ** -(_SMOOTHING * excess.log2()).round()
            weight = weight / self.shrink
        self.steps = _largest(weight).clamp(min=_TINY).squeeze(1) / levels
        whole = (weight / self.steps[:, None]).round_()
        self.offsets = -self.zero * whole.sum(1) * self.steps
        self.packed = torch.ops.onednn.qlinear_prepack(whole.to(torch.int8), None)
        self.weight_zeros = torch.zeros(len(weight), dtype=torch.int64)

    def __call__(self, inputs: Tensor) -> Tensor:
        """Map `[row, input]` to `[row, output]`. Without `typical`, the inputs are overwritten."""
        if self.shrink is not None:
            inputs = inputs * self.shrink
        if self.floor is None:
            steps = _largest(inputs).div_(127).clamp_(min=_TINY)
        else:
            steps = inputs.amax(1, keepdim=True).div_(255 - self.zero).clamp_(min=-self.floor / self.zero)
        # The half makes the cast round. Torch casts far faster by way of 16 bits.
        rounded = inputs.mul_(1 / steps).add_(self.zero + 0.5).to(torch.int16).to(torch.uint8)
        products: Tensor = torch.ops.onednn.qlinear_pointwise(
            rounded, 1.0, 0, self.packed, self.steps, self.weight_zeros, self.offsets,
            1.0, 0, torch.float32, "none", [], "",
        )  # fmt: skip
        return torch.addcmul(self.bias, products, steps, out=products)


def _largest(rows: Tensor) -> Tensor:
    """Return `[row, 1]`, the largest magnitudes, without the copy that `abs` makes."""
    return torch.maximum(rows.amax(1, keepdim=True), -rows.amin(1, keepdim=True))
