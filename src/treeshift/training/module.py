"""The base LightningModule: seeded epochs, the best weights, and a history."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pytorch_lightning as pl
import torch
from torch import Tensor, nn

Point = dict[str, float]
Listener = Callable[[Point], None]


@dataclass(frozen=True)
class Loader:
    """Batches, each made when its turn comes."""

    makers: Sequence[Callable[[], object]]

    def __len__(self) -> int:
        return len(self.makers)

    def __iter__(self) -> Iterator[object]:
        return (make() for make in self.makers)


class TrainingModule(pl.LightningModule):
    """Trains `network`, and keeps the weights of the epoch that did best on dev."""

    dev_metrics: tuple[str, ...]
    """Names for `dev_sums`. The first chooses the checkpoint, and higher is better."""

    def __init__(self, network: nn.Module, seed: int, clip: float, patience: int | None = None) -> None:
        super().__init__()
        self.network = network
        self.seed = seed
        self.clip = clip
        self.patience = patience
        self.history: list[Point] = []
        self.best_weights: dict[str, Tensor] = {}
        self.listener: Listener | None = None
        self.checkpoint = Path()

    def training_batches(self, epoch: int, rng: np.random.Generator) -> Sequence[Callable[[], object]]:
        raise NotImplementedError

    def dev_batches(self) -> Sequence[Callable[[], object]]:
        raise NotImplementedError

    def loss(self, batch: Any) -> Tensor:
        raise NotImplementedError

    def dev_sums(self, batch: Any) -> Tensor:
        """A sum over the batch for each dev metric, then the number of items summed."""
        raise NotImplementedError

    def train_dataloader(self) -> Loader:
        batches = self.training_batches(self.current_epoch, np.random.default_rng([self.seed, self.current_epoch]))
        ranks = self.trainer.world_size
        # Ranks wait for each other at every step, so the last ones wrap around to the first batches.
        mine = range(self.global_rank, math.ceil(len(batches) / ranks) * ranks, ranks)
        return Loader([batches[index % len(batches)] for index in mine])

    def val_dataloader(self) -> Loader:
        # Every rank walks all batches and scores its own share, so that each word counts exactly once.
        ranks = self.trainer.world_size
        return Loader([make if i % ranks == self.global_rank else tuple for i, make in enumerate(self.dev_batches())])

    def on_train_epoch_start(self) -> None:
        # Seeding each epoch makes a resumed run draw what an unbroken one does.
        torch.manual_seed(np.random.default_rng([self.seed, self.current_epoch, self.global_rank]).integers(2**62))
        self._loss = torch.zeros(2, dtype=torch.float64, device=self.device)
        self._dev = torch.zeros(len(self.dev_metrics) + 1, dtype=torch.float64, device=self.device)

    def training_step(self, batch: object) -> Tensor:
        loss = self.loss(batch)
        self._loss[0] += loss.detach()
        self._loss[1] += 1
        return loss

    def on_before_optimizer_step(self, optimizer: torch.optim.Optimizer) -> None:
        # Under 16-mixed, a fused optimizer is handed gradients that are still scaled.
        scaler = getattr(self.trainer.precision_plugin, "scaler", None)
        scale = scaler.get_scale() if scaler and optimizer.defaults.get("fused") else 1
        nn.utils.clip_grad_norm_(self.parameters(), self.clip * scale, foreach=True)

    def validation_step(self, batch: object) -> None:
        if batch:
            self._dev += self.dev_sums(batch)

    def on_train_epoch_end(self) -> None:
        totals = self.trainer.strategy.reduce(torch.cat([self._loss, self._dev]), None, "sum")
        loss, steps, *sums, count = totals.tolist()
        point = {"epoch": self.current_epoch + 1, "loss": loss / steps}
        if count:
            point |= {name: total / count for name, total in zip(self.dev_metrics, sums, strict=True)}
        self.history.append(point)
        if count and self._epochs_since_best() == 0:
            self.best_weights = {n: p.detach().cpu().clone() for n, p in self.named_parameters() if p.requires_grad}
        self.trainer.save_checkpoint(self.checkpoint, weights_only=False)
        if self.listener and self.trainer.is_global_zero:
            self.listener(point)
        self._stop_if_out_of_patience()

    def on_save_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        checkpoint |= {"history": self.history, "best_weights": self.best_weights}

    def on_load_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        self.history, self.best_weights = checkpoint["history"], checkpoint["best_weights"]
        self._stop_if_out_of_patience()

    def _epochs_since_best(self) -> int:
        return int(np.argmax([point.get(self.dev_metrics[0], 0) for point in reversed(self.history)]))

    def _stop_if_out_of_patience(self) -> None:
        if self.patience is not None and self._epochs_since_best() >= self.patience:
            self.trainer.should_stop = True
