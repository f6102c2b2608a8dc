"""The pool as a source, and methods that need tags on a text that has none."""

from dataclasses import replace

import numpy as np
import pytest
from jobs import SAMPLE, read_json

import treeshift
from treeshift import InputError
from treeshift.recipes import TargetData
from treeshift.recipes.pooling.adaptation import Adaptation, AdaptationConfig
from treeshift.recipes.pooling.confidence import ConfidenceConfig, calibrated
from treeshift.training.context import Context
from treeshift.training.parser_module import TrainingConfig
from treeshift.treebank.pool import pool_entries


def trained(pooled, folder, *overrides):
    return treeshift.train(*pooled, *overrides, output_dir=folder)


def test_projected_trees_join_the_pool(pooled, tmp_path):
    lines = [" ".join(tree.forms) for tree in treeshift.read(SAMPLE / "en-dev.conllu")]
    for name, text in {"en.txt": lines, "short.txt": lines[1:]}.items():
        (tmp_path / name).write_text("\n".join(text), encoding="utf-8")
    text = f"target.text={tmp_path / 'en.txt'}"
    metrics = trained(
        pooled, tmp_path / "run", text, f"method.english={tmp_path / 'en.txt'}", "method.min_coverage=0.1"
    )
    assert metrics["projection/kept"] > len(lines) / 2
    assert "corrected" in read_json(tmp_path / "run/details.json")["curves"]
    with pytest.raises(InputError, match=r"line 40: this sentence has no partner.* but .*short\.txt has 39"):
        trained(pooled, tmp_path / "other", text, f"method.english={tmp_path / 'short.txt'}")


def test_a_projected_arc_is_learnt_only_where_the_parser_is_unsure(pooled, tmp_path):
    trained(pooled, tmp_path)
    parser, text = treeshift.load(tmp_path / "model"), treeshift.read(tmp_path / "parsed.conllu")
    text = [treeshift.Sentence.of(sentence.forms) for sentence in text]
    chains = [one.with_tree(range(len(one)), ["root"] + ["obj"] * (len(one) - 1)) for one in text]
    adaptation = Adaptation.of(parser, text, TargetData(text), [], AdaptationConfig(), TrainingConfig(), Context())
    parser = calibrated(parser, adaptation.text, 50, ConfidenceConfig())
    is_sure = np.concatenate(parser.confidences(text)) >= 0.5
    own, projected = (np.concatenate([tree.heads for tree in trees]) for trees in (parser.parse(text), chains))
    assert set(is_sure[own != projected]) == {False, True}
    learnt = adaptation.with_projected(chains, parser).projected.trees.heads
    assert learnt.tolist() == np.where(is_sure, own, projected).tolist()


def test_a_parser_is_rebuilt_in_a_shell_that_names_other_data_folders(pooled, tmp_path, monkeypatch):
    before = trained(pooled, tmp_path / "run")
    monkeypatch.setenv("TREESHIFT_DATA", str(tmp_path))
    assert trained(pooled, tmp_path / "run")["test/las"] == before["test/las"]


def test_the_accuracy_to_expect_does_not_depend_on_self_training(pooled, tmp_path):
    runs = [trained(pooled, tmp_path / str(rounds), f"method.adaptation.rounds={rounds}") for rounds in (0, 1)]
    assert runs[0]["expected/las"] == runs[1]["expected/las"]


def test_nothing_but_the_forms_of_the_test_set_reaches_the_run(pooled, slices, tmp_path):
    gold = treeshift.read(slices / "ja-test.conllu")

    def altered(tree):
        words = len(tree)
        columns = {"lemmas": "the", "upos": "VERB", "xpos": "VB", "feats": "ExtPos=ADP", "misc": "Gloss=dog"}
        tree = replace(tree, **{name: (value,) * words for name, value in columns.items()})
        return tree.with_tree(range(words), ["root"] + ["obj"] * (words - 1))

    treeshift.write(map(altered, gold), tmp_path / "altered.conllu")
    runs = []
    for name, test in {"a": slices / "ja-test.conllu", "b": tmp_path / "altered.conllu"}.items():
        metrics = trained(pooled, tmp_path / name, f"target.test={test}", f"cache_dir={tmp_path / name}-cache")
        parses = treeshift.read(tmp_path / name / "predictions.conllu")
        runs.append((metrics["test/upos"], [(one.lemmas, one.upos, one.heads, one.deprels) for one in parses]))
    assert runs[0][1] == runs[1][1]
    assert runs[0][0] != runs[1][0]


