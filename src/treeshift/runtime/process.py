"""Settings that speed up a whole process. Commands apply them to their own; a library call never does."""

import ctypes
import functools
import gc
import os
import platform

_M_TRIM_THRESHOLD, _M_MMAP_MAX, _M_ARENA_MAX = -1, -4, -8
# How many times a thread of GNU OpenMP looks for work before it sleeps. At the default of 300,000, it keeps the thread
# that it waits for off their core, if another process has the other. This many still bridge the gap between operations.
_SPINS = 1000
_OBJECTS_BETWEEN_COLLECTIONS = 50_000  # sentences are many small tuples that form no cycles; the default is 700


@functools.cache
def tune_process() -> None:
    """Bound the threads' spinning, flush denormal numbers to zero, and keep freed memory for reuse.

    Call it before torch is imported, which is when OpenMP reads its settings.
    """
    bound_spinning()
    # The collector would go through torch's many objects again and again, and once more at exit.
    gc.disable()
    import torch

    gc.freeze()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    gc.enable()
    torch.set_flush_denormal(True)
    if platform.libc_ver()[0] == "glibc":
        # By default each large tensor is mapped and unmapped anew, and its page faults cost as much as its arithmetic.
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_MMAP_MAX, 0)
        mallopt(_M_ARENA_MAX, 1)
        mallopt(_M_TRIM_THRESHOLD, 1 << 30)


def bound_spinning() -> None:
    """Say how OpenMP's threads wait, unless the user has."""
    if "OMP_WAIT_POLICY" not in os.environ:
        os.environ.setdefault("GOMP_SPINCOUNT", str(_SPINS))
