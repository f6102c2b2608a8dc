"""Choose a device and a number format, and spread work over cores."""

import functools
import logging
import re
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

import torch

from treeshift.runtime.errors import InputError

log = logging.getLogger(__name__)

Item = TypeVar("Item")
Result = TypeVar("Result")

_MAX_TASKS = 8  # each holds its own batch in memory


def pick_device(name: str = "auto", index: int | None = None) -> torch.device:
    """Return the named device, or the GPU with that `index`. `auto` is the CPU unless torch can run on the GPU."""
    if name == "auto" and not torch.cuda.is_available():
        return torch.device("cpu")
    device = torch.device("cuda" if name in ("auto", "gpu") else name)
    if device.type != "cuda":
        return device
    device = device if index is None else torch.device("cuda", index)
    if not (fault := _gpu_fault(device.index or 0)):
        return device
    if name != "auto":
        raise InputError(f"{fault}. Use the CPU: --device cpu, or trainer=cpu or ddp_cpu")
    _warn_once(f"{fault}, so the CPU is used")
    return torch.device("cpu")


def _gpu_fault(index: int) -> str | None:
    """Say why torch cannot run on a GPU. Trying a kernel would take memory on it, in every process of a job."""
    if index >= (count := torch.cuda.device_count()):
        return f"torch finds no GPU {index}, only {count} counted from 0" if count else "torch finds no GPU"
    builds = re.findall(r"(sm|compute)_(\d+)(\d)", " ".join(torch.cuda.get_arch_list()))  # none for AMD's GPUs
    major, minor = torch.cuda.get_device_capability(index)
    # Machine code (sm) serves later GPUs of its own major version, and PTX (compute) all later ones.
    served = ((int(a), int(b)) <= (major, minor) and (kind != "sm" or int(a) == major) for kind, a, b in builds)
    if not builds or any(served):
        return None
    gpu = f"{torch.cuda.get_device_name(index)} (compute capability {major}.{minor})"
    return f"torch {torch.__version__} is not built for the {gpu}"


_warn_once = functools.cache(log.warning)


def fastest_dtype(device: torch.device) -> torch.dtype:
    """Return bf16 where the processor has instructions for it, and else fp32, which is faster than emulated bf16."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = device.type == "cpu" and torch.cpu.get_capabilities().get("avx512_bf16", False)
    return torch.bfloat16 if native else torch.float32


def inference_dtype(device: torch.device) -> torch.dtype:
    """Return the fastest format on a CPU, and fp32 on a GPU, which rounds bf16 differently in different batches."""
    return fastest_dtype(device) if device.type == "cpu" else torch.float32


def free_memory(gpu: torch.device) -> int:
    """Return how many bytes are free on a GPU, counting those that torch holds for reuse."""
    return torch.cuda.mem_get_info(gpu)[0] + torch.cuda.memory_reserved(gpu) - torch.cuda.memory_allocated(gpu)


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
