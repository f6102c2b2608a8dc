"""Spread work over forked processes, where it runs too much Python for threads to share."""

import itertools
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from typing import Any, TypeVar

import torch

Item = TypeVar("Item")
Result = TypeVar("Result")

_MAX_WORKERS = 8  # one process could not feed more
_work: Callable[[Any], Any]  # in a worker


def worker_count() -> int:
    """Return how many processes can share some work: one for each of torch's threads. Only Linux forks safely."""
    return min(torch.get_num_threads(), _MAX_WORKERS) if sys.platform == "linux" else 1


def map_over_processes(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Like `map`. Workers inherit `work`, so it is never copied, and only a few items are read ahead."""
    workers, items = worker_count(), iter(items)
    first = list(itertools.islice(items, 2))
    items = itertools.chain(first, items)
    if min(workers, len(first)) < 2:
        yield from map(work, items)
        return
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("fork"), _start_worker, (work,))
    pending: deque[Future[Result]] = deque()
    try:
        for item in items:
            pending.append(pool.submit(_do, item))
            if len(pending) > 2 * workers:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker(work: Callable[[Any], Any]) -> None:
    global _work
    _work = work
    torch.set_num_threads(1)  # OpenMP's threads do not survive a fork
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to handle
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A worker whose parent was killed would otherwise wait for items for ever."""
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)


def _do(item: Any) -> Any:
    return _work(item)
