"""Projected trees obey UD's rules, and keep what the user annotated."""

from dataclasses import replace

import numpy as np
import pytest
from jobs import SAMPLE
from official import validation_errors
from parallel import NO_RULES, pair, parsed

import treeshift
from treeshift.projection.alignment.aligners import GivenLinks
from treeshift.projection.config import DEFAULTS
from treeshift.projection.pairs import LinkLine, Pair
from treeshift.projection.pipeline import project
from treeshift.projection.rules.packs import EMPTY_PACK
from treeshift.treebank.sentence import BLANK, NO_HEAD, Sentence

SHE = "She/PRON/2/nsubj reads/VERB/0/root books/NOUN/2/obj ./PUNCT/2/punct"
LINKS = [(0, 0), (1, 1), (2, 2), (3, 3)]


def trees_of(pairs, config=DEFAULTS):
    return [projection.tree for projection in project(pairs, GivenLinks(), EMPTY_PACK, config)]


@pytest.mark.parametrize("tagged", [False, True])
def test_even_random_links_give_valid_trees(tmp_path, tagged):
    rng, pairs = np.random.default_rng(0), []
    for english, target in zip(
        *(treeshift.read(SAMPLE / f"{name}.conllu")[:30] for name in ("en-dev", "ja-test")), strict=True
    ):
        links = [(int(rng.integers(len(english))), word) for word in range(len(target)) if rng.random() < 0.8]
        pairs.append(Pair(english, Sentence.of(target.forms, target.upos if tagged else None), LinkLine(links, "", 1)))
    treeshift.write(trees_of(pairs, NO_RULES), tmp_path / "free.conllu")
    treeshift.write(trees := trees_of(pairs), tmp_path / "ruled.conllu")
    assert validation_errors(tmp_path / "free.conllu", level=3)
    assert validation_errors(tmp_path / "ruled.conllu", level=3) == []
    if tagged:
        assert [tree.upos for tree in trees] == [one.target.upos for one in pairs]


def test_a_valid_tree_is_left_as_it_was_projected():
    (tree,) = trees_of([pair(SHE, "Ella lee libros .", LINKS)])
    assert (tree.heads, tree.deprels) == (parsed(SHE).heads, parsed(SHE).deprels)


@pytest.mark.parametrize("config", [DEFAULTS, NO_RULES])
def test_the_users_own_tags_and_arcs_stay(config):
    one = pair(SHE, "Ella lee libros .", LINKS)
    target = replace(
        one.target,
        upos=("PROPN", BLANK, "n.pl", BLANK),
        heads=(NO_HEAD, NO_HEAD, 1, NO_HEAD),
        deprels=(BLANK, BLANK, "nmod", BLANK),
    )
    (tree,) = trees_of([one._replace(target=target)], config)
    assert tree.upos == ("PROPN", "VERB", "n.pl", "PUNCT")
    assert (tree.heads[:3], tree.deprels) == ((2, 0, 1), ("nsubj", "root", "nmod", "punct"))
