"""Set up Lightning's Trainer and run it, going on from where a killed run stopped."""

import json
import logging
import pickle
import signal
import sys
import warnings
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import pytorch_lightning as pl
import torch
from lightning_fabric.plugins.environments.cluster_environment import ClusterEnvironment
from lightning_fabric.plugins.environments.lightning import LightningEnvironment, find_free_network_port
from pytorch_lightning.callbacks import ProgressBar
from pytorch_lightning.strategies import DDPStrategy
from pytorch_lightning.utilities.exceptions import SIGTERMException

from treeshift.runtime.devices import own_random_state
from treeshift.runtime.files import write_json
from treeshift.runtime.process import tune_process
from treeshift.training.callbacks import CHECKPOINT, AtomicCheckpoints, Progress, Resumption, StepLogger
from treeshift.training.context import Context, Point
from treeshift.training.module import TrainingModule

_FIXED: dict[str, Any] = {
    "enable_model_summary": False,
    "num_sanity_val_steps": 0,
    "reload_dataloaders_every_n_epochs": 1,
    "use_distributed_sampler": False,
}
RESERVED_KEYS = {
    *_FIXED,
    *("logger", "callbacks", "plugins", "enable_checkpointing", "default_root_dir"),
    *("gradient_clip_val", "gradient_clip_algorithm"),
}

_HISTORY = "history.json"
_LIGHTNING = ("pytorch_lightning", "lightning_fabric")


class _DDP(DDPStrategy):
    def setup_environment(self) -> None:
        """This is the first hook to run in a spawned process, which is ours to set up."""
        if self._start_method == "spawn":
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


def make_trainer(
    context: Context,
    launcher: ClusterEnvironment | None = None,
    callbacks: Sequence[pl.Callback] = (),
    **keys: Any,
) -> pl.Trainer:
    """Return a Trainer for the context's devices. `launcher` has already started its processes.

    Without a launcher they are spawned, since plain DDP would start a whole sweep anew in each.
    """
    devices = 1 if context.device.index is None else [context.device.index]
    keys = {"devices": devices, "logger": False, **context.trainer, **keys, **_FIXED}
    distributed = keys.pop("strategy", None) == "ddp" or launcher
    with _quiet_lightning():
        return pl.Trainer(
            accelerator=context.device.type,
            precision=context.training_precision,  # type: ignore[arg-type]
            strategy=_DDP(start_method="popen" if launcher else "spawn") if distributed else "auto",
            callbacks=list(callbacks),
            enable_progress_bar=any(isinstance(callback, ProgressBar) for callback in callbacks),
            plugins=[AtomicCheckpoints(), launcher or _OneMachine()],
            **keys,
        )


def run_trainer(
    module: TrainingModule,
    epochs: int,
    context: Context,
    curve: str,
    folder: Path,
    launcher: ClusterEnvironment | None = None,
) -> None:
    """Train `module` and leave it with its best weights. A checkpoint that a killed run left in `folder` is resumed."""
    listener = context.listener and partial(context.listener, curve)
    callbacks = [*(make() for make in context.callbacks), Resumption(folder, listener)]
    if context.progress_bar and not any(isinstance(callback, ProgressBar) for callback in callbacks):
        callbacks.append(Progress())
    logger = (
        StepLogger(context.listener and partial(context.listener, f"{curve}/steps")) if context.callbacks else False
    )
    trainer = make_trainer(context, launcher, callbacks, max_epochs=epochs, logger=logger)

    checkpoint = folder / CHECKPOINT
    earlier = _saved_history(checkpoint)
    if listener:
        for point in earlier:
            listener(point)
    torch.cuda.empty_cache()  # spawned processes need the memory that earlier stages have left
    try:
        with _quiet_lightning(), own_random_state():
            trainer.fit(module, ckpt_path=checkpoint if earlier else None, weights_only=True)
    except SIGTERMException:
        sys.exit(128 + signal.SIGTERM)  # Lightning's own exit code means success
    if trainer.is_global_zero:
        # The result is read from the checkpoint, since another process or an earlier attempt may have trained it.
        last = torch.load(checkpoint, "cpu", weights_only=True)
        module.load_state_dict(last["state_dict"] | last["best_weights"])
        write_json(folder / _HISTORY, last["history"])
        checkpoint.unlink()


def read_history(folder: Path) -> list[Point]:
    """Return one point for each epoch, from a folder in which `run_trainer` has finished."""
    points: list[Point] = json.loads((folder / _HISTORY).read_text(encoding="utf-8"))
    return points


def _saved_history(checkpoint: Path) -> list[Point]:
    """Return the epochs that a checkpoint has been through, or none if it is missing or damaged."""
    try:
        with zipfile.ZipFile(checkpoint) as archive:
            if archive.testzip():  # torch writes checksums, but does not check them
                return []
        return list(torch.load(checkpoint, "cpu", weights_only=True, mmap=True)["history"])
    except (OSError, RuntimeError, ValueError, EOFError, zipfile.BadZipFile, pickle.UnpicklingError):
        return []


@contextmanager
def _quiet_lightning() -> Iterator[None]:
    levels: Mapping[str, int] = {name: logging.getLogger(name).level for name in _LIGHTNING}
    try:
        with warnings.catch_warnings():
            _quieten_lightning()
            yield
    finally:
        for name, level in levels.items():
            logging.getLogger(name).setLevel(level)


def _quieten_lightning() -> None:
    for name in _LIGHTNING:
        logging.getLogger(name).setLevel(logging.WARNING)
        warnings.filterwarnings("ignore", module=name)
