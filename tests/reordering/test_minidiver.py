import itertools
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
import torch
from trees import VOCABULARY, all_orders, arrays_of, keeps_subtrees_contiguous, random_tree, tree

from treeshift.reordering import minidiver
from treeshift.reordering.linearisation import projective_order
from treeshift.reordering.permutations import OrderModel
from treeshift.runtime.errors import InputError

KINDS = {"VERB": 0, "NOUN": 1, "PROPN": 1, "PRON": 1}
EDGE = len(VOCABULARY.tags)


def some_trees(seed, lengths):
    rng = np.random.default_rng(seed)
    tags = ["VERB", "NOUN", "PRON", "ADJ", "ADP"]
    return [replace(random_tree(rng, n), upos=tuple(rng.choice(tags, n).tolist())) for n in lengths]


def reorder(source, target, settings, seed):
    rng = np.random.default_rng(seed)
    return minidiver.sample(minidiver.fit(source, target, settings, rng), source, rng)


def random_model(arrays):
    torch.manual_seed(0)
    model = OrderModel(arrays).requires_grad_(False)
    for weights in model.weights:
        weights.normal_(std=0.3)
    return model


def probabilities_of_orders(model, sentence):
    """Every order with its chance, from the features as the paper words them."""
    arrays = arrays_of([sentence])

    def score(head, items):
        roles = {word: (arrays.tags[word], arrays.relations[word]) for word in items}
        roles |= {head: (arrays.tags[head], model.head), None: (0, model.edge)}

        def weight(a, b, feature):
            views = zip(model.weights, model.types, strict=True)
            return sum(w[KINDS[sentence.upos[head]], t[roles[a]], t[roles[b]], feature].item() for w, t in views)

        left, right = items[: items.index(head)], items[items.index(head) + 1 :]
        return (
            sum(weight(a, head, 0) for a in left)
            + sum(weight(a, b, 0) for a, b in itertools.combinations(left + right, 2))
            + sum(weight(a, b, 1) for a, b in itertools.product(left, right))
            + sum(weight(a, b, 2) for a, b in itertools.combinations(right, 2))
            + sum(weight(a, b, 3) for a, b in itertools.pairwise([None, *items, None]))
        )

    weights = {}
    for order in all_orders(sentence.heads):
        nodes = {head: [w for w in order if w == head or sentence.heads[w] == head + 1] for head in order}
        if all(items == sorted(items) for head, items in nodes.items() if sentence.upos[head] not in KINDS):
            weights[order] = np.exp(sum(score(h, items) for h, items in nodes.items() if sentence.upos[h] in KINDS))
    return {order: weight / sum(weights.values()) for order, weight in weights.items()}


def test_expected_counts_equal_enumeration():
    trees = some_trees(0, [1, 2, 3, 4, 5, 5, 6, 6, 6, 6])
    model = random_model(arrays_of(trees))
    expected = np.zeros((EDGE + 1, EDGE + 1))
    for sentence in trees:
        tags = VOCABULARY.tag_ids([sentence])
        for order, chance in probabilities_of_orders(model, sentence).items():
            for bigram in itertools.pairwise([EDGE, *tags[list(order)], EDGE]):
                expected[bigram] += chance
    np.testing.assert_allclose(minidiver.expected_counts(model, arrays_of(trees)), expected, atol=1e-5)


def test_samples_and_likelihood_follow_the_enumerated_probabilities():
    sentence = tree([2, 0, 4, 2], ["PRON", "VERB", "ADP", "NOUN"], ["nsubj", "root", "case", "obj"])
    arrays = arrays_of([sentence] * 8000)
    model = random_model(arrays)
    probabilities = probabilities_of_orders(model, sentence)
    drawn = Counter(map(tuple, (minidiver.sample(model, arrays, np.random.default_rng(0)).reshape(-1, 4) % 4).tolist()))
    assert drawn.keys() <= probabilities.keys()
    assert all(drawn[order] / 8000 == pytest.approx(chance, abs=0.02) for order, chance in probabilities.items())
    assert minidiver.log_likelihood(model, arrays_of([sentence])).exp() == pytest.approx(
        probabilities[0, 1, 2, 3], rel=1e-4
    )


def test_other_heads_and_those_of_over_seven_items_keep_their_order():
    arrays = arrays_of([tree([4, 4, 4, 0, 4, 4, 4, 4]), tree([3, 4, 0, 3], ["ADJ"] * 4)])
    model = random_model(arrays)
    order = minidiver.sample(model, arrays, np.random.default_rng(0))
    assert order.tolist() == projective_order(arrays).tolist()
    assert torch.equal(minidiver.expected_counts(model, arrays), minidiver.bigram_counts(arrays.reordered(order)))


def test_samples_keep_subtrees_contiguous_at_any_length():
    trees = [*some_trees(1, [1, 7, 30, 200]), tree([0] + [1] * 6), tree(range(1000))]
    arrays = arrays_of(trees)
    order = minidiver.sample(random_model(arrays), arrays, np.random.default_rng(0))
    for sentence, words in zip(trees, np.split(order - arrays.starts, arrays.offsets[1:-1]), strict=True):
        assert keeps_subtrees_contiguous(sentence.heads, words.tolist())


def test_it_learns_the_targets_order_from_tags_alone():
    clause = tree([2, 0, 4, 2], ["PRON", "VERB", "ADP", "NOUN"], ["nsubj", "root", "case", "obj"])
    source = arrays_of([clause] * 100)
    target = arrays_of([tree([4, 4, 2, 0], ["PRON", "NOUN", "ADP", "VERB"])] * 100)
    settings = minidiver.MiniDiverTraining(source_steps=10, steps=40, rate=0.05)
    order = reorder(source, target, settings, seed=0)
    assert (order.reshape(-1, 4) % 4 == [0, 3, 2, 1]).all(1).mean() > 0.9
    blank = np.full_like(target.heads, -1)
    assert np.array_equal(reorder(source, replace(target, heads=blank, relations=blank), settings, 0), order)


def test_without_the_target_it_keeps_the_sources_order():
    source = arrays_of([tree([2, 0, 4, 2], ["PRON", "VERB", "ADP", "NOUN"], ["nsubj", "root", "case", "obj"])] * 100)
    order = reorder(source, source, minidiver.MiniDiverTraining(source_steps=50, steps=0), seed=0)
    assert (order == np.arange(400)).mean() > 0.95


def test_a_source_with_nothing_to_move_is_refused():
    source = arrays_of([tree([0, 1], ["ADJ", "ADV"]), tree([0] + [1] * 5)])
    with pytest.raises(InputError, match="no tree to learn from"):
        reorder(source, source, minidiver.MiniDiverTraining(), seed=0)
