"""What the LM and the parsers share in Lightning: seeded epochs, the best checkpoint, a history, resuming."""

import json
import logging
import math
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pytorch_lightning as pl
import torch
from pytorch_lightning.callbacks import ModelCheckpoint
from pytorch_lightning.plugins.io import TorchCheckpointIO
from torch import Tensor, nn

from treeshift.files import atomic, write_json

Point = dict[str, float]
Listener = Callable[[Point], None]

_FIXED: dict[str, Any] = {
    "logger": False,
    "enable_model_summary": False,
    "num_sanity_val_steps": 0,
    "reload_dataloaders_every_n_epochs": 1,
    "use_distributed_sampler": False,
}
RESERVED_KEYS = {*_FIXED, "callbacks", "plugins", "default_root_dir", "enable_checkpointing"}

_HISTORY = "history.json"
_CHECKPOINT = "last"


@dataclass(frozen=True)
class Loader:
    """Batches, each made when its turn comes."""

    makers: Sequence[Callable[[], object]]

    def __len__(self) -> int:
        return len(self.makers)

    def __iter__(self) -> Iterator[object]:
        return (make() for make in self.makers)


class TrainingModule(pl.LightningModule):
    """Trains `network`, and leaves it with the weights of the epoch that did best on dev."""

    def __init__(self, network: nn.Module, seed: int, clip: float, patience: int | None = None) -> None:
        super().__init__()
        self.network = network
        self.seed = seed
        self.clip = clip
        self.patience = patience
        self.history: list[Point] = []
        self.best_weights: dict[str, Tensor] = {}
        self.listener: Listener | None = None
        self.folder = Path()

    def training_batches(self, epoch: int, rng: np.random.Generator) -> Sequence[Callable[[], object]]:
        raise NotImplementedError

    def dev_batches(self) -> Sequence[Callable[[], object]]:
        raise NotImplementedError

    def loss(self, batch: Any) -> Tensor:
        raise NotImplementedError

    dev_metrics: tuple[str, ...]
    """Names for `dev_sums`. The first chooses the checkpoint, and higher is better."""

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
        self._loss = torch.zeros(2, device=self.device)
        self._dev = torch.zeros(len(self.dev_metrics) + 1, device=self.device)

    def training_step(self, batch: object) -> Tensor:
        loss = self.loss(batch)
        self._loss[0] += loss.detach()
        self._loss[1] += 1
        return loss

    def on_before_optimizer_step(self, optimizer: torch.optim.Optimizer) -> None:
        nn.utils.clip_grad_norm_(self.parameters(), self.clip, foreach=True)

    def validation_step(self, batch: object) -> None:
        if batch:
            self._dev += self.dev_sums(batch)

    def on_train_epoch_end(self) -> None:
        loss, steps, *sums, count = self.trainer.strategy.reduce(
            torch.cat([self._loss, self._dev]), None, "sum"
        ).tolist()
        point = {"epoch": self.current_epoch + 1, "loss": loss / steps}
        if count:
            point |= {name: total / count for name, total in zip(self.dev_metrics, sums, strict=True)}
        self.history.append(point)
        self.log_dict({name: value for name, value in point.items() if name != "epoch"}, prog_bar=True, logger=False)
        if count and self._epochs_since_best() == 0:
            self.best_weights = {n: p.detach().cpu().clone() for n, p in self.named_parameters() if p.requires_grad}
        if self.listener and self.trainer.is_global_zero:
            self.listener(point)
        self._stop_if_out_of_patience()

    def on_train_end(self) -> None:
        self.load_state_dict(self.best_weights, strict=False)
        if self.trainer.is_global_zero:
            write_json(self.folder / _HISTORY, self.history)

    def on_save_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        checkpoint |= {"history": self.history, "best_weights": self.best_weights}

    def on_load_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        self.history, self.best_weights = checkpoint["history"], checkpoint["best_weights"]

    def _epochs_since_best(self) -> int:
        return int(np.argmax([point.get(self.dev_metrics[0], 0) for point in reversed(self.history)]))

    def _stop_if_out_of_patience(self) -> None:
        if self.patience is not None and self._epochs_since_best() >= self.patience:
            self.trainer.should_stop = True


class _AtomicCheckpoints(TorchCheckpointIO):
    def save_checkpoint(self, checkpoint: dict[str, Any], path: str | Path, storage_options: Any = None) -> None:
        with atomic(Path(path)) as draft:
            torch.save(checkpoint, draft)


def fit(module: TrainingModule, trainer: Mapping[str, Any], folder: Path, listener: Listener | None = None) -> None:
    """Train with Lightning's `trainer` keys, going on from the checkpoint that a killed run left in `folder`."""
    logging.getLogger("pytorch_lightning").setLevel(logging.WARNING)
    logging.getLogger("lightning_fabric").setLevel(logging.WARNING)
    module.folder, module.listener = folder, listener
    checkpoint = folder / f"{_CHECKPOINT}.ckpt"
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="pytorch_lightning")
        pl.Trainer(
            **trainer,
            callbacks=[
                ModelCheckpoint(folder, _CHECKPOINT, save_on_train_epoch_end=True, enable_version_counter=False)
            ],
            plugins=[_AtomicCheckpoints()],
            default_root_dir=folder,
            **_FIXED,
        ).fit(module, ckpt_path=checkpoint if checkpoint.exists() else None, weights_only=True)
    checkpoint.unlink(missing_ok=True)


def history(folder: Path) -> list[Point]:
    """One point an epoch, from a folder in which `fit` has finished."""
    points: list[Point] = json.loads((folder / _HISTORY).read_text(encoding="utf-8"))
    return points
