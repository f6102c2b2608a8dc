"""treeshift's own callbacks, logger and checkpoint writer for Lightning."""

import errno
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import pytorch_lightning as pl
import torch
from pytorch_lightning.callbacks import ModelCheckpoint, ProgressBar
from pytorch_lightning.loggers import Logger
from pytorch_lightning.plugins.io import TorchCheckpointIO
from tqdm import tqdm

from treeshift.runtime.files import atomic
from treeshift.training.context import Point
from treeshift.training.module import TrainingModule

CHECKPOINT = "last.ckpt"

Listener = Callable[[Point], None]


class Resumption(ModelCheckpoint):
    """Keeps one checkpoint, of the last whole epoch, and reports each epoch once it is safely saved."""

    def __init__(self, folder: Path, listener: Listener | None) -> None:
        name = Path(CHECKPOINT).stem
        super().__init__(folder, name, save_on_train_epoch_end=True, enable_version_counter=False)
        self.listener = listener

    def on_train_epoch_end(self, trainer: pl.Trainer, module: pl.LightningModule) -> None:
        assert isinstance(module, TrainingModule)
        super().on_train_epoch_end(trainer, module)
        if self.listener and trainer.is_global_zero:
            self.listener(module.history[-1])

    def on_save_checkpoint(self, trainer: pl.Trainer, module: pl.LightningModule, checkpoint: dict[str, Any]) -> None:
        checkpoint["should_stop"] = trainer.should_stop

    def on_load_checkpoint(self, trainer: pl.Trainer, module: pl.LightningModule, checkpoint: dict[str, Any]) -> None:
        # Lightning forgets that a run had stopped early, and would train one more epoch.
        trainer.should_stop = checkpoint["should_stop"]


class AtomicCheckpoints(TorchCheckpointIO):
    """Lightning's own writer copies a file from the temporary folder, so a kill could leave half a checkpoint."""

    def save_checkpoint(self, checkpoint: dict[str, Any], path: str | Path, storage_options: Any = None) -> None:
        with atomic(Path(path)) as draft:
            try:
                torch.save(checkpoint, draft)
            except RuntimeError as error:  # which is all that torch says of a failed write
                raise OSError(errno.EIO, "the checkpoint could not be written. Is the disk full?") from error


class Progress(ProgressBar):
    """One bar for the whole training, with the time left. It is drawn on a terminal only, and leaves no line behind."""

    def disable(self) -> None:
        """Lightning calls this in all processes but the first. `on_train_start` sees to that."""

    def on_train_start(self, trainer: pl.Trainer, module: pl.LightningModule) -> None:
        self.bar = tqdm(
            total=trainer.max_epochs,
            initial=trainer.current_epoch,
            bar_format="{l_bar}{bar}| {remaining} left{postfix}",
            dynamic_ncols=True,
            leave=False,
            smoothing=0,
            disable=None if trainer.is_global_zero else True,
        )

    def on_train_epoch_start(self, trainer: pl.Trainer, module: pl.LightningModule) -> None:
        self.bar.set_description(f"Epoch {trainer.current_epoch + 1}/{trainer.max_epochs}")
        self.bar.set_postfix({name: float(value) for name, value in trainer.callback_metrics.items()})

    def on_train_batch_end(self, trainer: pl.Trainer, *_: object, **__: object) -> None:
        self.bar.update(min(1 / trainer.num_training_batches, self.bar.total - self.bar.n))

    def on_train_end(self, trainer: pl.Trainer, module: pl.LightningModule) -> None:
        self.bar.close()


class StepLogger(Logger):
    """Passes on what a user's callbacks log, such as the rates of `LearningRateMonitor`."""

    name = "treeshift"
    version = 0

    def __init__(self, listener: Listener | None) -> None:
        super().__init__()
        self.listener = listener

    def log_metrics(self, metrics: Mapping[str, float], step: int | None = None) -> None:
        if self.listener:
            self.listener({"step": step or 0, **metrics})

    def log_hyperparams(self, *_: object, **__: object) -> None:
        """A run logs its whole config itself."""
