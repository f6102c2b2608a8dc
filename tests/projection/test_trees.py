from dataclasses import replace

import numpy as np
import pytest
from parallel import NO_RULES, parsed, projected
from trees import all_trees, is_tree, keeps_subtrees_contiguous, random_tree, random_trees, tree

from treeshift.projection.alignment.aligners import GivenLinks
from treeshift.projection.pairs import LinkLine, Pair
from treeshift.projection.pipeline import project
from treeshift.projection.rules.packs import EMPTY_PACK, Attachment, english_pack, universal_rules
from treeshift.projection.transfer.repair import best_projective_tree
from treeshift.treebank.sentence import UPOS, Sentence

CATS = "big/ADJ/2/amod cats/NOUN/3/nsubj eat/VERB/0/root fish/NOUN/3/obj"


def test_one_to_one_links_copy_the_tree_in_any_order():
    rng = np.random.default_rng(0)
    for source in random_trees(0, 40):
        source = source.with_tree(source.heads, [name.replace("punct", "obj") for name in source.deprels])
        places = rng.permutation(len(source)).tolist()
        pair = Pair(source, Sentence.of(source.forms), LinkLine(list(enumerate(places)), "", 1))
        result = next(project([pair], GivenLinks(), EMPTY_PACK, NO_RULES))
        for word, place in enumerate(places):
            head = source.heads[word] and places[source.heads[word] - 1] + 1
            found = result.tree.heads[place], result.tree.deprels[place], result.tree.upos[place]
            assert found == (head, source.deprels[word], source.upos[word])
        assert result.coverage == 1


def test_many_to_one_keeps_the_highest_word():
    result = projected(CATS, "bigcats eat fish", [(0, 0), (1, 0), (2, 1), (3, 2)]).tree
    assert (result.heads, result.deprels[0], result.upos[0]) == ((2, 0, 2), "nsubj", "NOUN")


@pytest.mark.parametrize(("side", "heads"), [("first", (2, 4, 2, 0, 4)), ("last", (3, 3, 4, 0, 4))])
def test_one_to_many_takes_the_packs_head(side, heads):
    links = [(0, 0), (1, 1), (1, 2), (2, 3), (3, 4)]
    assert projected(CATS, "a b c d e", links, EMPTY_PACK.with_fields(compound_head=side)).tree.heads == heads


def test_an_unlinked_head_is_climbed_over():
    result = projected(CATS, "fish big eat", [(0, 1), (2, 2), (3, 0)])
    assert (result.tree.heads, result.coverage) == ((3, 3, 0), 3 / 4)


@pytest.mark.parametrize(("side", "head"), [("left", 2), ("right", 4)])
def test_an_unlinked_word_attaches_as_the_pack_says(side, head):
    pack = EMPTY_PACK.with_fields(unlinked=Attachment(upos="X", deprel="dep", head=side))
    result = projected(CATS, "cats eat what fish", [(1, 0), (2, 1), (3, 3)], pack).tree
    assert (result.heads[2], result.deprels[2], result.upos[2]) == (head, "dep", "X")


def test_hindi_gets_its_light_verb_and_its_postpositions(packs):
    source = "Ram/PROPN/2/nsubj worked/VERB/0/root for/ADP/4/case Sita/PROPN/2/obl ./PUNCT/2/punct"
    for verb in (5, 6):  # an aligner may find either half
        result = projected(source, "राम ने सीता के लिए काम किया है ।", [(0, 0), (1, verb), (3, 2), (4, 8)], packs["hi"])
        assert result.tree.heads == (7, 1, 7, 3, 4, 7, 0, 7, 7)
        assert " ".join(result.tree.deprels) == "nsubj case obl case fixed compound:lvc root aux punct"
        assert {(1, 5), (1, 6)} <= set(result.english_links)
        assert result.confirmed_rules == {"verb-to-light-verb": 1}


def test_a_light_verb_that_is_not_found_leaves_a_plain_verb(packs):
    result = projected("Ram/PROPN/2/nsubj knows/VERB/0/root", "राम जानता है", [(0, 0), (1, 1)], packs["hi"])
    assert (result.tree.heads, result.tree.upos) == ((2, 0, 2), ("PROPN", "VERB", "AUX"))
    assert result.pseudo.applications
    assert not result.confirmed_rules


