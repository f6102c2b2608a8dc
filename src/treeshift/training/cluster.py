"""Where training runs: on which devices, and in which processes.

When `srun` or `torchrun` starts a job as several processes, the first leads: it alone reads the data, runs the recipe
and writes. The others wait to be sent each network that is to be trained.
"""

import atexit
import functools
import logging
import multiprocessing
import os
import sys
from collections.abc import Callable
from dataclasses import replace
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import torch
from lightning_fabric.plugins.environments.cluster_environment import ClusterEnvironment
from lightning_fabric.plugins.environments.slurm import SLURMEnvironment
from lightning_fabric.plugins.environments.torchelastic import TorchElasticEnvironment
from lightning_fabric.utilities.exceptions import MisconfigurationException
from torch import distributed

from treeshift.runtime.errors import InputError
from treeshift.training.context import Context
from treeshift.training.module import TrainingModule
from treeshift.training.trainer import make_trainer, run_trainer

log = logging.getLogger(__name__)

Result = TypeVar("Result")
Task = Callable[[], None]

_LONGEST_STAGE = timedelta(days=7)


def check_processes(context: Context, processes: int) -> None:
    """Refuse Trainer keys that Lightning cannot run here, or that ask for other processes than were started."""
    try:
        launcher = _launcher()
        make_trainer(context, launcher)
    except (MisconfigurationException, RuntimeError, TypeError, ValueError) as error:
        raise InputError(f"trainer: {' '.join(str(error).split())}") from error
    if launcher and launcher.world_size() != processes:
        raise InputError(
            f"the job was started as {launcher.world_size()} processes, "
            f"but trainer.devices × trainer.num_nodes is {processes}"
        )
    if not launcher and (nodes := context.trainer.get("num_nodes", 1)) > 1:
        raise InputError(f"trainer.num_nodes={nodes}: start one process a device, with srun or torchrun")


def lead_or_follow(device: torch.device, job: Callable[[], Result]) -> Result | None:
    """Run `job` if this process is alone or leads. If not, train with the leader until its job ends."""
    launcher = _launcher()
    if not launcher:
        return job()
    if not distributed.is_initialized():
        os.environ |= {"MASTER_ADDR": launcher.main_address, "MASTER_PORT": str(launcher.main_port)}
        backend = "nccl" if device.type == "cuda" else "gloo"
        distributed.init_process_group(backend, rank=launcher.global_rank(), world_size=launcher.world_size())
        atexit.register(distributed.destroy_process_group)
    _channel()
    if launcher.global_rank() > 0:
        while task := _broadcast(None):
            _together(task)
        return None
    try:
        result = job()
    except Exception:  # not an exit: then the others may be training, and deaf to the channel
        _broadcast(None)
        raise
    _broadcast(None)
    return result


def train(module: TrainingModule, epochs: int, context: Context, curve: str, folder: Path) -> None:
    """Call `run_trainer`, in all of the job's processes if the context asks for several."""
    if multiprocessing.get_start_method(allow_none=True) == "loky":  # joblib's, which a spawned process cannot find
        multiprocessing.set_start_method("spawn", force=True)
    launcher = _launcher()
    if not launcher or context.trainer.get("strategy") != "ddp":
        run_trainer(module, epochs, context, curve, folder)
        return
    task = partial(run_trainer, module, epochs, curve=curve, folder=folder.absolute(), launcher=launcher)
    _broadcast(partial(task, context=replace(context, listener=None)))
    _together(partial(task, context=context))


def _launcher() -> ClusterEnvironment | None:
    if TorchElasticEnvironment.detect():
        return TorchElasticEnvironment()
    if int(os.environ.get("SLURM_STEP_NUM_TASKS", 1)) > 1 and not _in_slurm_shell():  # sbatch alone does not set it
        return SLURMEnvironment(auto_requeue=False)
    return None


def _in_slurm_shell() -> bool:
    """Whether this process was started from the shell of `srun --pty`, so that the step's other tasks do not run it.

    The tasks of a further `srun` in that shell inherit its variables, but not its terminal.
    """
    if "SLURM_PTY_PORT" not in os.environ or os.environ.get("SLURM_TASK_PID") == str(os.getpid()):
        return False
    try:
        os.close(os.open(os.ctermid(), os.O_RDONLY))
    except OSError:
        return False
    return True


def _together(task: Task) -> None:
    """Run a task that all processes share. A failure leaves them out of step, so it ends them, even in a sweep."""
    try:
        task()
    except Exception:
        log.exception("Training failed in process %d", distributed.get_rank())
        sys.exit(1)


@functools.cache
def _channel() -> Any:
    """Return a process group whose members can wait for long without spinning a GPU."""
    return distributed.new_group(backend="gloo", timeout=_LONGEST_STAGE)


def _broadcast(task: Task | None) -> Task | None:
    """Return, in every process, the task that the leader passed."""
    message = [task]
    distributed.broadcast_object_list(message, src=0, group=_channel())
    return message[0]
