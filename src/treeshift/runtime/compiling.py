"""Numba for the hot loops over trees."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba

from treeshift.runtime.code import code_digest

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(function: Function) -> Function:
    """Compile at the first call, and keep the result on disk for later runs."""
    return _compile(function)


def vectorised(function: Function) -> Function:
    """Like `compiled`, but free to reorder floating-point arithmetic, so that loops run on whole vectors."""
    return _compile(function, fastmath=True, error_model="numpy")


def _compile(function: Function, **options: Any) -> Function:
    # Numba notices edits to the function's own file only. It names its cache files after the function, so a digest
    # in that name makes it notice edits to the functions that this one calls, too.
    function.__qualname__ += f"_{code_digest(function.__module__)[:12]}"
    dispatcher = numba.njit(nogil=True, **options)(function)
    with suppress(RuntimeError):  # Numba found no folder that it may write to, so each process compiles anew
        dispatcher.enable_caching()
    return cast(Function, dispatcher)