def test_hidden_tags_give_what_no_tags_give(pooled, slices, tmp_path):
    trained(pooled, tmp_path / "bare")
    trained(pooled, tmp_path / "hidden", f"target.text={slices / 'ja-text.conllu'}", "data.tags=false")
    bare, hidden = (treeshift.read(tmp_path / name / "parsed.conllu") for name in ("bare", "hidden"))
    assert [(one.upos, one.heads) for one in bare] == [(one.upos, one.heads) for one in hidden]


@pytest.mark.parametrize("method", ["cursor", "grammar"])
def test_a_method_that_needs_tags_predicts_them(method, quick, pool_data, slices, tmp_path):
    metrics = treeshift.train(*quick, *pool_data, f"method={method}", output_dir=tmp_path)
    assert metrics["test/upos"] > 0
    text = [treeshift.Sentence.of(tree.forms) for tree in treeshift.read(slices / "ja-test.conllu")]
    parses, saved = treeshift.load(tmp_path / "model").parse(text), treeshift.read(tmp_path / "predictions.conllu")
    assert [(one.upos, one.heads) for one in parses] == [(one.upos, one.heads) for one in saved]


def test_a_target_that_is_in_the_pool_is_not_zero_shot(pooled, pool_root, slices, tmp_path):
    seen = treeshift.read(pool_entries()[0].file(pool_root))[:4]
    treeshift.write([*seen, *treeshift.read(slices / "ja-test.conllu")], tmp_path / "test.conllu")
    trained(pooled, tmp_path / "run", "target.name=en", f"target.test={tmp_path / 'test.conllu'}")
    details = read_json(tmp_path / "run" / "details.json")
    assert not details["trained_on"]["zero_shot"]
    assert len(details["sentences"]) == 16
    assert "not zero-shot" in (tmp_path / "run" / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(("language", "kept"), [("en", True), ("ja", False)])
def test_the_pools_letters_are_kept_only_for_its_own_languages(language, kept, pooled, tmp_path):
    trained(pooled, tmp_path, f"target.name={language}", "method.adaptation.rounds=0")
    assert treeshift.load(tmp_path / "model").members[0].network.embedding.ngrams.weight.any() == kept


def test_a_base_stands_in_for_the_pool(pooled, tmp_path):
    base = f"method.base={tmp_path / 'base'}"
    trained(pooled, tmp_path / "first", base)
    trained(pooled, tmp_path / "second", base, f"source.root={tmp_path / 'nothing'}", f"cache_dir={tmp_path / 'cache'}")
    assert treeshift.read(tmp_path / "first/parsed.conllu") == treeshift.read(tmp_path / "second/parsed.conllu")
    assert "English-EWT (CC BY-SA 4.0)" in (tmp_path / "base" / "README.md").read_text(encoding="utf-8")
    for setting, cause in {"size.arc=9": "arc_size=8", "source.exclude=[de]": "other treebanks"}.items():
        with pytest.raises(InputError, match=cause):
            trained(pooled, tmp_path / "third", base, setting)


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("source.exclude=[xx]", "'xx' is not in the pool"),
        ("+source.weights.fr=2", "no treebank that is used"),
        ("source.languages=[fr]", "treeshift download pool"),
        ("method.like=[fr]", "'fr' is not in the pool"),
        ("source.languages=[]", "no treebank left"),
    ],
)
def test_a_pool_that_cannot_be_had_is_refused(setting, cause, pooled, tmp_path):
    with pytest.raises(InputError, match=cause):
        trained(pooled, tmp_path, setting)


def test_a_users_own_treebank_joins_the_pool(pooled, slices, tmp_path):
    own = tmp_path / "fo_own.conllu"
    treeshift.write(treeshift.read(slices / "en-dev.conllu"), own)
    metrics = trained(pooled, tmp_path / "run", f"source.extra=[{own}]", "method.like=[fo]")
    assert metrics["neighbours/fo_own.conllu"] > metrics["neighbours/English-EWT"]
    assert r"fo\_own.conllu" in (tmp_path / "run/model/README.md").read_text(encoding="utf-8")
