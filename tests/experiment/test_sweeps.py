import itertools
import signal
import subprocess
import sys
from statistics import fmean

import pytest
import yaml
from jobs import ROOT, Command, logged, read_json, run_ids

from treeshift.experiment.config.schema import Config, validate
from treeshift.experiment.entry import compose

SWEEP = yaml.safe_load((ROOT / "sweep.yaml").read_bytes())
TUNING = ("sl", "cs", "ro", "zh", "ja")


def agent_arguments():
    """What follows `python train.py` in each command line that an agent would run."""
    assert (SWEEP["method"], SWEEP["program"]) == ("grid", "train.py")
    assert SWEEP["command"][:3] == ["${env}", "${interpreter}", "${program}"]
    grid = [[f"{key}={value}" for value in spec["values"]] for key, spec in SWEEP["parameters"].items()]
    return [
        [word for part in SWEEP["command"][3:] for word in (point if part == "${args_no_hyphens}" else [part])]
        for point in itertools.product(*grid)
    ]


def test_the_sweep_composes_the_papers_grid():
    grid = list(itertools.product((5, 10, 20), (5, 10, 20), (0.5, 0.8, 1.0)))
    assert list(itertools.product(*(spec["values"] for spec in SWEEP["parameters"].values()))) == grid
    # These jobs have every value of every key.
    configs = [validate(compose("train", arguments).composed, Config) for arguments in agent_arguments()[::13]]
    assert [(config.ga.population, config.ga.generations, config.ga.mutation_rate) for config in configs] == grid[::13]
    assert {(config.targets, config.method["name"]) for config in configs} == {(TUNING, "cursor")}


@pytest.mark.parametrize(("index", "generations"), [(0, 5), (-1, 20)])
def test_an_agents_job_logs_its_objective_and_analyses(quick, release, tmp_path, index, generations):
    agent = {
        "WANDB_SWEEP_ID": "sweep",
        "WANDB_RUN_ID": "given",
        "WANDB_MODE": "offline",
        "TREESHIFT_DATA": str(release),
    }
    Command("train", *agent_arguments()[index], *quick, "logger=offline", env=agent, cwd=tmp_path).succeed()
    [folder] = tmp_path.glob("outputs/*/*")
    assert run_ids(folder) == ["given"]
    history, details = logged(folder), read_json(folder / "ja" / "details.json")
    objective = fmean(read_json(folder / code / "metrics.json")["dev/uas"] for code in TUNING)
    assert history[SWEEP["metric"]["name"]] == [pytest.approx(objective)]
    assert len(history["ja/fitness/best"]) == generations + 1
    assert history["ja/fitness/best"] == pytest.approx([point["best"] for point in details["curves"]["fitness"]])
    shares = details["directions"]
    assert history["ja/delta/after/obj"] == [pytest.approx(abs(shares["after"]["obj"] - shares["target"]["obj"]))]
    assert len(history["ja/distance/uas"]) == len(details["distances"]) - 1  # all but the root's


def test_a_killed_sweep_skips_its_finished_jobs_and_a_failed_job_loses_no_other(tiny, tmp_path):
    command = ("train", "-m", *tiny, "ga.population=2,0,3", f"output_dir={tmp_path}")
    assert Command(*command, kill_at=("treeshift.parsing.storage.save", 2)).wait().code == -signal.SIGKILL
    [first] = tmp_path.glob("*/metrics.json")
    written = first.stat().st_mtime_ns
    code, output = Command(*command).wait()
    assert (code, output.count("has already finished"), "Traceback" in output) == (1, 1, False)
    assert output.endswith("error: ga.population=0: Input should be greater than 0\n")
    assert first.stat().st_mtime_ns == written
    assert len(list(tmp_path.glob("*/metrics.json"))) == 2


@pytest.mark.parametrize(
    ("launcher", "options"),
    [("joblib", ["hydra.launcher.n_jobs=2"]), ("submitit_local", [])],
    ids=["joblib", "submitit"],
)
def test_a_launcher_gives_each_job_a_run(tiny, tmp_path, launcher, options):
    pytest.importorskip(f"hydra_plugins.hydra_{launcher.removesuffix('_local')}_launcher")
    sweep = (f"hydra/launcher={launcher}", *options, "seed=2,3", "logger=offline", f"output_dir={tmp_path}")
    # Not a forked Command, whose exit would wait for joblib's idle workers.
    subprocess.run([sys.executable, ROOT / "train.py", "-m", *tiny, "method=baseline", *sweep], check=True, timeout=200)
    folders = [metrics.parent for metrics in tmp_path.glob("*/metrics.json")]
    assert sorted(read_json(folder / "details.json")["config"]["seed"] for folder in folders) == [2, 3]
    assert len(set(run_ids(tmp_path))) == 2
