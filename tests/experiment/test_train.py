import shutil
from dataclasses import replace
from statistics import fmean

import pytest
import yaml
from filelock import FileLock
from jobs import Command, read_json, weights

import treeshift
from treeshift import InputError
from treeshift.analysis.scores import score


def snapshot(folder):
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.rglob("*") if path.is_file()}


def test_a_run_folder_agrees_with_its_model(finished, slices):
    gold, predicted = treeshift.read(slices / "ja-test.conllu"), treeshift.read(finished / "predictions.conllu")
    parsed = replace(treeshift.load(finished / "model"), exact=True).parse(gold)
    assert [(s.heads, s.deprels) for s in parsed] == [(s.heads, s.deprels) for s in predicted]
    metrics = read_json(finished / "metrics.json")
    assert metrics["test/uas"] == score(gold, predicted).uas
    assert {"seconds/lm", "seconds/reorder", "seconds/parser"} <= metrics.keys()
    assert yaml.safe_load((finished / "config.yaml").read_bytes())["ga"]["population"] == 5


def test_word_and_tag_columns_with_no_gold_trees_give_the_same_model(finished, tiny, slices, tmp_path):
    text = treeshift.read(slices / "ja-text.conllu")
    blocks = ("".join(f"{form}\t{tag.lower()}\r\n" for form, tag in zip(s.forms, s.upos, strict=True)) for s in text)
    (tmp_path / "tiếng=1.txt").write_bytes("\r\n".join(blocks).encode("utf-8-sig"))
    overrides = (*tiny, f'target.text="{tmp_path}/tiếng=1.txt"', "target.test=null", "target.name=nan")
    metrics = treeshift.train(*overrides, output_dir=tmp_path / "run")
    assert "test/uas" not in metrics
    assert weights(tmp_path / "run") == weights(finished)
    assert treeshift.train(*overrides, output_dir=tmp_path / "run") == metrics


def test_a_finished_run_is_left_alone_and_another_config_is_refused(finished, tiny):
    before = snapshot(finished)
    assert treeshift.train(*tiny, "logger=offline", output_dir=finished) == read_json(finished / "metrics.json")
    with pytest.raises(InputError, match="holds a run with seed=1, not 2"):
        treeshift.train(*tiny, "seed=2", output_dir=finished)
    assert snapshot(finished) == before


def test_a_changed_input_or_a_lost_model_starts_the_run_again(tiny, slices, tmp_path):
    gold, folder = treeshift.read(slices / "ja-test.conllu"), tmp_path / "run"
    for count in (3, 5):
        treeshift.write(gold[:count], tmp_path / "test.conllu")
        treeshift.train(*tiny, f"target.test={tmp_path / 'test.conllu'}", output_dir=folder)
        assert len(treeshift.read(folder / "predictions.conllu")) == count
    (folder / "model").rename(tmp_path / "model")
    treeshift.train(*tiny, f"target.test={tmp_path / 'test.conllu'}", output_dir=folder)
    assert weights(folder) == weights(tmp_path)


@pytest.mark.parametrize(
    ("name", "content"),
    [("config.yaml", "a: 1"), ("config.yaml", "{"), ("model/notes.txt", "mine"), ("report.html", "mine")],
)
def test_a_users_own_files_are_never_lost(tiny, tmp_path, name, content):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text(content)
    before = snapshot(tmp_path)
    with pytest.raises(InputError, match="is not from a run"):
        treeshift.train(*tiny, output_dir=tmp_path)
    assert snapshot(tmp_path) == before


def test_two_runs_cannot_use_one_folder_at_once(tiny, tmp_path):
    with FileLock(tmp_path / ".treeshift-lock"), pytest.raises(InputError, match="another run is using"):
        treeshift.train(*tiny, output_dir=tmp_path)


