import itertools
import os
import subprocess
import sys

import pytest

from treeshift import InputError
from treeshift.runtime.workers import map_over_processes

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="workers are forked on Linux alone"),
    pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning"),  # pytest's own threads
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


def test_workers_end_when_their_parent_is_killed():
    program = """
import os, torch
from treeshift.runtime.workers import map_over_processes
torch.set_num_threads(3)
for result in map_over_processes(abs, range(99)):
    os.kill(os.getpid(), 9)
"""
    # The pipe closes, and so the call returns, only once every worker has ended.
    assert (
        subprocess.run([sys.executable, "-c", program], stdout=subprocess.PIPE, timeout=100, check=False).returncode
        == -9
    )
