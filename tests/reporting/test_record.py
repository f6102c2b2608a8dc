import json
from dataclasses import replace

import numpy as np
import pytest
from records import config_of, run
from trees import arrays_of, random_trees, tree

from treeshift.reporting import examples, record
from treeshift.reporting.compare import runs
from treeshift.runtime.errors import InputError


def test_save_then_load_changes_nothing(tmp_path):
    saved = run(sections={"grammar": [{"name": "obj"}]}, label="naïve")
    draft = replace(tree([2, 0]), misc=("SpaceAfter=No|Confidence=0.87", "_"))
    trained_on = record.TrainingData(source_digest="a", treebanks=("English-EWT",), raw=True)
    saved = replace(saved, trained_on=trained_on, unused=("ga",), drafts=examples.drafts([draft]))
    assert saved.drafts[0].confidence == (0.87, None)
    record.save(saved, tmp_path)
    assert record.load(tmp_path) == saved
    assert json.loads((tmp_path / "metrics.json").read_text()) == saved.metrics


def test_a_run_whose_details_cannot_be_saved_is_not_finished(tmp_path):
    record.save(run(), tmp_path)
    with pytest.raises(TypeError):
        record.save(run(sections={"grammar": object()}), tmp_path)
    assert not (tmp_path / "metrics.json").exists()


@pytest.mark.parametrize(
    ("content", "cause"),
    [("{", "not a JSON object"), ('{"format": 99}', "format 99"), ('{"format": 1}', "config: Field required")],
)
def test_damaged_details_are_named(tmp_path, content, cause):
    record.save(run(), tmp_path)
    (tmp_path / "details.json").write_text(content)
    with pytest.raises(InputError, match=f"details.json: {cause}"):
        record.load(tmp_path)


def test_mirroring_the_targets_own_trees_moves_every_relation():
    mirrored = run()
    assert set(mirrored.delta("before").values()) == {0}
    assert mirrored.delta("after") == pytest.approx(
        {relation: abs(1 - 2 * share) for relation, share in mirrored.directions["before"].items()}
    )


def test_examples_follow_words_through_repeats_and_drops():
    source = [tree([2, 0], forms=["a", "b"]), tree([2, 0, 2], forms=["the", "dog", "barks"])]
    reshaped = arrays_of(source).select(np.array([1, 1])).reordered(np.array([2, 1, 3, 4, 5]))
    (example,) = examples.reorderings(source, reshaped)
    assert example.before.forms == ("the", "dog", "barks")
    assert (example.after.forms, example.after.heads, example.order) == (("barks", "dog"), (2, 0), (2, 1))


def test_a_run_without_gold_trees_has_no_scores():
    nothing = dict.fromkeys(["reshaped", "gold", "predicted"])
    described = record.describe(
        config=config_of(), metrics={}, caveats=[], curves={}, source=random_trees(0, 5), sections={}, **nothing
    )
    assert (described.split, described.sentences, list(described.directions)) == (None, [], ["before"])


def test_runs_are_found_once_at_any_depth_and_unfinished_ones_noted(tmp_path, caplog):
    for name in ("job/10", "job/2", "deep/er/ja"):
        record.save(run(), tmp_path / name)
    (tmp_path / "job/metrics.json").write_text("{}")
    (tmp_path / "job/loop").symlink_to(tmp_path)
    (tmp_path / "killed").mkdir()
    (tmp_path / "killed/config.yaml").touch()
    found = runs.find(tmp_path, tmp_path / "job")
    assert [one.folder.relative_to(tmp_path).as_posix() for one in found] == ["deep/er/ja", "job/2", "job/10"]
    assert caplog.messages == [f"{tmp_path / 'killed'}: skipped, since no training has finished there"]
    with pytest.raises(InputError, match="no finished run"):
        runs.find(tmp_path / "killed")


def test_selection(tmp_path):
    no, ja, hi = run("no"), run("ja", label="best", ga__mutation_rate=1.0), run("hi", "baseline")
    records = [no, ja, replace(hi, folder=tmp_path / "hebrew/hi")]
    assert runs.select(records, ["target=hi,no"]) == [hi, no]
    assert runs.select(records, ["method!=baseline", "label=null"]) == [no]
    assert runs.select(records, ["ga.mutation_rate=1"]) == [ja]
    assert runs.select(records, ["folder=heb*"]) == [hi]
    for condition, cause in {
        "metod=x": "has the key 'metod'",
        "folder=heb": "no run is left",
        "ja": "KEY=VALUE",
    }.items():
        with pytest.raises(InputError, match=cause):
            runs.select(records, [condition])
