"""Settings that speed up a whole process. Commands apply them to their own; a library call never does."""

import ctypes
import functools
import platform

_M_TRIM_THRESHOLD, _M_MMAP_MAX, _M_ARENA_MAX = -1, -4, -8


@functools.cache
def tune_process() -> None:
    """Flush denormal numbers to zero, and keep freed memory for reuse."""
    import torch

    torch.set_flush_denormal(True)
    if platform.libc_ver()[0] == "glibc":
        # By default each large tensor is mapped and unmapped anew, and its page faults cost as much as its arithmetic.
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_MMAP_MAX, 0)
        mallopt(_M_ARENA_MAX, 1)
        mallopt(_M_TRIM_THRESHOLD, 1 << 30)
