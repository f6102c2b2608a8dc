from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from official import validation_errors
from strategies import sentences, sentences_with_orders
from trees import arrays_of, random_trees, tree

from treeshift.runtime.errors import InputError
from treeshift.treebank.permuting import as_copy, permute
from treeshift.treebank.sentence import MAX_WORDS, Extra, Sentence
from treeshift.treebank.writing import write


def graph(sentence):
    """Every arc, basic or enhanced, between nodes named by what they were before any reordering."""
    tokens = [token for token in sentence.to_tokenlist() if not isinstance(token["id"], tuple) or "." in token["id"]]
    names = {0: 0}
    for token in tokens:
        node = token["id"]
        is_word = isinstance(node, int)
        names[node] = int((token["misc"] or {}).get("OriginalId", node)) if is_word else (names[node[0]], node[2])
    return {
        names[token["id"]]: (
            [token[column] for column in ("form", "upos", "deprel")],
            names.get(token["head"]),
            {(relation, names[head]) for relation, head in token["deps"]},
            names[int((token["misc"] or {}).get("CopyOf", 0))],
        )
        for token in tokens
    }


@given(sentences_with_orders())
def test_no_arc_changes(case):
    sentence, order = case
    permuted = permute(sentence, order)
    assert permuted.forms == tuple(sentence.forms[word] for word in order)
    assert graph(permuted) == graph(sentence)
    assert graph(permute(permuted, order)) == graph(sentence)


@given(sentences_with_orders())
def test_the_inverse_restores_all_but_spacing_and_broken_ranges(case):
    sentence, order = case
    restored = permute(permute(sentence, order), np.argsort(order).tolist())
    lossy = {"misc": (), "comments": (), "extras": ()}
    assert replace(restored, **lossy) == replace(sentence, **lossy)
    assert [extra for extra in restored.extras if "." in extra.fields[0]] == [
        extra for extra in sentence.extras if "." in extra.fields[0]
    ]
    assert [misc.rpartition("=")[2] for misc in restored.misc] == [str(word + 1) for word in range(len(sentence))]


@given(sentences())
def test_the_same_order_keeps_the_text_and_its_ranges(sentence):
    same = permute(sentence, range(len(sentence)))
    assert same.comments == sentence.comments
    assert [extra.fields[:9] for extra in same.extras] == [extra.fields[:9] for extra in sentence.extras]


@given(sentences_with_orders())
def test_orders_and_their_copies_pass_the_official_validator(tmp_path_factory, case):
    sentence, order = case
    path = tmp_path_factory.getbasetemp() / "permuted.conllu"
    write([permute(sentence, order), as_copy(permute(sentence, order[::-1]), 2)], path)
    assert validation_errors(path) == []


def test_the_validator_notices_a_stale_text(tmp_path):
    write([replace(permute(tree([0, 1]), [1, 0]), comments=("# sent_id = s", "# text = w1 w2"))], tmp_path / "stale")
    assert "text-form-mismatch" in validation_errors(tmp_path / "stale")[0]


@pytest.mark.parametrize(
    ("order", "text", "ranges"),
    [
        ([0, 1, 2, 3], "Vamos al!", ["2-3"]),
        ([1, 2, 3, 0], "al! Vamos", ["1-2"]),
        ([3, 0, 1, 2], "! Vamos al", ["3-4"]),
        ([0, 2, 1, 3], "Vamos el a !", []),
        ([1, 0, 2, 3], "a Vamos el !", []),
    ],
)
def test_a_range_stays_only_while_its_parts_are_adjacent_and_in_order(order, text, ranges):
    contraction = Extra(1, ("2-3", "al", *"_______", "SpaceAfter=No"))
    permuted = permute(replace(tree([0, 1, 1, 1], forms=["Vamos", "a", "el", "!"]), extras=(contraction,)), order)
    assert permuted.comments == (f"# text = {text}",)
    assert [extra.fields[0] for extra in permuted.extras] == ranges


def test_words_without_heads_get_none():
    assert permute(Sentence.of(["a", "b"]), [1, 0]).heads == Sentence.of(["b", "a"]).heads


@pytest.mark.parametrize("deps", ["3:obj", "obj"])
def test_deps_that_point_nowhere_are_refused(deps):
    with pytest.raises(InputError, match="which is not in the sentence"):
        permute(replace(tree([0, 1]), deps=("0:root", deps)), [1, 0])


def test_a_chain_as_deep_as_the_limit():
    assert permute(tree(range(MAX_WORDS)), range(MAX_WORDS)[::-1]).heads == (*range(2, MAX_WORDS + 1), 0)


def test_a_forest_is_reordered_like_its_sentences():
    rng, trees = np.random.default_rng(0), random_trees(0, 100)
    arrays, orders = arrays_of(trees), [rng.permutation(len(sentence)) for sentence in trees]
    order = np.concatenate(orders) + arrays.starts
    expected = arrays_of([permute(sentence, own.tolist()) for sentence, own in zip(trees, orders, strict=True)])
    reordered = arrays.reordered(order)
    for column in ("offsets", "tags", "heads", "relations"):
        assert getattr(reordered, column).tolist() == getattr(expected, column).tolist()
    assert reordered.origins.tolist() == order.tolist()


def test_a_forest_may_drop_leaves_and_repeat_sentences():
    arrays = arrays_of([tree([2, 0, 2]), tree([0, 1])])
    pruned = arrays.reordered(np.array([2, 1, 3]))
    assert (pruned.offsets.tolist(), pruned.heads.tolist()) == ([0, 2, 3], [2, 0, 0])
    repeated = pruned.select(np.array([1, 0, 0]))
    assert (repeated.heads.tolist(), repeated.origins.tolist()) == ([0, 2, 0, 2, 0], [3, 2, 1, 2, 1])
