import itertools
import math
from collections import defaultdict

import numpy as np
import pytest
from records import spoiled
from trees import arrays_of, random_trees, tree

from treeshift.analysis.accuracy import Tally, by_distance, by_relation, by_sentence
from treeshift.analysis.directionality import difference, directionality
from treeshift.analysis.scores import score
from treeshift.analysis.significance import Difference, paired_bootstrap
from treeshift.analysis.similarity import correlation, similarity


def test_similarity_weighs_sentences_alike_whatever_their_length():
    assert similarity([-2, -30], [2, 10]) == -2


def test_correlation_needs_three_languages_that_vary():
    assert correlation([1, 2, 3], [6, 4, 2]) == pytest.approx(-1)
    assert correlation([1, 2], [1, 2]) is None
    assert correlation([1, 2, 3], [5, 5, 5]) is None


def test_directionality_equals_a_plain_count():
    trees, sides = random_trees(0, 40), defaultdict(list)
    for sentence in trees:
        for word, (head, relation) in enumerate(zip(sentence.heads, sentence.relations, strict=True), 1):
            if head:
                sides[relation].append(word > head)
    expected = pytest.approx({relation: np.mean(found) for relation, found in sides.items()})
    assert directionality(trees) == expected
    assert directionality(arrays_of(trees)) == expected


def test_directionality_ignores_subtypes_and_roots():
    assert directionality([tree([2, 0, 2], deprels=["nmod:poss", "root", "nmod"])]) == {"nmod": 0.5}
    assert directionality([tree([0])]) == {}


def test_delta_is_for_shared_relations():
    assert difference({"obj": 1.0, "det": 0.0}, {"obj": 0.25, "clf": 1.0}) == {"obj": 0.75}


def test_breakdowns_of_a_worked_example():
    tags, relations = ["NOUN", "NOUN", "VERB", "NOUN", "PUNCT"], ["nsubj", "obj", "root", "obj", "punct"]
    gold = [tree([3, 3, 0, 1, 3], tags, relations)]
    system = [tree([3, 1, 0, 1, 1], tags, ["obj", *relations[1:]])]
    assert by_relation(gold, system) == {"obj": (2, 1, 1), "nsubj": (1, 1, 0), "root": (1, 1, 1)}
    assert by_distance(gold, system) == {"0": (1, 0, 0), "1": (1, 1, 0), "2": (1, 1, 1), "root": (1, 1, 1)}
    assert by_distance(gold, system, farthest=1)["1+"] == (2, 2, 1)


def test_every_breakdown_adds_up_to_the_score():
    gold = random_trees(1, 40, longest=20)
    system = spoiled(gold, 0.6, np.random.default_rng(0))
    expected = score(gold, system)
    for tallies in (by_relation(gold, system).values(), by_distance(gold, system).values(), by_sentence(gold, system)):
        total = Tally.total(tallies)
        assert (total.words, total.uas, total.las) == (expected.words, expected.uas, expected.las)


def test_bootstrap_follows_the_enumerated_resamples():
    words, baseline, system = np.array([[4, 4, 9, 2], [1, 1, 7, 2], [3, 3, 5, 2]])
    draws = map(list, itertools.product(range(4), repeat=4))
    exact = np.array([100 * (system - baseline)[draw].sum() / words[draw].sum() for draw in draws])
    found = paired_bootstrap(words, baseline, system, resamples=20_000)
    assert found.gain == pytest.approx(100 * 2 / 19)
    for threshold in (-10, 0, 10, 30):
        assert np.mean(found.resampled <= threshold) == pytest.approx(np.mean(exact <= threshold), abs=0.015)
    assert found.p_value == pytest.approx(2 * np.mean(exact <= 0), abs=0.03)


def test_bootstrap_is_paired():
    baseline = np.random.default_rng(0).integers(10, size=50)
    better = paired_bootstrap([10] * 50, baseline, baseline + 1)
    assert better.interval() == pytest.approx((10, 10))
    assert better.p_value < 0.01
    assert paired_bootstrap([10] * 50, baseline, baseline).p_value == 1


def test_a_mean_over_four_test_sets_halves_the_interval():
    system = np.random.default_rng(0).integers(11, size=400)
    differences = [paired_bootstrap([10] * 400, [5] * 400, system, seed=seed) for seed in range(4)]
    normal_width = 2 * 1.96 * 10 * system.std() / math.sqrt(400)
    assert np.ptp(differences[0].interval()) == pytest.approx(normal_width, rel=0.1)
    assert np.ptp(Difference.mean(differences).interval()) == pytest.approx(normal_width / 2, rel=0.1)
