"""Set up Lightning's Trainer and run it, going on from where a killed run stopped."""

import errno
import json
import logging
import pickle
import signal
import sys
import warnings
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import pytorch_lightning as pl
import torch
from lightning_fabric.plugins.environments.cluster_environment import ClusterEnvironment
from lightning_fabric.plugins.environments.lightning import LightningEnvironment, find_free_network_port
from pytorch_lightning.plugins.io import TorchCheckpointIO
from pytorch_lightning.strategies import DDPStrategy
from pytorch_lightning.utilities.exceptions import SIGTERMException
from tqdm import tqdm

from treeshift.runtime.files import atomic, write_json
from treeshift.runtime.process import tune_process
from treeshift.training.module import Listener, Point, TrainingModule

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


class _AtomicCheckpoints(TorchCheckpointIO):
    def save_checkpoint(self, checkpoint: dict[str, Any], path: str | Path, storage_options: Any = None) -> None:
        with atomic(Path(path)) as draft:
            try:
                torch.save(checkpoint, draft)
            except RuntimeError as error:  # which is all that torch says of a failed write
                raise OSError(errno.EIO, "the checkpoint could not be written. Is the disk full?") from error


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