def test_function_words_reach_the_head_of_their_phrase(packs):
    links = [(0, 4), (1, 5), (2, 6), (3, 7)]
    result = projected(CATS, "sin embargo , los grandes gatos comen pescado", links, packs["es"]).tree
    assert result.heads[:2] + result.heads[3:] == (7, 1, 6, 6, 7, 0, 7)


@pytest.mark.parametrize("language", ["hi", "es", "ar", "zh", None])
def test_any_links_give_a_tree(packs, language):
    rng = np.random.default_rng(1)
    pack = packs.get(language)
    lists = pack or packs["es"]
    phrases = [" ".join(phrase) for entries in lists.phrases.values() for phrase, _ in entries]
    kinds = [list(lists.classes_of), list(lists.attachments), phrases or ["y"], [",", ".", "w", "v"]]
    sources = list(english_pack().classes_of)
    pairs = []
    for _ in range(250):
        source = random_tree(rng, rng.integers(1, 10))
        deprels = [
            name if name == "root" else rng.choice([name, "aux", "cop", "obl", "fixed"]) for name in source.deprels
        ]
        source = replace(source, forms=tuple(rng.choice(sources, len(source)).tolist()), deprels=tuple(deprels))
        forms = " ".join(rng.choice(kinds[kind]) for kind in rng.integers(4, size=rng.integers(1, 10))).split()
        links = np.argwhere(rng.random((len(source), len(forms))) < rng.choice([0, 0.1, 0.3, 1])).tolist()
        pairs.append(Pair(source, Sentence.of(forms), LinkLine(list(map(tuple, links)), "", 1)))
    for variant in [pack, *([pack.with_fields(rules=list(universal_rules()))] if pack else [])]:
        for pair, result in zip(pairs, project(pairs, GivenLinks(), variant), strict=True):
            assert result.tree.forms == pair.target.forms
            assert is_tree(result.tree.heads)
            assert [head == 0 for head in result.tree.heads] == [name == "root" for name in result.tree.deprels]
            assert set(result.tree.upos) <= set(UPOS)
            assert 0 <= result.coverage <= 1


def test_the_targets_own_tree_is_never_read(packs):
    sources, targets = random_trees(2, 20), random_trees(3, 20)
    line = LinkLine([(0, 0)], "", 1)
    annotated = [Pair(source, target, line) for source, target in zip(sources, targets, strict=True)]
    bare = [pair._replace(target=Sentence.of(pair.target.forms, pair.target.upos)) for pair in annotated]
    for pack in (packs["hi"], None):
        assert list(project(annotated, GivenLinks(), pack)) == list(project(bare, GivenLinks(), pack))


def test_the_users_tags_are_kept_and_the_blanks_are_filled():
    target = Sentence.of(["a", "b", "c", "d"], ["_", "PROPN", "_", "PRON"])
    pair = Pair(parsed(CATS), target, LinkLine([(word, word) for word in range(4)], "", 1))
    assert next(project([pair], GivenLinks())).tree.upos == ("ADJ", "PROPN", "VERB", "PRON")


def test_the_repair_finds_the_best_projective_tree():
    rng = np.random.default_rng(0)
    for length in range(1, 6):
        words = range(length)
        candidates = [heads for heads in all_trees(length) if keeps_subtrees_contiguous(heads, words)]
        for scores in rng.normal(size=(5, length, 1 + length)):
            best = max(candidates, key=lambda heads: scores[words, heads].sum())
            assert tuple(best_projective_tree(scores[:, 1:].copy(), scores[:, 0].copy()) + 1) == best


def test_a_chain_of_a_thousand_words():
    chain = tree(list(range(1000)))
    pair = Pair(chain, Sentence.of(chain.forms), LinkLine([(word, word) for word in range(1000)], "", 1))
    assert next(project([pair], GivenLinks(), EMPTY_PACK, NO_RULES)).tree.heads == chain.heads
