"""Choose a device and a number format, and spread work over cores."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import torch

from treeshift.runtime.errors import InputError

Item = TypeVar("Item")
Result = TypeVar("Result")

_MAX_TASKS = 8  # each holds its own batch in memory


def pick_device(name: str = "auto") -> torch.device:
    if name == "auto":
        return torch.device("cuda" if torch.cuda.is_available() else "cpu")
    device = torch.device("cuda" if name == "gpu" else name)
    if device.type == "cuda" and not torch.cuda.device_count():
        raise InputError("torch finds no GPU. Use the CPU: --device cpu, or trainer=cpu or ddp_cpu")
    return device


def fastest_dtype(device: torch.device) -> torch.dtype:
    """bf16 where the processor has instructions for it: emulated, it is slower than fp32."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()
    return torch.bfloat16 if native else torch.float32


def has_int8() -> bool:
    """Whether torch multiplies 8-bit matrices natively on this CPU. Elsewhere it falls back to a plain loop."""
    return torch.cpu._is_vnni_supported() and torch.backends.mkldnn.is_available()


def map_over_cores(work: Callable[[Item], Result], batches: Sequence[Item], device: torch.device) -> Iterator[Result]:
    """Small operations split badly over cores, so each core gets whole batches instead."""
    threads = torch.get_num_threads()
    tasks = min(threads, _MAX_TASKS, len(batches))
    if tasks < 2 or device.type != "cpu":
        yield from map(work, batches)
        return
    pool = ThreadPoolExecutor(tasks, initializer=torch.set_num_threads, initargs=(threads // tasks,))
    try:
        torch.set_num_threads(1)  # or the caller's helper threads would spin on the workers' cores
        yield from pool.map(work, batches)
    finally:
        pool.shutdown(cancel_futures=True)
        torch.set_num_threads(threads)
