"""Spread work over forked processes, where it runs too much Python for threads to share."""

import itertools
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

import torch
from torch.utils.data import DataLoader, Dataset

from treeshift.runtime.errors import InputError

Item = TypeVar("Item")
Result = TypeVar("Result")

_MAX_WORKERS = 8  # one process could not feed more


def worker_count() -> int:
    """Return how many processes can share some work: one for each of torch's threads. Only Linux forks safely."""
    return min(torch.get_num_threads(), _MAX_WORKERS) if sys.platform == "linux" else 1


def map_over_processes(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Like `map`. Workers inherit `work`, so it is never copied, and only a few items are read ahead."""
    items = iter(items)
    first = list(itertools.islice(items, 2))
    items = itertools.chain(first, items)
    if min(worker_count(), len(first)) < 2:
        yield from map(work, items)
        return
    # Unlike `ProcessPoolExecutor`, a loader does not hang after a second Ctrl-C.
    loader = DataLoader(
        _Results(work),
        sampler=items,
        batch_size=None,
        collate_fn=lambda result: result,
        num_workers=worker_count(),
        multiprocessing_context="fork",
        worker_init_fn=_start_worker,
    )
    for result in loader:
        if isinstance(result, InputError):
            raise result
        yield result


class _Results(Dataset[Any]):
    def __init__(self, work: Callable[[Any], Any]) -> None:
        self.work = work

    def __getitem__(self, item: Any) -> Any:
        try:
            return self.work(item)
        except InputError as error:  # the loader would add a traceback to its message
            return error


def _start_worker(_: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to handle
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A worker whose parent was killed would otherwise wait for ever to hand over a result."""
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)
