"""Choose a device and a number format, and set the process up for speed."""

import ctypes
import functools
import platform
from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager

import torch

from treeshift.errors import InputError

_M_TRIM_THRESHOLD, _M_MMAP_MAX, _M_ARENA_MAX = -1, -4, -8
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


def has_int8(device: torch.device) -> bool:
    """Whether torch multiplies 8-bit matrices natively on this CPU. Elsewhere it falls back to a plain loop."""
    return device.type == "cpu" and torch.cpu._is_vnni_supported() and torch.backends.mkldnn.is_available()


@functools.cache
def tune_process() -> None:
    torch.set_flush_denormal(True)
    if platform.libc_ver()[0] == "glibc":
        # By default each large tensor is mapped and unmapped anew, and its page faults cost as much as its arithmetic.
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_MMAP_MAX, 0)
        mallopt(_M_ARENA_MAX, 1)
        mallopt(_M_TRIM_THRESHOLD, 1 << 30)


@contextmanager
def one_task_a_core(device: torch.device) -> Iterator[Executor]:
    """Small operations split badly over cores, so each core gets whole tasks instead."""
    threads = torch.get_num_threads()
    tasks = min(threads, _MAX_TASKS) if device.type == "cpu" else 1
    pool = ThreadPoolExecutor(tasks, initializer=torch.set_num_threads, initargs=(threads // tasks,))
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)
        torch.set_num_threads(threads)
