"""Which runs are one system, and which may be its baseline."""

from dataclasses import replace

import pytest
from records import run

from treeshift.reporting.compare import tables
from treeshift.reporting.compare.comparison import Comparison


def systems(*records):
    return {system.name: len(system.records) for system in Comparison(records).systems}


def has_gain(system, baseline):
    comparison = Comparison([system, baseline])
    return comparison.gain(comparison.systems[-1], list(comparison.golds())) is not None


def test_a_run_from_before_a_key_existed_has_its_default():
    old = run(method="minidiver")
    new = run(method="minidiver", seed=2, data={}, method__alpha=0.2, optimizer__batch_words=1500)
    other = run(method="minidiver", seed=3, data={}, method__alpha=0.9)
    assert systems(old, new, other) == {"MiniDiver KL weight=0.2": 2, "MiniDiver KL weight=0.9": 1}
    assert len(systems(old, other)) == 2


def test_keys_that_the_method_never_read_make_no_difference():
    records = [replace(run(method="mine", seed=size, ga__population=size), unused=("ga",)) for size in (5, 20)]
    assert systems(*records) == {"mine": 2}


@pytest.mark.parametrize(
    ("other", "names"),
    [
        ({"source_digest": "b", "source_trees": 2000}, ["(0 source trees)", "(2,000 source trees)"]),
        ({"source_digest": "b"}, ["(0 source trees, version 1)", "(0 source trees, version 2)"]),
        ({"text_digest": "b", "text_sentences": 9}, ["(text of 0 sentences)", "(text of 9 sentences)"]),
        ({"inputs_digest": "b", "corrected_trees": 50}, ["", "(50 corrected trees)"]),
        ({"tagged": False}, ["", "(no tags)"]),
    ],
)
def test_runs_on_other_data_are_not_seeds(other, names):
    assert list(systems(run(data={}), run(seed=2, data=other))) == [f"CURSOR {name}".strip() for name in names]


def test_the_same_data_under_another_path_is_a_seed():
    first = run(data={}, source__train="a/en.conllu", target__text="a/ja.conllu", data__root="a")
    second = run(seed=2, data={}, source__train="b/en.conllu", target__text="b/ja.conllu", data__root="b")
    assert systems(first, second) == {"CURSOR": 2}


def test_runs_of_format_1_are_told_apart_by_their_configs():
    assert len(systems(run(data__root="ud1"), run(seed=2, data__root="ud2"))) == 2
    assert len(systems(run(), run(seed=2, target__text="news.conllu"), run(seed=3, target__text="news.conllu"))) == 2
    assert not has_gain(run(source__treebanks=["German-GSD"]), run(method="baseline", source__treebanks=["English"]))
    assert has_gain(run(data={}), run(method="baseline"))


def test_a_learning_curve_has_one_system_for_each_step():
    records = [
        run(code, data={"source_digest": code, "inputs_digest": f"{code}{count}", "corrected_trees": count})
        for code in ("ha", "say")
        for count in (10, 50)
    ]
    assert systems(*records) == {"CURSOR (10 corrected trees)": 2, "CURSOR (50 corrected trees)": 2}


@pytest.mark.parametrize("other", [{"source_digest": "b"}, {"inputs_digest": "b"}, {"tagged": False}, {"raw": True}])
def test_a_baseline_from_other_data_gives_no_gain_and_says_so(other):
    records = [run(data=other), run(method="baseline", data={})]
    assert not has_gain(*records)
    assert "the baseline was trained on other data" in results_note(records)


def test_each_language_needs_a_baseline_on_its_own_data():
    records = [run(data={}), run("hi", data={"source_digest": "b"})]
    comparison = Comparison([*records, *(run(code, "baseline", data={}) for code in ("ja", "hi"))])
    gains = {gold.language: comparison.gain(comparison.systems[1], [gold]) for gold in comparison.golds()}
    assert (gains["ja"] is not None, gains["hi"]) == (True, None)


def test_a_score_that_is_not_zero_shot_or_is_from_raw_text_says_so():
    assert "without gold tags for CURSOR: it was given raw text" in results_note([run(data={"raw": True})])
    assert "not zero-shot for CURSOR" in results_note([run(data={"zero_shot": False})])


def results_note(records):
    return tables.languages(Comparison(records)).note
