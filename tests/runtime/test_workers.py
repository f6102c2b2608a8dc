import itertools
import os
import signal
import subprocess
import sys

import pytest

from treeshift import InputError
from treeshift.runtime.workers import map_over_processes

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="workers are forked on Linux alone"),
    pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning"),  # pytest's own threads
    pytest.mark.filterwarnings("ignore:This DataLoader will create 3"),
]


def test_other_processes_do_the_work_and_the_results_keep_their_order(on_three_cores):
    results = on_three_cores(list, map_over_processes(lambda number: (2 * number, os.getpid()), range(20)))
    doubles, processes = zip(*results, strict=True)
    assert doubles == tuple(range(0, 40, 2))
    assert os.getpid() not in processes


def test_one_item_starts_no_process(on_three_cores):
    assert on_three_cores(list, map_over_processes(lambda _: os.getpid(), [0])) == [os.getpid()]


def test_only_a_few_items_are_read_ahead(on_three_cores):
    items = iter(range(1000))
    assert on_three_cores(list, itertools.islice(map_over_processes(abs, items), 3)) == [0, 1, 2]
    assert next(items) < 20


def test_a_workers_error_reaches_the_caller_as_it_is(on_three_cores):
    def work(number):
        if number == 3:
            raise InputError("text.txt, line 3: no")

    with pytest.raises(InputError, match=r"^text\.txt, line 3: no$"):
        on_three_cores(list, map_over_processes(work, range(9)))


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT])
def test_workers_end_with_a_parent_that_is_killed_or_interrupted_twice(ending):
    program = f"""
import os, signal, threading, time, torch
from treeshift.runtime.workers import map_over_processes
torch.set_num_threads(3)
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts out ignoring it
results = map_over_processes(lambda _: time.sleep(0.6) or bytes(10**6), range(99))
next(results)
for delay in (0.1, 0.3):
    threading.Timer(delay, os.kill, (os.getpid(), {ending:d})).start()
list(results)
"""
    # The pipe closes, and so the call returns, only once every worker has ended.
    ended = subprocess.run([sys.executable, "-c", program], capture_output=True, timeout=60, check=False)
    assert ended.returncode == -ending
