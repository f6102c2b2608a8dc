"""Choose a device and a number format, and spread work over cores."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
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
    """Return bf16 where the processor has instructions for it, and else fp32, which is faster than emulated bf16."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = device.type == "cpu" and torch.cpu.get_capabilities().get("avx512_bf16", False)
    return torch.bfloat16 if native else torch.float32


def has_int8() -> bool:
    """Return whether torch multiplies 8-bit matrices natively on this CPU."""
    has_instructions = torch.cpu.get_capabilities().get("avx512_vnni", False)
    return has_instructions and torch.backends.mkldnn.is_available() and hasattr(torch, "_int_mm")


@contextmanager
def own_random_state(seed: int = 0) -> Iterator[None]:
    """Seed torch's generator for the CPU, and give the caller their random states back afterwards."""
    gpus = range(torch.cuda.device_count()) if torch.cuda.is_initialized() else ()
    with torch.random.fork_rng(gpus):
        torch.default_generator.manual_seed(seed)
        yield


def map_over_cores(work: Callable[[Item], Result], batches: Sequence[Item], device: torch.device) -> Iterator[Result]:
    """Like `map`, but each core takes whole batches, since small operations split badly over cores."""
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
