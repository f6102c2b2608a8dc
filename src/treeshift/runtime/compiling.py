"""Numba for the hot loops over trees."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(function: Function) -> Function:
    """Compile at the first call, and keep the result on disk for later runs."""
    return cast(Function, numba.njit(cache=True, nogil=True)(function))


def vectorised(function: Function) -> Function:
    """Like `compiled`, but free to reorder floating-point arithmetic, so that loops run on whole vectors."""
    return cast(Function, numba.njit(cache=True, nogil=True, fastmath=True, error_model="numpy")(function))
