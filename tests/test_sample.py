from importlib import resources

import pytest
from official import validation_errors

from treeshift.treebank.reading import read, read_trees
from treeshift.treebank.sentence import BLANK, NO_HEAD, UPOS

SAMPLE = resources.files("treeshift") / "sample"
TREES = ("en-train.conllu", "en-dev.conllu", "ja-test.conllu")
TEXT = "ja-text.conllu"


@pytest.mark.parametrize("name", [*TREES, "ja-corrected.conllu"])
def test_trees_pass_the_official_validator(name):
    assert read_trees(SAMPLE / name)
    assert validation_errors(SAMPLE / name, level=3) == []


def test_the_text_has_tags_and_no_trees():
    sentences = read(SAMPLE / TEXT)
    assert {tag for sentence in sentences for tag in sentence.upos} <= set(UPOS)
    assert {head for sentence in sentences for head in sentence.heads} == {NO_HEAD}
    assert {deprel for sentence in sentences for deprel in sentence.deprels} == {BLANK}


def test_no_sentence_occurs_twice():
    sentences = [sentence for name in (*TREES, TEXT) for sentence in read(SAMPLE / name)]
    assert len({sentence.forms for sentence in sentences}) == len(sentences)
    assert len({sentence.sent_id for sentence in sentences}) == len(sentences)


@pytest.mark.parametrize("name", [*TREES, TEXT, "ja-corrected.conllu"])
def test_each_file_says_how_it_was_labelled(name):
    note = read(SAMPLE / name)[0].comments[0]
    assert "model-labelled" in note
    assert "no benchmark" in note
