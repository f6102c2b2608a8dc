"""What the LM and the parsers share in Lightning: seeded epochs, the best checkpoint, a history, resuming."""

import json
import logging
import math
import pickle
import signal
import sys
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pytorch_lightning as pl
import torch
from lightning_fabric.plugins.environments.cluster_environment import ClusterEnvironment
from lightning_fabric.plugins.environments.lightning import LightningEnvironment, find_free_network_port
from pytorch_lightning.plugins.io import TorchCheckpointIO
from pytorch_lightning.strategies import DDPStrategy
from pytorch_lightning.utilities.exceptions import SIGTERMException
from torch import Tensor, nn
from tqdm import tqdm

from treeshift.files import atomic, write_json
from treeshift.hardware import tune_process

Point = dict[str, float]
Listener = Callable[[Point], None]

_FIXED: dict[str, Any] = {
    "logger": False,
    "enable_checkpointing": False,  # the module saves its own
    "enable_model_summary": False,
    "num_sanity_val_steps": 0,
    "reload_dataloaders_every_n_epochs": 1,
    "use_distributed_sampler": False,
}
RESERVED_KEYS = {*_FIXED, "callbacks", "plugins", "default_root_dir", "gradient_clip_val", "gradient_clip_algorithm"}

_HISTORY = "history.json"
_CHECKPOINT = "last.ckpt"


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


class _AtomicCheckpoints(TorchCheckpointIO):
    def save_checkpoint(self, checkpoint: dict[str, Any], path: str | Path, storage_options: Any = None) -> None:
        with atomic(Path(path)) as draft:
            torch.save(checkpoint, draft)


class _DDP(DDPStrategy):
    def setup_environment(self) -> None:
        """The first hook to run in a spawned process."""
        tune_process()
        _quieten_lightning()
        super().setup_environment()


class _OneMachine(LightningEnvironment):
    """Lightning would take ranks and ports from SLURM or an earlier training, even for a process that trains alone."""

    creates_processes_externally = False
    main_address = "127.0.0.1"

    @cached_property
    def main_port(self) -> int:
        return find_free_network_port()

    def node_rank(self) -> int:
        return 0

    def teardown(self) -> None:
        """The parent class deletes WORLD_SIZE, which a later training may need."""


class _Progress(pl.Callback):
    """One bar, on a terminal only, which leaves no line behind."""

    def on_train_epoch_start(self, trainer: pl.Trainer, module: pl.LightningModule) -> None:
        assert isinstance(module, TrainingModule)
        last = module.history[-1] if module.history else {}
        self.bar = tqdm(
            desc=f"Epoch {trainer.current_epoch + 1}/{trainer.max_epochs}",
            total=trainer.num_training_batches,
            postfix={name: value for name, value in last.items() if name != "epoch"},
            bar_format="{l_bar}{bar}| {remaining}{postfix}",
            dynamic_ncols=True,
            leave=False,
            disable=None if trainer.is_global_zero else True,
        )

    def on_train_batch_end(self, *_: object, **__: object) -> None:
        self.bar.update()

    def on_train_epoch_end(self, *_: object, **__: object) -> None:
        self.bar.close()


def make_trainer(keys: Mapping[str, Any], launcher: ClusterEnvironment | None = None) -> pl.Trainer:
    """`launcher` has started the processes. Without one they are spawned: plain DDP would start a whole sweep anew."""
    distributed = launcher or keys.get("strategy") == "ddp"
    strategy = _DDP(start_method="popen" if launcher else "spawn") if distributed else "auto"
    _quieten_lightning()
    return pl.Trainer(
        **{"devices": 1, **keys, **_FIXED, "strategy": strategy, "enable_progress_bar": False},
        callbacks=[_Progress()] if keys.get("enable_progress_bar") else [],
        plugins=[_AtomicCheckpoints(), launcher or _OneMachine()],
    )


def fit(
    module: TrainingModule,
    keys: Mapping[str, Any],
    folder: Path,
    listener: Listener | None = None,
    launcher: ClusterEnvironment | None = None,
) -> None:
    """Train with these keys of Lightning's `Trainer`, going on from a checkpoint that a killed run left in `folder`."""
    module.checkpoint, module.listener = folder / _CHECKPOINT, listener
    trainer, earlier = make_trainer(keys, launcher), _read_history(module.checkpoint)
    if listener:
        for point in earlier:
            listener(point)
    torch.cuda.empty_cache()  # spawned processes need the memory that earlier stages have left
    try:
        trainer.fit(module, ckpt_path=module.checkpoint if earlier else None, weights_only=True)
    except SIGTERMException:
        sys.exit(128 + signal.SIGTERM)  # Lightning's own exit code means success
    if trainer.is_global_zero:
        # The result is read from the checkpoint, since another process or an earlier attempt may have trained it.
        last = torch.load(module.checkpoint, "cpu", weights_only=True)
        module.load_state_dict(last["state_dict"] | last["best_weights"])
        write_json(folder / _HISTORY, last["history"])
        module.checkpoint.unlink()


def history(folder: Path) -> list[Point]:
    """One point an epoch, from a folder in which `fit` has finished."""
    points: list[Point] = json.loads((folder / _HISTORY).read_text(encoding="utf-8"))
    return points


def _read_history(checkpoint: Path) -> list[Point]:
    """Empty if the checkpoint is missing or damaged."""
    try:
        return list(torch.load(checkpoint, "cpu", weights_only=True, mmap=True)["history"])
    except (OSError, RuntimeError, ValueError, pickle.UnpicklingError):
        return []


def _quieten_lightning() -> None:
    for name in ("pytorch_lightning", "lightning_fabric"):
        logging.getLogger(name).setLevel(logging.WARNING)
        warnings.filterwarnings("ignore", module=name)
