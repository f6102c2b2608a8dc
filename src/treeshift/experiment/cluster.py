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
from collections.abc import Callable, Mapping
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

from treeshift.experiment.config.schema import Trainer
from treeshift.runtime.devices import fastest_dtype, pick_device
from treeshift.runtime.errors import InputError
from treeshift.training import fitting
from treeshift.training.module import Listener, TrainingModule

log = logging.getLogger(__name__)

Result = TypeVar("Result")
Task = Callable[[], None]

_LONGEST_STAGE = timedelta(days=7)


def trainer_keys(settings: Trainer) -> dict[str, Any]:
    """The settings with every `auto` decided, if this machine can run them."""
    device = pick_device(settings.accelerator)
    devices = (
        (torch.cuda.device_count() if device.type == "cuda" else 1) if settings.devices == "auto" else settings.devices
    )
    keys = settings.model_dump() | {"accelerator": device.type, "devices": devices}
    if settings.precision == "auto":
        keys["precision"] = "bf16-mixed" if fastest_dtype(device) == torch.bfloat16 else "32-true"
    processes = settings.num_nodes * (devices if isinstance(devices, int) else len(devices))
    if processes > 1:
        keys["strategy"] = "ddp"
    try:
        launcher = _launcher()
        fitting.make_trainer(keys, launcher)
    except (MisconfigurationException, RuntimeError, TypeError, ValueError) as error:
        raise InputError(f"trainer: {' '.join(str(error).split())}") from error
    if launcher and launcher.world_size() != processes:
        raise InputError(
            f"the job was started as {launcher.world_size()} processes, "
            f"but trainer.devices × trainer.num_nodes is {processes}"
        )
    if not launcher and settings.num_nodes > 1:
        raise InputError(f"trainer.num_nodes={settings.num_nodes}: start one process a device, with srun or torchrun")
    if isinstance(devices, list):
        torch.cuda.set_device(devices[0])  # for the stages that use one GPU
    return keys


def lead_or_follow(settings: Trainer, job: Callable[[], Result]) -> Result | None:
    """Run `job` if this process is alone or leads. If not, train with the leader until its job ends."""
    keys, launcher = trainer_keys(settings), _launcher()
    if not launcher:
        return job()
    if not distributed.is_initialized():
        os.environ |= {"MASTER_ADDR": launcher.main_address, "MASTER_PORT": str(launcher.main_port)}
        backend = "nccl" if keys["accelerator"] == "cuda" else "gloo"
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


def fit(module: TrainingModule, keys: Mapping[str, Any], folder: Path, listener: Listener) -> None:
    """`fitting.fit`, in all the job's processes if `keys` ask for several."""
    if multiprocessing.get_start_method(allow_none=True) == "loky":  # joblib's, which a spawned process cannot find
        multiprocessing.set_start_method("spawn", force=True)
    launcher = _launcher()
    if not launcher or keys.get("strategy") != "ddp":
        fitting.fit(module, keys, folder, listener)
        return
    task = partial(fitting.fit, module, keys, folder.absolute(), launcher=launcher)
    _broadcast(task)
    _together(partial(task, listener=listener))


def _launcher() -> ClusterEnvironment | None:
    if TorchElasticEnvironment.detect():
        return TorchElasticEnvironment()
    if int(os.environ.get("SLURM_STEP_NUM_TASKS", 1)) > 1:  # set by srun, and not by sbatch alone
        return SLURMEnvironment(auto_requeue=False)
    return None


def _together(task: Task) -> None:
    """A failure leaves the processes out of step, so it ends them, even in a sweep."""
    try:
        task()
    except Exception:
        log.exception("Training failed in process %d", distributed.get_rank())
        sys.exit(1)


@functools.cache
def _channel() -> Any:
    """A group of its own, whose members can wait for long without spinning a GPU."""
    return distributed.new_group(backend="gloo", timeout=_LONGEST_STAGE)


def _broadcast(task: Task | None) -> Task | None:
    """What the leader passes is returned in every process."""
    message = [task]
    distributed.broadcast_object_list(message, src=0, group=_channel())
    return message[0]
