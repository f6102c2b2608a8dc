import shutil
import signal
import zipfile

import numpy as np
import pytest
from jobs import Command, logged, read_json, run_ids, weights

import treeshift
from treeshift.runtime import cache
from treeshift.runtime.cache import Cache
from treeshift.runtime.digests import digest
from treeshift.training.module import TrainingModule

# The LM has so high a rate that it runs out of patience, which a resumed run must remember.
LONGER = ("trainer.max_epochs=3", "lm.max_epochs=20", "lm.patience=1", "lm.rate=0.5")
EPOCH_ENDED = "treeshift.reporting.tracking.Tracker.point"


@pytest.fixture(scope="module")
def unbroken(tiny, tmp_path_factory):
    """A run's folder, with its own cache inside."""
    folder = tmp_path_factory.mktemp("unbroken")
    treeshift.train(*tiny, *LONGER, f"cache_dir={folder / 'cache'}", output_dir=folder)
    return folder


def outcome(folder):
    return weights(folder), (folder / "predictions.conllu").read_bytes(), read_json(folder / "details.json")["curves"]


def test_a_run_killed_in_every_stage_ends_as_an_unbroken_one(unbroken, tiny, tmp_path):
    curves = outcome(unbroken)[2]
    assert 1 < len(curves["lm"]) < 20
    command = ("train", *tiny, *LONGER, "logger=offline", f"cache_dir={tmp_path / 'cache'}", f"output_dir={tmp_path}")
    kills = [
        (EPOCH_ENDED, 1),
        (EPOCH_ENDED, len(curves["lm"])),  # when the LM's last epoch is saved, but not its result
        ("treeshift.reordering.genetic.search", 2),
        ("treeshift.training.parser_module.ParserModule.loss", 10),  # within the second epoch
        ("treeshift.experiment.jobs.results.write_report", 1),
    ]
    for kill_at in kills:
        assert Command(*command, kill_at=kill_at).wait().code == -signal.SIGKILL
        assert not (tmp_path / "metrics.json").exists()
        assert bool(list(tmp_path.glob("cache/*/*.partial/last.ckpt"))) == (kill_at[0].endswith(("point", "loss")))
    Command(*command).succeed()
    assert outcome(tmp_path) == outcome(unbroken)
    assert run_ids(tmp_path) == run_ids(tmp_path)[:1] * (len(kills) + 1)
    assert logged(tmp_path)["parser/epoch"] == [1, 2, 3]


@pytest.mark.parametrize(("damage", "epochs"), [(None, [2]), ("cut", [0, 1, 2]), ("changed", [0, 1, 2])])
def test_training_goes_on_from_a_sound_checkpoint(unbroken, tiny, tmp_path, monkeypatch, damage, epochs):
    shutil.copytree(unbroken / "cache", tmp_path / "cache", ignore=shutil.ignore_patterns("parser"))
    overrides, step, trained = (*tiny, *LONGER, f"cache_dir={tmp_path / 'cache'}"), TrainingModule.training_step, []

    def failing(module, batch):
        return step(module, batch) if module.current_epoch < 2 else 1 / 0

    monkeypatch.setattr(TrainingModule, "training_step", failing)
    with pytest.raises(ZeroDivisionError):
        treeshift.train(*overrides, output_dir=tmp_path)
    [checkpoint] = tmp_path.glob("cache/parser/*/last.ckpt")
    saved = checkpoint.read_bytes()
    weight = zipfile.ZipFile(checkpoint).read(f"{zipfile.ZipFile(checkpoint).namelist()[0].split('/')[0]}/data/0")
    checkpoint.write_bytes({None: saved, "cut": saved[:1000], "changed": saved.replace(weight, weight[::-1])}[damage])

    def counting(module, batch):
        trained.append(module.current_epoch)
        return step(module, batch)

    monkeypatch.setattr(TrainingModule, "training_step", counting)
    treeshift.train(*overrides, output_dir=tmp_path)
    assert sorted(set(trained)) == epochs
    assert outcome(tmp_path) == outcome(unbroken)


def test_a_warm_cache_redoes_no_stage(unbroken, tiny, tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "_build", lambda entry, _: pytest.fail(f"{entry} was built again"))
    treeshift.train(*tiny, *LONGER, f"cache_dir={unbroken / 'cache'}", output_dir=tmp_path)
    assert outcome(tmp_path) == outcome(unbroken)


def test_two_jobs_share_a_cold_cache(unbroken, tiny, tmp_path):
    command = ("train", *tiny, *LONGER, f"cache_dir={tmp_path / 'cache'}")
    jobs = [Command(*command, f"output_dir={tmp_path / name}") for name in "ab"]
    output = "".join(job.succeed() for job in jobs)
    assert [output.count(f"{stage}: computing") for stage in ("lm", "parser")] == [1, 1]
    assert outcome(tmp_path / "a") == outcome(tmp_path / "b") == outcome(unbroken)


@pytest.mark.parametrize(
    ("name", "content"), [("result", "wrong"), ("result", None), ("manifest.json", "[1"), ("manifest.json", None)]
)
def test_a_damaged_entry_is_rebuilt(tmp_path, name, content):
    def stage():
        return Cache(tmp_path).folder("stage", lambda folder: (folder / "result").write_text("right"))

    damaged = stage() / name
    damaged.write_text(content) if content else damaged.unlink()
    assert (stage() / "result").read_text() == "right"
    assert read_json(damaged.with_name("manifest.json"))["files"]


def test_a_key_follows_contents_and_not_names(tmp_path):
    for name, text in {"a/file": "one", "b/file": "one", "c/file": "two"}.items():
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text(text)
    for pattern in ("{}", "{}/file"):
        a, b, c = (digest(tmp_path / pattern.format(name)) for name in "abc")
        assert a == b != c
    values = [1, 1.0, "1", [1], [[1], 2], [[1, 2]], {"1": 1}, None, np.ones(2), np.ones((1, 2)), np.ones(2, int)]
    assert len(set(map(digest, values))) == len(values)
