"""A score is what it claims to be."""

import shutil
from dataclasses import replace

import pytest
from jobs import SAMPLE, read_json, weights

import treeshift
from treeshift import InputError, Sentence
from treeshift.experiment.loading import paper
from treeshift.reporting.record import trees_digest
from treeshift.treebank.overlap import fingerprints, without

ENGLISH = treeshift.read(SAMPLE / "en-train.conllu")


def test_sentences_are_compared_by_content_and_short_ones_may_recur():
    long, short = Sentence.of(["I", "can", "not", "see", "you", "."]), Sentence.of(["Thanks", "!"])
    respelt = Sentence.of(["you", "i", "cannot", "see", "."])
    assert without([long, short, *ENGLISH[:9]], fingerprints([respelt, short, *ENGLISH[9:20]])) == [short, *ENGLISH[:9]]
    assert without([long, short, *ENGLISH[:9]], fingerprints([long, short])) == ENGLISH[:9]
    wordless = [replace(tree, forms=("_",) * len(tree)) for tree in ENGLISH[:20]]
    assert without(wordless[:10], fingerprints(wordless[9:])) == wordless[:9]


@pytest.mark.parametrize("key", ["train", "dev"])
def test_scored_trees_are_neither_trained_on_nor_choose_the_epoch(finished, tiny, slices, tmp_path, key):
    leaky = [*treeshift.read(slices / f"en-{key}.conllu"), *treeshift.read(slices / "ja-test.conllu")]
    treeshift.write(leaky, tmp_path / "leaky.conllu")
    treeshift.train(*tiny, f"source.{key}={tmp_path / 'leaky.conllu'}", output_dir=tmp_path / "run")
    details = read_json(tmp_path / "run/details.json")
    assert weights(tmp_path / "run") == weights(finished)
    assert details["curves"] == read_json(finished / "details.json")["curves"]
    assert details["caveats"] == ["16 of the source's trees are also scored, so they were left out of its training."]


def test_scoring_the_training_trees_is_refused(tiny, slices, tmp_path):
    with pytest.raises(InputError, match="all the training trees are also scored"):
        treeshift.train(*tiny, f"target.test={slices / 'en-train.conllu'}", output_dir=tmp_path)


def test_only_the_papers_own_trees_count_as_its_test_set(quick, release, tmp_path, monkeypatch):
    def is_papers(name, *overrides):
        metrics = treeshift.train(*quick, "method=baseline", *overrides, output_dir=tmp_path / name)
        return metrics["data/paper_test_set"]

    assert not is_papers("other trees", "target=ja", f"data.root={release}")
    test = treeshift.read(release / "UD_Japanese-GSD/xx-ud-test.conllu.gz")
    monkeypatch.setattr(paper, "_digests", lambda: {"test": {"ja": trees_digest(test)}})
    assert is_papers("same trees", "target=ja", f"data.root={release}")
    root = shutil.copytree(release, tmp_path / "ud")
    for number, expected in {"2.2": True, "2.15": False}.items():
        (root / "UD_Chinese-GSD/release.txt").write_text(number)
        assert is_papers(number, "target=zh", f"data.root={root}") == expected


def test_a_small_source_gets_enough_steps(slices, tmp_path):
    treeshift.write(ENGLISH[:50], tmp_path / "fifty.conllu")
    files = (f"source.train={tmp_path / 'fifty.conllu'}", f"target.test={SAMPLE / 'en-dev.conllu'}")
    small = ("size.rnn.hidden=32", "size.rnn.layers=1", "logger=none", f"cache_dir={tmp_path}")
    assert treeshift.train(*files, *small, "method=baseline", output_dir=tmp_path / "run")["test/uas"] > 50


def test_a_rerun_that_dies_leaves_no_old_score(tiny, slices, tmp_path, monkeypatch):
    source = shutil.copy(slices / "en-train.conllu", tmp_path)
    overrides = (*tiny, "method=baseline", f"source.train={source}")
    treeshift.train(*overrides, output_dir=tmp_path / "run")
    treeshift.write(ENGLISH[:20], source)
    monkeypatch.setattr("treeshift.training.cluster.train", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        treeshift.train(*overrides, output_dir=tmp_path / "run")
    assert not (tmp_path / "run/metrics.json").exists()
