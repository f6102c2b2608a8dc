"""What the user types takes effect as typed, or is refused."""

import pytest
from jobs import Command, read_json, weights

import treeshift
from treeshift import InputError
from treeshift.experiment.config.overrides import quoted
from treeshift.experiment.entry import compose


@pytest.mark.parametrize("text", ["2024_01_05", "007", "1.10", "1e3", "nan", "True", "-1"])
def test_text_that_looks_like_a_number_stays_text(text):
    keys = ("label", "output_dir", "target.name", "logger.project")
    composed = compose("train", [f"{key}={text}" for key in keys]).composed
    assert [composed["label"], composed["output_dir"], composed["target"]["name"], composed["logger"]["project"]] == [
        text
    ] * 4


@pytest.mark.parametrize("text", ["a b,c=d.txt", "tiếng", 'a"b\\', "${seed}", "\\${x", "null", "[1]"])
def test_quoted_text_comes_back(text):
    assert compose("train", [f"label={quoted(text)}"]).composed["label"] == text


def test_a_file_of_ones_own_means_a_language_of_ones_own():
    composed = compose("train", ["target.text=mine.txt", "source.train=mine.conllu"]).composed
    for role in ("source", "target"):
        assert (composed[role]["name"], composed[role]["treebanks"]) == ("custom", [])
    assert compose("train", ["target.text=mine.txt", "target=ja"]).composed["target"]["name"] == "ja"


@pytest.mark.parametrize(
    ("overrides", "cause"),
    [
        ("source=[de,en]", "a run has one source. For several, give source=pool"),
        ("encoder=[rnn,selfatt]", "give -m encoder=rnn,selfatt"),
        ("source.test=a", "source.test: nothing reads"),
        ("source.wals.object=1", "source.wals.object: nothing reads"),
        ("target=sample_ja target.train=a", "target.train would only stand in"),
        ("target=custom target.treebanks=[Japanese-GSD,Chinese-GDS]", "Chinese-GDS is not there"),
        ("target=ja source=custom source.treebanks=[English-EWT,Englsh-GUM]", "Englsh-GUM is not there"),
        ("target=hi targets=[ja]", "replaces target"),
        ("targets=[zh,ja] method=grammar +method.known.obj=before", "method.known.obj describes one language"),
        ("method=grammar method.grammar=10", "must be text"),
    ],
)
def test_a_setting_that_would_be_ignored_is_refused(quick, release, tmp_path, overrides, cause):
    with pytest.raises(InputError, match=cause):
        treeshift.train(*quick, f"data.root={release}", *overrides.split(), output_dir=tmp_path / "run")


def test_a_key_of_another_method_is_named_and_a_sweep_over_it_is_refused(tiny, tmp_path, caplog):
    treeshift.train(*tiny, "method=baseline", "ga.population=3", "size.stack.hidden=3", output_dir=tmp_path / "run")
    assert all(f"{key} has no effect" in caplog.text for key in ("ga.population", "size.stack.hidden"))
    code, output = Command("train", "-m", *tiny, "method=baseline", "ga.population=3,4", cwd=tmp_path).wait()
    assert code == 1
    assert "would give the same result" in output


def test_each_of_targets_is_run_as_it_would_be_alone(quick, release, tmp_path):
    (tmp_path / "ja.txt").write_text("obj: before\n")
    (tmp_path / "zh.txt").write_text("obj: after\n")
    common = (*quick, f"data.root={release}", "method=grammar", "method.self_training=0")
    treeshift.train(
        *common, "targets=[ja,zh]", f"method.grammar={tmp_path}/${{target.name}}.txt", output_dir=tmp_path / "both"
    )
    alone = treeshift.train(*common, "target=zh", f"method.grammar={tmp_path}/zh.txt", output_dir=tmp_path / "zh")
    assert weights(tmp_path / "both/zh") == weights(tmp_path / "zh")
    assert read_json(tmp_path / "both/metrics.json")["zh/test/uas"] == alone["test/uas"]
