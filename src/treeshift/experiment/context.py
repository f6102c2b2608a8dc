"""Make a recipe's `Context` from a job's config."""

from collections.abc import Callable

import torch

from treeshift.experiment.config.callbacks import callback_makers
from treeshift.experiment.config.schema import Config
from treeshift.runtime.cache import Cache
from treeshift.runtime.devices import pick_device
from treeshift.training import cluster
from treeshift.training.context import Context, Point


def make_context(config: Config, listener: Callable[[str, Point], None] | None = None) -> Context:
    """Decide every `auto`, and refuse devices or processes that this machine does not have."""
    trainer = config.trainer
    devices = trainer.devices
    device = pick_device(trainer.accelerator, devices[0] if isinstance(devices, list) else None)  # for one-GPU stages
    if devices == "auto":
        devices = torch.cuda.device_count() if device.type == "cuda" else 1
    processes = trainer.num_nodes * (devices if isinstance(devices, int) else len(devices))
    strategy = "ddp" if processes > 1 else trainer.strategy
    context = Context(
        seed=config.seed,
        device=device,
        precision=str(trainer.precision),
        trainer={
            "devices": devices,
            "num_nodes": trainer.num_nodes,
            "strategy": strategy,
            **(trainer.model_extra or {}),
        },
        callbacks=callback_makers(config.callbacks),
        cache=Cache(config.cache_dir),
        progress_bar=trainer.enable_progress_bar,
        listener=listener,
    )
    cluster.check_processes(context, processes)
    return context
