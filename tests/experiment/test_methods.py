import shutil
from dataclasses import replace

import numpy as np
import pytest
from jobs import SAMPLE, weights
from official import validation_errors
from safetensors.torch import load_file, save_file

import treeshift
from treeshift.recipes.common import ensemble

METHODS = {
    "baseline": "method=baseline",
    "cursor": "method=cursor",
    "cursor_ensemble": "method=cursor_ensemble source.similarity_range=[-4,-2]",
    "minidiver": "method=minidiver method.steps=2",
    "lagrarelax": "method=lagrarelax target.wals.adposition=1 target.wals.object=1",
    "grammar": "method=grammar",
    "grammar with the other parser": "method=grammar encoder=selfatt decoder=stack method.self_training=1",
    "grammar with two parsers": "method=grammar method.tags_parser=true method.self_training=1 PRETRAINED",
    "cursor with a frozen encoder": "method=cursor PRETRAINED",
    "cursor with a tuned encoder": "method=cursor PRETRAINED features.fine_tune=true",
    "cursor with word vectors": "features=fasttext features.source_vectors=VECTORS features.target_vectors=VECTORS",
    "duster": "method=duster method.english=ENGLISH method.encoder=ENCODER method.min_coverage=0 PRETRAINED",
}


@pytest.fixture
def train(tiny, tiny_encoder, tmp_path, monkeypatch):
    monkeypatch.setattr(ensemble, "familiarity", lambda *_: 0.6)  # the random encoder knows no language
    (tmp_path / "words.vec").write_text("3 2\nthe 1 0\nは 0 1\nを 1 1\n", encoding="utf-8")
    treeshift.write(treeshift.read(SAMPLE / "en-train.conllu")[:20], tmp_path / "english.conllu")
    places = {
        "PRETRAINED": "features=pretrained features.model=ENCODER features.projection=8",
        "ENCODER": tiny_encoder,
        "VECTORS": tmp_path / "words.vec",
        "ENGLISH": tmp_path / "english.conllu",
    }

    def train(overrides, name="run"):
        for place, value in places.items():
            overrides = overrides.replace(place, str(value))
        return treeshift.train(*tiny, *overrides.split(), output_dir=tmp_path / name)

    return train


@pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)
def test_a_method_sees_no_tree_of_the_target_and_its_saved_model_is_whole(train, method, slices, tmp_path):
    """One run has gold trees in its text and its test set. The other has none in its text, and scores wrong ones."""
    text, test = treeshift.read(SAMPLE / "ja-test.conllu")[-20:], treeshift.read(slices / "ja-test.conllu")
    chains = [tree.with_tree(range(len(tree)), ["root", *["dep"] * (len(tree) - 1)]) for tree in test]
    files = {"trees": (text, test), "blank": ([treeshift.Sentence.of(tree.forms, tree.upos) for tree in text], chains)}
    for name, (own_text, gold) in files.items():
        treeshift.write(own_text, tmp_path / f"{name}-text.conllu")
        treeshift.write(gold, tmp_path / f"{name}-gold.conllu")
        own = f"target.text={tmp_path / name}-text.conllu cache_dir={tmp_path / name}-cache"
        train(
            f"{method} {own} target.dev={tmp_path / name}-gold.conllu target.test={tmp_path / name}-gold.conllu", name
        )
    assert weights(tmp_path / "trees") == weights(tmp_path / "blank")

    predicted = treeshift.read(tmp_path / "trees/predictions.conllu")
    assert predicted == treeshift.read(tmp_path / "blank/predictions.conllu")
    parser = replace(treeshift.load(tmp_path / "trees/model", "cpu"), exact=True)
    if not parser.needs_tags:  # the run hid them
        test = [replace(tree, upos=("_",) * len(tree)) for tree in test]
    assert parser.parse(test) == predicted
    assert parser.parse(test[3:4]) == predicted[3:4]


