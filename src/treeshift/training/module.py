"""The base LightningModule, whose epochs are seeded so that a resumed run ends as an unbroken one does."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pytorch_lightning as pl
import torch
from torch import Tensor, nn

from treeshift.runtime.errors import InputError
from treeshift.training.context import Point

BatchMaker = Callable[[], object]


@dataclass(frozen=True)
class Loader:
    """Batches, each made when its turn comes."""

    makers: Sequence[BatchMaker]

    def __len__(self) -> int:
        return len(self.makers)

    def __iter__(self) -> Iterator[object]:
        return (make() for make in self.makers)


class TrainingModule(pl.LightningModule):
    """Trains `network`. After each epoch it logs `loss` and the dev metrics, and adds them to `history`."""

    dev_metrics: tuple[str, ...]
    """Names for `dev_sums`. The first chooses the best epoch, and higher is better."""

    def __init__(self, network: nn.Module, seed: int, clip: float) -> None:
        super().__init__()
        self.network = network
        self.seed = seed
        self.clip = clip
        self.history: list[Point] = []
        self.best_weights: dict[str, Tensor] = {}

    def training_batches(self, rng: np.random.Generator) -> Sequence[BatchMaker]:
        raise NotImplementedError

    def dev_batches(self) -> Sequence[BatchMaker]:
        raise NotImplementedError

    def loss(self, batch: Any) -> Tensor:
        raise NotImplementedError

    def dev_sums(self, batch: Any) -> Tensor:
        """Return a sum over the batch for each dev metric, and then the number of items summed."""
        raise NotImplementedError

    def train_dataloader(self) -> Loader:
        batches = self.training_batches(np.random.default_rng([self.seed, self.current_epoch]))
        ranks = self.trainer.world_size
        # Ranks wait for each other at every step, so the last ones wrap around to the first batches.
        mine = range(self.global_rank, math.ceil(len(batches) / ranks) * ranks, ranks)
        return Loader([batches[index % len(batches)] for index in mine])

    def val_dataloader(self) -> Loader:
        # A rank gets an empty batch in place of another rank's. So all stay in step, and each word counts once.
        ranks = self.trainer.world_size
        return Loader([make if i % ranks == self.global_rank else tuple for i, make in enumerate(self.dev_batches())])

    def on_train_epoch_start(self) -> None:
        torch.manual_seed(np.random.default_rng([self.seed, self.current_epoch, self.global_rank]).integers(2**62))
        self._loss_and_steps = torch.zeros(2, dtype=torch.float64, device=self.device)
        self._dev_sums = torch.zeros(len(self.dev_metrics) + 1, dtype=torch.float64, device=self.device)

    def training_step(self, batch: object) -> Tensor:
        loss = self.loss(batch)
        self._loss_and_steps[0] += loss.detach()
        self._loss_and_steps[1] += 1
        return loss

    def on_before_optimizer_step(self, optimizer: torch.optim.Optimizer) -> None:
        # Lightning does not clip for a fused optimizer, which under 16-mixed gets gradients that are still scaled.
        scaler = getattr(self.trainer.precision_plugin, "scaler", None)
        scale = scaler.get_scale() if scaler and optimizer.defaults.get("fused") else 1
        nn.utils.clip_grad_norm_(self.parameters(), self.clip * scale, foreach=True)

    def validation_step(self, batch: object) -> None:
        if batch:
            self._dev_sums += self.dev_sums(batch)

    def on_train_epoch_end(self) -> None:
        totals = self.trainer.strategy.reduce(torch.cat([self._loss_and_steps, self._dev_sums]), None, "sum")
        loss, steps, *sums, count = totals.tolist()
        if not math.isfinite(loss) and self.trainer.precision != "16-mixed":  # which skips a step that overflows
            raise InputError("training diverged: the loss is not a number. Lower the learning rate")
        metrics = {"loss": loss / steps}
        if count:
            metrics |= {name: total / count for name, total in zip(self.dev_metrics, sums, strict=True)}
        self.log_dict(metrics, logger=False)  # for callbacks to monitor
        self.history.append({"epoch": self.current_epoch + 1, **metrics})
        # The best weights travel inside the one checkpoint. In a file of their own, a kill could part the two.
        if count and metrics[self.dev_metrics[0]] >= max(
            point.get(self.dev_metrics[0], -math.inf) for point in self.history
        ):
            self.best_weights = {n: p.detach().cpu().clone() for n, p in self.named_parameters() if p.requires_grad}

    def on_save_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        checkpoint |= {"history": self.history, "best_weights": self.best_weights}

    def on_load_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        self.history, self.best_weights = checkpoint["history"], checkpoint["best_weights"]
