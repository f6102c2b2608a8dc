from collections import Counter

import numpy as np
import pytest
import torch
from trees import all_orders, arrays_of, keeps_subtrees_contiguous, random_tree, random_trees, tag_model, tree

from treeshift.lm.model import LMConfig, TagModel
from treeshift.lm.states import ExactStates
from treeshift.reordering import genetic
from treeshift.reordering.linearisation import lay_out, projective_order
from treeshift.reordering.operators import cross, mutate


def search(trees, seed=0, quantised=False, **changes):
    settings = {"population": 10, "generations": 10, "mutation_rate": 0.5, "top_k": 1} | changes
    return genetic.search(arrays_of(trees), tag_model(), genetic.GeneticConfig(**settings), seed, quantised)


def orders_of(arrays):
    return [tuple(origins - origins.min()) for origins in np.split(arrays.origins, arrays.offsets[1:-1])]


def operands(sentence):
    arrays = arrays_of([sentence])
    arrays = arrays.reordered(projective_order(arrays))
    return arrays.heads.tolist(), genetic._subtrees(arrays, seed=0)


def test_a_layout_puts_each_word_on_its_side_and_keeps_subtrees_contiguous():
    trees, rng = random_trees(0, 50), np.random.default_rng(0)
    arrays = arrays_of(trees)
    sides = (rng.random(len(arrays.tags)) < 0.5) & (arrays.heads > 0)
    laid_out = arrays.reordered(lay_out(arrays, sides, rng.random(len(sides))))
    assert (laid_out.follows_head == sides[laid_out.origins]).all()
    assert all(keeps_subtrees_contiguous(t.heads, order) for t, order in zip(trees, orders_of(laid_out), strict=True))
    assert (projective_order(laid_out) == np.arange(len(sides))).all()


@pytest.mark.parametrize("sentence", random_trees(1, 25, longest=14))
def test_operators_keep_subtrees_contiguous(sentence):
    heads, (_, parents, firsts, sizes, stream) = operands(sentence)
    first, second, child = (np.arange(len(heads)) for _ in range(3))
    for _ in range(20):
        mutate(first, parents, firsts, sizes, stream)
        cross(child, first, second, firsts, sizes, stream)
        assert keeps_subtrees_contiguous(heads, first.tolist())
        assert keeps_subtrees_contiguous(heads, child.tolist())
        second = child.copy()


def test_mutation_picks_a_dependent_and_then_a_slot_uniformly():
    _, (_, *arrays) = operands(tree([2, 0, 2, 2]))
    seen = Counter()
    for _ in range(6000):
        mutate(order := np.arange(4), *arrays)
        seen[tuple(order)] += 1 / 6000
    first_word = dict.fromkeys([(1, 0, 2, 3), (1, 2, 0, 3), (1, 2, 3, 0)], 1 / 9)
    later_words = dict.fromkeys([(0, 2, 1, 3), (2, 0, 1, 3), (0, 3, 1, 2), (3, 0, 1, 2)], 1 / 6)
    assert dict(seen) == pytest.approx(first_word | later_words, abs=0.02)


def test_crossover_takes_one_subtree_from_the_first_parent():
    _, (_, _, *arrays) = operands(tree([2, 3, 0, 3]))
    first, second, seen = np.array([3, 2, 1, 0]), np.arange(4), set()
    for _ in range(100):
        cross(child := np.empty(4, np.int64), first, second, *arrays)
        seen.add(tuple(child))
    assert seen == {(0, 1, 2, 3), (1, 0, 2, 3), (3, 2, 1, 0)}


def test_the_best_fitness_never_falls_and_is_that_of_the_output():
    result = search(random_trees(2, 40))
    assert (np.diff(result.fitness, axis=0) >= -1e-9).all()
    assert result.fitness[-1, :, 0].mean() > result.fitness[0, :, 0].mean()
    np.testing.assert_allclose(result.fitness[-1, :, 0], tag_model().score(result.trees), atol=1e-4)


def test_small_trees_reach_the_enumerated_optimum():
    trees = random_trees(3, 30, longest=5)
    result = search(trees, population=30, generations=20, mutation_rate=0.8)
    for sentence, found in zip(trees, result.fitness[-1, :, 0], strict=True):
        one = arrays_of([sentence])
        best = max(tag_model().score(one.reordered(np.array(order)))[0] for order in all_orders(sentence.heads))
        assert found == pytest.approx(best, abs=1e-4)


@pytest.mark.parametrize("quantised", [False, True])
def test_a_result_depends_on_the_seed_and_not_on_the_other_sentences(monkeypatch, on_three_cores, quantised):
    trees = random_trees(4, 30)
    together = orders_of(search(trees, 0, quantised).trees)
    assert together != orders_of(search(trees, 1, quantised).trees)
    assert together[7:8] == orders_of(search(trees[7:8], 0, quantised).trees)
    monkeypatch.setattr(genetic, "_CPU_STEPS", 3000)
    assert together == orders_of(on_three_cores(search, trees[::-1], 0, quantised).trees)[::-1]


def test_the_quantised_search_finds_orders_as_fit_as_the_exact_one():
    trees = random_trees(5, 200)
    exact, quantised = (tag_model().score(search(trees, 0, quantised).trees).mean() for quantised in (False, True))
    assert quantised == pytest.approx(exact, rel=2e-3)


def test_top_k_gives_distinct_orders_from_best_to_worst():
    result = search([tree([0]), tree([0, 1], ["VERB", "NOUN"]), random_tree(np.random.default_rng(0), 9)], top_k=3)
    assert result.trees.lengths.tolist() == [1, 2, 2, 9, 9, 9]
    assert len(set(orders_of(result.trees))) == 6
    assert (np.diff(tag_model().score(result.trees)[3:]) <= 1e-4).all()


def test_a_chain_of_a_thousand_words_keeps_its_arcs():
    chain = tree(list(range(1000)))
    arrays = search([chain], population=3, generations=2).trees
    assert (arrays.origins[arrays.parents] == (arrays.origins - 1).clip(0)).all()


@pytest.mark.parametrize("free", [10**8, 2 * 10**9, 80 * 10**9])
def test_a_gpus_states_take_at_most_a_quarter_of_its_free_memory(monkeypatch, free):
    monkeypatch.setattr(genetic, "free_memory", lambda gpu: free)
    model = TagModel(17, LMConfig(hidden=200, layers=3))
    taken = genetic._batch_steps(model, torch.device("cuda")) * ExactStates(model, 1).states.nbytes
    assert free / 10 < taken <= free / 4
