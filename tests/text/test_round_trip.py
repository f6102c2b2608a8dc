"""Any text comes back from its CoNLL-U, apart from NFC and runs of white space."""

import unicodedata
from dataclasses import replace
from operator import length_hint

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from official import validation_errors

import treeshift
from treeshift.text import line_breaks, splitting
from treeshift.text.learning import learn_splitter
from treeshift.text.metadata import text_in
from treeshift.text.reading import split_text
from treeshift.text.splitter import Splitter
from treeshift.treebank.permuting import text_of

AWKWARD = st.sampled_from(
    [
        *" \n\t.!?'’\"-#_*|=:)。\u0301\u00a0\u200d\u2028\x85",
        ". ",
        "\n\n",
        "Dr.",
        "du ",
        "l'",
        "e",
        "The",
        "12",
        "猫が",
        "ไป",
        "İ",
    ]
)
TEXTS = st.lists(AWKWARD | st.characters(codec="utf-8", exclude_characters="\0\ufeff"), max_size=40).map("".join)
LEARNT = Splitter(
    marks=("l' A", "A 's"), exceptions=("1 2", "!?"), multiwords=("du de le", "*e * e"), longest=6, usual_length=3
)


def restored(sentences):
    parts = []
    for sentence in sentences:
        assert text_in(sentence) == text_of(sentence)
        ranges = [fields for _, fields in sentence.extras if fields[0].endswith(f"-{len(sentence)}")]
        last = ranges[0][9] if ranges else sentence.misc[-1]
        parts += [text_in(sentence), "" if last == "SpaceAfter=No" else " "]
    return "".join(parts).rstrip(" ")


def normal(text):
    return " ".join(unicodedata.normalize("NFC", text).split())


def with_flat_tree(sentence):
    tagged = replace(sentence, upos=("X",) * len(sentence))
    return tagged.with_tree([0, *[1] * (len(sentence) - 1)], ["root", *["dep"] * (len(sentence) - 1)])


@pytest.mark.parametrize("splitter", [None, LEARNT], ids=["from the text", "given"])
@settings(derandomize=True, max_examples=40, deadline=None, database=None)
@given(text=TEXTS)
def test_any_text_comes_back_from_valid_conllu(text, splitter, tmp_path_factory):
    path = tmp_path_factory.getbasetemp() / "round-trip.conllu"
    treeshift.write(map(with_flat_tree, split_text(text, splitter)), path)
    assert restored(treeshift.read(path)) == normal(text)
    assert validation_errors(path) == []


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(text=TEXTS, size=st.integers(1, 9))
def test_nothing_is_lost_where_pieces_meet(text, size):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(line_breaks, "_LONGEST_CHUNK", 8)
        patch.setattr(splitting, "_HELD_TOKENS", 4)
        pieces = [text[start : start + size] for start in range(0, len(text), size)]
        assert restored(splitting.split(pieces, LEARNT)) == normal(text)


@settings(derandomize=True, max_examples=25, deadline=None, database=None)
@given(corrected=TEXTS, text=TEXTS)
def test_any_corrections_give_a_splitter_that_loses_nothing(corrected, text):
    splitter = learn_splitter(text, list(split_text(corrected, LEARNT)))
    assert restored(split_text(text + corrected, splitter)) == normal(text + corrected)


@pytest.mark.parametrize("piece", ["One more word. ", "no marks at all ", "x", ". "])
def test_an_endless_line_is_split_as_it_is_read(piece, monkeypatch):
    monkeypatch.setattr(splitting, "_HELD_TOKENS", 20)
    monkeypatch.setattr(line_breaks, "_LONGEST_CHUNK", 16)
    monkeypatch.setattr(splitting.peek, "__defaults__", (100,))
    pieces = iter([piece * (240 // len(piece))] * 300)
    given_back = 0
    for sentence in splitting.split(pieces, LEARNT):
        given_back += len(text_in(sentence)) + piece.endswith(" ")
        assert 240 * (300 - length_hint(pieces)) - given_back < 8000
    assert given_back == 240 * 300
