from dataclasses import replace

import numpy as np
import pytest
from trees import random_tree, random_trees, tree
from udtools import udeval

from treeshift.analysis.scores import Scores, score
from treeshift.runtime.errors import InputError
from treeshift.treebank.sentence import Extra
from treeshift.treebank.writing import write


@pytest.mark.parametrize("seed", range(3))
def test_all_word_scores_equal_the_official_scorers(tmp_path, seed):
    rng = np.random.default_rng(seed)
    extras = (Extra(0, ("1-2", "w1w2", *"________")), Extra(2, ("2.1", "gap", *"________")))
    gold = [replace(s, extras=extras) if len(s) % 3 == 0 else s for s in random_trees(seed, 100, longest=7)]
    system = []
    for sentence in gold:
        guess = sentence if rng.random() < 0.3 else random_tree(rng, len(sentence))
        system.append(sentence.with_tree(guess.heads, [name + rng.choice(["", ":sub"]) for name in guess.deprels]))
    write(gold, tmp_path / "gold")
    write(system, tmp_path / "system")
    official = udeval.evaluate(*(udeval.load_conllu_file(str(tmp_path / name)) for name in ("gold", "system")))
    scores = score(gold, system)
    assert 0 < scores.las_all < scores.uas_all < 100
    assert scores.uas_all == pytest.approx(100 * official["UAS"].f1)
    assert scores.las_all == pytest.approx(100 * official["LAS"].f1)
    assert scores.words_all == official["UAS"].gold_total


def test_the_main_scores_leave_out_what_gold_tags_as_punctuation_or_symbol():
    gold = tree([0, 1, 1, 1], ["VERB", "NOUN", "SYM", "PUNCT"], ["root", "obj", "dep", "punct"])
    system = tree([0, 1, 2, 2], ["PUNCT", "NOUN", "NOUN", "NOUN"], ["root", "nsubj", "dep", "punct"])
    assert score([gold], [system]) == Scores(uas=100, las=50, words=2, uas_all=50, las_all=25, words_all=4)


@pytest.mark.parametrize(
    ("system", "message"),
    [
        ([tree([0, 1], forms=["w1", "other"])], "line 2: the words differ"),
        ([tree([0])], "the parsed text ends before this sentence does"),
        ([], "the gold side has 1 sentences, but the parsed side has 0"),
        ([tree([0, 1])] * 2, "the parsed side has 2"),
    ],
)
def test_sides_with_other_words_are_refused(system, message):
    with pytest.raises(InputError, match=message):
        score([tree([0, 1])], system)
