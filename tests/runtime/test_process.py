import os
import re
import subprocess
import sys

import pytest

from treeshift.runtime import process

TUNE = "import treeshift.cli, treeshift.experiment.entry as entry; entry.compose('train', []); entry.tune_process()"


def test_a_command_bounds_spinning_before_openmp_starts():
    environment = {name: value for name, value in os.environ.items() if "OMP_" not in name} | {
        "OMP_DISPLAY_ENV": "verbose"
    }
    said = subprocess.run([sys.executable, "-c", TUNE], env=environment, capture_output=True, text=True, check=True)
    if not (spins := re.findall(r"GOMP_SPINCOUNT = '(\d+)'", said.stderr)):
        pytest.skip("this torch does not use GNU OpenMP")
    assert set(spins) == {"1000"}


@pytest.mark.parametrize("own", [{"OMP_WAIT_POLICY": "ACTIVE"}, {"GOMP_SPINCOUNT": "7"}])
def test_a_users_own_setting_stays(own, monkeypatch):
    monkeypatch.setattr(os, "environ", dict(own))
    process.bound_spinning()
    assert os.environ == own
