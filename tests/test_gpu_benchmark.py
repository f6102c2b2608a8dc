import importlib
from dataclasses import replace

import pytest
from jobs import ROOT

from treeshift.experiment.config.schema import Config, validate
from treeshift.experiment.entry import compose


@pytest.fixture
def gpu(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    return importlib.import_module("gpu")


def test_the_cpu_passes_every_check(gpu, tmp_path, capsys):
    assert gpu.run(gpu.TINY, [gpu.CPU], ["baseline"], tmp_path) == 0
    printed = capsys.readouterr().out
    assert all(f"| {work}" in printed for work in ("baseline", "Search", "Resuming", "Parsing with the encoder"))


def test_a_result_unlike_the_cpus_fails(gpu, tmp_path, capsys):
    bench = gpu.Bench(gpu.TINY, tmp_path)
    broken = replace(gpu.CPU, name="broken", overrides=("trainer=cpu", "optimizer.rate=3"))
    assert not gpu.row("Training", broken, lambda: bench.training("baseline", broken))
    assert not gpu.row("Dividing", broken, lambda: 1 / 0)
    first, second = capsys.readouterr().out.splitlines()
    assert "FAILED | mean loss" in first
    assert "FAILED | ZeroDivisionError" in second


def test_each_job_is_a_valid_config(gpu, tmp_path):
    bench = gpu.Bench(gpu.TINY, tmp_path)
    for job in gpu.JOBS:
        assert validate(compose("train", bench.overrides(job, gpu.CPU)).composed, Config).recipe
