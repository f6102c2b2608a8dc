import os
import socket
import subprocess
import sys
from dataclasses import replace

import pytest
from jobs import ROOT, Command, free_port, logged, read_json, weights

import treeshift
from treeshift.analysis.scores import score

TWO = ("trainer=ddp_cpu", "trainer.max_epochs=2")
NODES = ("trainer.devices=1", "trainer.num_nodes=2")


def srun(*arguments):
    """Two nodes with a task each, in the environment that srun gives them."""
    step = {"SLURM_JOB_ID": "7", "SLURM_NTASKS": "2", "SLURM_STEP_NUM_TASKS": "2", "SLURM_NTASKS_PER_NODE": "1"}
    step |= {"SLURM_NNODES": "2", "SLURM_LOCALID": "0", "MASTER_ADDR": "127.0.0.1", "MASTER_PORT": str(free_port())}
    tasks = [Command("train", *arguments, env=step | {"SLURM_PROCID": rank, "SLURM_NODEID": rank}) for rank in "01"]
    return [task.wait() for task in tasks]


@pytest.fixture(scope="module")
def spawned(tiny, tmp_path_factory):
    """Two processes, spawned by the one task of a SLURM job."""
    folder = tmp_path_factory.mktemp("spawned")
    slurm = {"SLURM_JOB_ID": "7", "SLURM_NTASKS": "1", "SLURM_STEP_NUM_TASKS": "1", "SLURM_PROCID": "0"}
    output = Command("train", *tiny, *TWO, "logger=offline", f"output_dir={folder}", env=slurm).succeed()
    assert {line.partition(":")[0] for line in output.splitlines()} == {"lm", "reorder", "parser", "test", "Report"}
    return folder


def test_two_processes_score_as_one_does_with_their_weights(spawned, slices):
    parser, gold = replace(treeshift.load(spawned / "model"), exact=True), treeshift.read(slices / "ja-test.conllu")
    assert read_json(spawned / "metrics.json")["test/uas"] == score(gold, parser.parse(gold)).uas
    assert logged(spawned)["parser/epoch"] == [1, 2]


def test_dev_counts_each_word_once(tiny, slices, tmp_path):
    # Three dev batches for two processes, which a padding sampler would make four.
    dev = treeshift.read(slices / "en-dev.conllu")[:3]
    treeshift.write(dev, tmp_path / "dev.conllu")
    own = ("method=baseline", "batch_words=1", f"source.dev={tmp_path / 'dev.conllu'}", f"output_dir={tmp_path}")
    ended = srun(*tiny, *own, "trainer=ddp_cpu", *NODES)
    assert [task.code for task in ended] == [0, 0], ended
    alone = score(dev, replace(treeshift.load(tmp_path / "model"), exact=True, rules=False).parse(dev))
    [point] = read_json(tmp_path / "details.json")["curves"]["baseline"]
    assert alone.uas > 0
    assert (point["dev_uas"], point["dev_las"]) == pytest.approx((alone.uas, alone.las))


def test_the_other_networks_train_in_two_processes(tiny, tiny_encoder, tmp_path):
    tuned = ("features=pretrained", f"features.model={tiny_encoder}", "features.fine_tune=true")
    parser = ("method=baseline", "encoder=selfatt", "decoder=stack", *tuned)
    ended = srun(*tiny, *TWO, *NODES, *parser, f"output_dir={tmp_path}")
    assert [task.code for task in ended] == [0, 0], ended


def test_fresh_orders_each_epoch_train_in_two_processes(tiny, tmp_path):
    ended = srun(*tiny, *TWO, *NODES, "method=grammar", "method.self_training=1", f"output_dir={tmp_path}")
    assert [task.code for task in ended] == [0, 0], ended
    curves = read_json(tmp_path / "details.json")["curves"]
    assert [len(curves[step]) for step in ("many_orders", "adapt", "self_training_1")] == [2, 1, 1]


def test_a_sweep_spawns_its_processes_once(spawned, tiny, tmp_path):
    output = Command("train", "-m", *tiny, *TWO, "seed=1,2", f"output_dir={tmp_path}").succeed()
    first, second = sorted(tmp_path.glob("*seed-*"))
    assert weights(spawned) == weights(first) != weights(second)
    assert output.count("Report:") == 2


def test_torchrun_gives_what_spawning_does(spawned, tiny, tmp_path):
    torchrun = ["-m", "torch.distributed.run", "--nproc-per-node=2", "--master-addr=127.0.0.1"]
    job = [ROOT / "train.py", *tiny, *TWO, f"cache_dir={tmp_path / 'cache'}", f"output_dir={tmp_path}"]
    env = os.environ | {"GLOO_SOCKET_IFNAME": socket.if_indextoname(1)}
    command = [sys.executable, *torchrun, f"--master-port={free_port()}", *job]
    ended = subprocess.run(command, env=env, capture_output=True, text=True, timeout=600)
    assert ended.returncode == 0, ended.stderr
    assert ended.stderr.count("lm: ") == 1
    assert weights(tmp_path) == weights(spawned)


def test_a_sweep_under_srun_outlives_a_refused_job(spawned, tiny, slices, tmp_path):
    texts = f"target.text=absent,{slices / 'ja-text.conllu'}"
    job = [override for override in tiny if not override.startswith("target.text")]
    leader, follower = srun("-m", *job, *TWO, *NODES, texts, f"output_dir={tmp_path}")
    assert (leader.code, follower.code) == (1, 0), (leader, follower)
    assert leader.output.endswith("error: absent: No such file or directory\n")
    assert "lm: " not in follower.output
    assert [weights(model.parent) for model in tmp_path.glob("*/model")] == [weights(spawned)]


def test_the_number_of_processes_must_match(tiny, tmp_path):
    message = "error: the job was started as 2 processes, but trainer.devices × trainer.num_nodes is 1\n"
    assert srun(*tiny, f"output_dir={tmp_path}") == [(1, message)] * 2


def test_an_interactive_shell_trains_alone_but_a_step_started_in_it_does_not(tiny, tmp_path, monkeypatch):
    shell = {"SLURM_JOB_ID": "7", "SLURM_NTASKS": "4", "SLURM_STEP_NUM_TASKS": "4", "SLURM_NTASKS_PER_NODE": "4"}
    shell |= {"SLURM_PROCID": "0", "SLURM_LOCALID": "0", "SLURM_NODEID": "0", "SLURM_PTY_PORT": "4321"}
    for name, value in shell.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(os, "ctermid", lambda: os.devnull)
    assert "test/uas" in treeshift.train(*tiny, "method=baseline", output_dir=tmp_path / "shell")
    monkeypatch.setattr(os, "ctermid", lambda: str(tmp_path / "no terminal"))
    with pytest.raises(treeshift.InputError, match="started as 4 processes"):
        treeshift.train(*tiny, "method=baseline", output_dir=tmp_path / "step")
