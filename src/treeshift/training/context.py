"""How and where a recipe's work is run."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import pytorch_lightning as pl
import torch

from treeshift.runtime.cache import Cache
from treeshift.runtime.devices import fastest_dtype, pick_device

Point = dict[str, float]
"""One point of a curve. Its first key is the x axis."""


@dataclass(frozen=True, kw_only=True)
class Context:
    """Holds no data and no results. The defaults train on a GPU if there is one, and use the user's cache."""

    seed: int = 1
    device: torch.device = field(default_factory=pick_device)
    precision: str = "auto"
    """One of Lightning's precisions. `auto` is bf16 where the processor has it."""
    trainer: Mapping[str, Any] = field(default_factory=dict)
    """Further keys of Lightning's `Trainer` for the training of parsers, such as `devices`."""
    callbacks: Sequence[Callable[[], pl.Callback]] = ()
    """Each is called to make a fresh callback for every training of a parser."""
    cache: Cache = field(default_factory=Cache, compare=False)
    progress_bar: bool = field(default=True, compare=False)
    listener: Callable[[str, Point], None] | None = field(default=None, compare=False)
    """Is told the name of a curve and each new point of it."""

    @property
    def exact(self) -> bool:
        """Whether fp32 was asked for, which then holds for encoding, searching and parsing too."""
        return self.precision.startswith("32")

    @property
    def training_precision(self) -> str:
        if self.precision != "auto":
            return self.precision
        return "bf16-mixed" if fastest_dtype(self.device) == torch.bfloat16 else "32-true"