@pytest.mark.parametrize("fine_tune", ["false", "true"])
def test_an_encoder_changed_in_place_is_trained_on_anew(train, tiny_encoder, tmp_path, fine_tune):
    encoder = shutil.copytree(tiny_encoder, tmp_path / "encoder")
    overrides = f"method=baseline PRETRAINED features.model={encoder} features.fine_tune={fine_tune}"
    train(overrides)
    before, tensors = weights(tmp_path / "run"), load_file(tiny_encoder / "model.safetensors")
    save_file({name: tensor.flip(0) for name, tensor in tensors.items()}, encoder / "model.safetensors")
    train(overrides)
    assert weights(tmp_path / "run") != before


@pytest.mark.parametrize(("lowest", "highest"), [(-9, -8), (-4, -1), (-1, 0)])
def test_gamma_follows_equation_5(train, lowest, highest):
    metrics = train(f"method=cursor_ensemble source.similarity_range=[{lowest},{highest}]")
    equation = 0.5 * (1 - (highest - metrics["similarity/before"]) / (highest - lowest))
    assert metrics["ensemble/gamma"] == pytest.approx(np.clip(equation, 0, 0.5))


@pytest.mark.parametrize(
    ("overrides", "reason"),
    [
        ("method=lagrarelax decoder=stack", "Use decoder=graph"),
        ("method=cursor_ensemble method.gamma=0.2 decoder=stack", "Use decoder=graph"),
        ("method=cursor_ensemble", "treeshift similarity"),
        ("features.tag_size=0", "nothing else to read"),
        ("method=lagrarelax PRETRAINED features.tag_size=0", "hides the tags"),
        ("method=grammar method.tags_parser=true decoder=stack", "Use decoder=graph"),
        ("method=grammar +method.known.object=before", "'object' is not a class"),
    ],
)
def test_a_combination_that_makes_no_sense_is_refused(train, overrides, reason):
    with pytest.raises(treeshift.InputError, match=reason):
        train(overrides)


def test_a_treebank_without_its_words_is_refused_by_a_parser_that_reads_words(train, slices, tmp_path):
    trees = treeshift.read(slices / "en-train.conllu")
    treeshift.write([replace(tree, forms=("_",) * len(tree)) for tree in trees], tmp_path / "blank.conllu")
    with pytest.raises(treeshift.InputError, match="use features=tags"):
        train(f"method=baseline PRETRAINED source.train={tmp_path / 'blank.conllu'}")


def test_each_step_of_the_grammar_method_can_be_switched_off(train, tmp_path):
    steps = "method.many_orders=false method.search=false method.adapt=false method.self_training=0"
    train(f"method=grammar {steps}", "none")
    train("method=baseline", "baseline")
    assert weights(tmp_path / "none") == weights(tmp_path / "baseline")


def test_vectors_that_do_not_know_the_target_are_left_out(train, tmp_path, monkeypatch):
    monkeypatch.setattr(ensemble, "familiarity", lambda *_: 0.1)
    train("method=grammar method.tags_parser=true PRETRAINED", "unknown")
    train("method=grammar", "tags")
    assert weights(tmp_path / "unknown") == weights(tmp_path / "tags")
    assert treeshift.load(tmp_path / "unknown/model").embedder is None


def test_a_corrected_grammar_is_followed(tiny, tmp_path):
    def sides_of_objects(name, *overrides):
        treeshift.reorder(*tiny, "method=grammar", *overrides, output_dir=tmp_path / name)
        trees = treeshift.read(tmp_path / name / "reordered.conllu")
        assert not validation_errors(tmp_path / name / "reordered.conllu")
        arcs = [
            (word, *arc) for tree in trees for word, arc in enumerate(zip(tree.heads, tree.deprels, strict=True), 1)
        ]
        return {"after" if word > head else "before" for word, head, deprel in arcs if deprel == "obj"}

    assert sides_of_objects("stated", "+method.known.obj=before") == {"before"}
    found = (tmp_path / "stated/grammar.yaml").read_text(encoding="utf-8")
    corrected = found.replace("\nobj: before", "\nobj: after").replace("\nobj_pronoun: before", "\nobj_pronoun: 1")
    (tmp_path / "mine.yaml").write_text(corrected, encoding="utf-8")
    assert sides_of_objects("corrected", f"method.grammar={tmp_path}/mine.yaml") == {"after"}