def test_several_targets_have_means_and_name_their_stand_ins(quick, release, tmp_path, caplog):
    metrics = treeshift.train(
        *quick, "targets=[hi,cs,no]", "tuning=true", "method=baseline", f"data.root={release}", output_dir=tmp_path
    )
    own = {code: read_json(tmp_path / code / "metrics.json") for code in ("hi", "cs", "no")}
    for key in ("dev/uas", "test/las"):
        assert metrics[f"{key}_mean"] == fmean(scores[key] for scores in own.values())
    assert [metrics[f"{code}/data/stand_in"] for code in own] == [True, True, False]
    assert own["no"]["data/text_split"] == "half of dev"
    assert len({weights(tmp_path / code) for code in own}) == 1
    for code, used in {"hi": "Hindi-PUD", "cs": "Czech-CAC"}.items():
        reports = (
            path.read_text(encoding="utf-8") for path in (tmp_path / "report.html", tmp_path / code / "report.html")
        )
        assert all(f"The target is {used}, not the paper" in text for text in (caplog.text, *reports))


def test_any_language_is_a_source(quick, release, tmp_path, caplog):
    metrics = treeshift.train(*quick, "source=hi", "target=he", f"data.root={release}", output_dir=tmp_path)
    assert "its dev split is trained on" in caplog.text
    assert (metrics["data/source_stand_in"], metrics["data/stand_in"]) == (True, False)
    assert "dev/uas" not in metrics  # it was the tagged text


def test_the_demo_runs_twice(tmp_path):
    first, second = (Command("demo", cwd=tmp_path, env={"TREESHIFT_CACHE": "cache"}).succeed() for _ in range(2))
    assert first == second
    baseline, cursor = (read_json(tmp_path / "runs/demo" / name / "metrics.json") for name in ("baseline", "cursor"))
    assert cursor["test/uas"] > baseline["test/uas"] + 10
    plain, corrected = (read_json(tmp_path / "runs/demo" / name / "metrics.json") for name in ("plain", "corrected"))
    assert corrected["test/las"] > plain["test/las"] + 10
    assert all(text in first for text in (f"{cursor['test/uas']:.1f}", "runs/demo/report.html", "no benchmark"))


def test_a_folder_from_before_a_key_existed_is_recognised(finished, tiny, tmp_path):
    folder = shutil.copytree(finished, tmp_path / "run")
    config = yaml.safe_load((folder / "config.yaml").read_bytes())
    del config["callbacks"], config["lm"]["clip"]
    (folder / "config.yaml").write_text(yaml.safe_dump(config))
    with pytest.raises(InputError, match=r"holds a run with lm\.clip"):
        treeshift.train(*tiny, "lm.clip=1", output_dir=folder)
    assert treeshift.train(*tiny, output_dir=folder)["test/uas"] == read_json(finished / "metrics.json")["test/uas"]


@pytest.mark.parametrize("name", ["model/model.safetensors", "predictions.conllu"])
def test_a_rerun_mends_a_result_and_keeps_what_may_be_an_edit(finished, tiny, tmp_path, name):
    folder = shutil.copytree(finished, tmp_path / "run")
    (folder / name).write_text("mine")
    treeshift.train(*tiny, output_dir=folder)
    assert (folder / name).read_bytes() == (finished / name).read_bytes()
    assert [path.read_text() for path in folder.glob("edited-*/*")] == ["mine"] * name.endswith(".conllu")


@pytest.mark.parametrize(
    ("name", "old", "new"), [("model.json", b'"arc_weight": 1', b'"arc_weight": 3'), ("model.safetensors", b"", b"")]
)
def test_a_model_that_is_not_as_it_was_saved_is_refused(finished, tmp_path, name, old, new):
    model = shutil.copytree(finished / "model", tmp_path / "model")
    content = (model / name).read_bytes()
    (model / name).write_bytes(
        content.replace(old, new) if old else content[:-9] + bytes([content[-9] ^ 1]) + content[-8:]
    )
    with pytest.raises(InputError, match=f"{name} has changed since it was saved"):
        treeshift.load(model)
