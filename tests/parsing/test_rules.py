"""UD's rules in decoding, against UD's own validator and against enumeration."""

import itertools
from dataclasses import replace

import numpy as np
import pytest
from official import validation_errors
from scoring import UD, random_scores, score_of
from trees import all_trees, is_tree, random_trees, tree

import treeshift
from treeshift.parsing.inference.annotating import decode_sentences
from treeshift.parsing.inference.ud_rules import NO_ARC, Checker, kind_of
from treeshift.treebank.arrays import Vocabulary
from treeshift.treebank.sentence import UPOS, Sentence


@pytest.fixture
def errors(tmp_path):
    def of(sentences):
        named = [
            replace(sentence, comments=(f"# sent_id = {number}", f"# text = {' '.join(sentence.forms)}"))
            for number, sentence in enumerate(sentences)
        ]
        treeshift.write(named, tmp_path / "parsed.conllu")
        return validation_errors(tmp_path / "parsed.conllu", level=3)

    return of


def words(tags):
    return Sentence.of(["w"] * len(tags), list(map(str, tags)))


def random_words(rng, tags, count, longest):
    return [words(rng.choice(tags, rng.integers(1, longest + 1))) for _ in range(count)]


def obey(heads, kinds, tags):
    """Which of some trees of one length obey the rules."""
    heads, tags = (np.pad(column, ((0, 0), (1, 0))) for column in (heads, np.broadcast_to(tags, heads.shape)))
    kinds = np.pad(kinds, ((0, 0), (1, 0)), constant_values=NO_ARC)
    checker = Checker(heads, kinds, tags, np.full_like(heads, -1), np.zeros(heads.shape, bool))
    return ~checker.faults().reshape(heads.shape).any(1)


TAG_COLUMNS = [UPOS, ["PUNCT"], ["PUNCT", "PUNCT", "AUX"], ["NOUN", "PROPN", "PUNCT"], ["X", "ADP", "DET"], ["_"]]


@pytest.mark.parametrize("tags", TAG_COLUMNS, ids=lambda tags: "-".join(tags[:3]))
@pytest.mark.parametrize("favoured", ["", "obl nsubj cop obj fixed punct"])
def test_random_scores_give_valid_trees(tags, favoured, errors):
    rng = np.random.default_rng(0)
    sentences = random_words(rng, tags, 25, longest=20)
    arcs, relations, tag_scores = random_scores(rng, sentences)
    relations = [scores + 5 * np.isin(UD.relations, favoured.split()) for scores in relations]
    parsed = decode_sentences(sentences, UD, arcs, relations, tag_scores)
    assert not errors(parsed)
    assert errors(decode_sentences(sentences, UD, arcs, relations, tag_scores, rules=False))
    assert tags == ["_"] or [one.upos for one in parsed] == [one.upos for one in sentences]


def test_a_long_sentence_is_repaired():
    rng = np.random.default_rng(0)
    sentence = words(rng.choice([*UPOS, *["PUNCT"] * 5], 200))
    (parsed,) = decode_sentences([sentence], UD, [rng.normal(size=(200, 201))], [rng.normal(size=(200, 37))])
    assert is_tree(parsed.heads)
    kinds, tags = list(map(kind_of, parsed.deprels)), list(map(UPOS.index, parsed.upos))
    assert obey(np.array([parsed.heads]), np.array([kinds]), np.array(tags))


def test_the_rules_go_by_extpos_and_join_only_marked_typos(errors):
    rng = np.random.default_rng(0)
    features = ["_", "_", "Typo=Yes", "Typo=Yes", "ExtPos=ADP", "ExtPos=PROPN"]
    sentences = random_words(rng, ["X", "X", "ADV"], 100, longest=4)
    sentences = [replace(one, feats=tuple(rng.choice(features, len(one)).tolist())) for one in sentences]
    arcs, relations, _ = random_scores(rng, sentences)
    relations = [scores + 6 * np.isin(UD.relations, ["goeswith", "advmod", "fixed"]) for scores in relations]
    parsed = decode_sentences(sentences, UD, arcs, relations)
    assert not errors(parsed)
    assert any("goeswith" in one.deprels for one in parsed)


def test_the_search_often_finds_the_enumerated_best_tree():
    vocabulary = Vocabulary(UPOS, ("root", "case", "conj", "dep", "nsubj", "punct"))
    rng = np.random.default_rng(0)
    sentences = [words(rng.choice(["NOUN", "VERB", "ADP", "PUNCT"], 4)) for _ in range(100)]
    arcs, relations, _ = random_scores(rng, sentences, vocabulary)
    labelled = [
        (heads, labels)
        for heads in all_trees(4)
        for labels in itertools.product(*(range(1, 6) if head else [0] for head in heads))
    ]
    heads, labels = map(np.array, zip(*labelled, strict=True))
    kinds = np.array(list(map(kind_of, vocabulary.relations)))[labels]
    found = 0
    for parsed, *scores in zip(decode_sentences(sentences, vocabulary, arcs, relations), arcs, relations, strict=True):
        best = score_of(heads, labels, *scores)[obey(heads, kinds, list(map(UPOS.index, parsed.upos)))].max()
        own = score_of(parsed.heads, list(map(vocabulary.relations.index, parsed.deprels)), *scores)
        assert own <= best + 1e-4
        found += own > best - 1e-4
    assert found >= 45


def test_valid_trees_stay_as_they_are_with_their_exceptions(errors):
    tags = ["ADV", "ADP", "ADP", "CCONJ", "ADP", "NOUN", "NOUN", "AUX", "PRON", "VERB", "PUNCT"]
    heads = [2, 6, 2, 5, 2, 7, 0, 7, 7, 7, 7]
    deprels = ["advmod", "case", "fixed", "cc", "conj", "obl", "root", "cop", "nsubj", "csubj:outer", "punct"]
    vocabulary = replace(UD, relations=(*UD.relations, "csubj:outer"))
    arcs = np.eye(12)[heads]
    relations = np.eye(38)[list(map(vocabulary.relations.index, deprels))]
    (parsed,) = decode_sentences([words(tags)], vocabulary, [arcs], [relations])
    assert (list(parsed.heads), list(parsed.deprels)) == (heads, deprels)
    assert not errors([parsed])


@pytest.mark.parametrize(("doubt", "expected"), [(1, ("DET", "det")), (9, ("ADJ", "amod"))])
def test_the_less_certain_of_tag_and_relation_gives_way(doubt, expected):
    def scores(names, **known):
        return [[known.get(name, -20.0) for name in names]] * 2

    tags, relations = np.array(scores(UPOS, ADJ=0, DET=-doubt)), np.array(scores(UD.relations, det=0, amod=-5))
    (parsed,) = decode_sentences([words(["_", "NOUN"])], UD, [20 * np.eye(3)[[2, 0]]], [relations], [tags])
    assert (parsed.upos[0], parsed.deprels[0]) == expected


def test_a_sentence_is_repaired_alike_in_any_batch():
    rng = np.random.default_rng(1)
    sentences = random_words(rng, [*UPOS, "PUNCT", "PUNCT", "_"], 20, longest=16)
    scores = random_scores(rng, sentences)
    alone = [decode_sentences([one], UD, [a], [r], [t])[0] for one, a, r, t in zip(sentences, *scores, strict=True)]
    assert decode_sentences(sentences, UD, *scores) == alone


def test_a_vocabulary_without_punct_or_a_free_relation_still_gives_valid_trees(errors):
    rng, vocabulary = np.random.default_rng(0), Vocabulary(UPOS, ("root", "aux", "nsubj:pass"))
    sentences = random_words(rng, ["NOUN", "AUX", "PUNCT"], 10, longest=8)
    assert not errors(decode_sentences(sentences, vocabulary, *random_scores(rng, sentences, vocabulary)))


@pytest.mark.parametrize("foreign", [{"tags": (*UPOS, "NN")}, {"relations": (*UD.relations, "dobj")}])
def test_the_rules_leave_another_scheme_alone(foreign):
    rng, vocabulary = np.random.default_rng(0), replace(UD, **foreign)
    sentences = random_words(rng, UPOS, 5, longest=12)
    scores = random_scores(rng, sentences, vocabulary)
    assert decode_sentences(sentences, vocabulary, *scores) == decode_sentences(
        sentences, vocabulary, *scores, rules=False
    )


def test_a_parser_with_rules_gives_valid_trees_in_any_batch(parser_of, decoder, errors):
    parser, sentences = replace(parser_of("rnn", decoder), rules=True), random_trees(0, 12)
    parsed = parser.parse(sentences)
    assert not errors(parsed)
    assert parsed == [parser.parse([sentence])[0] for sentence in sentences]


def test_what_is_given_outranks_the_rules_and_the_rest_obeys_them(errors):
    rng = np.random.default_rng(0)
    against = tree([3, 3, -1, -1], ["PUNCT", "NOUN", "VERB", "ADJ"], ["nsubj", "nsubj", "_", "_"])
    within = tree([-1, -1, -1, 3, -1], ["NOUN", "ADP", "NOUN", "NOUN", "PUNCT"], ["_", "case", "conj", "_", "_"])
    sentences = [against] * 5 + [within] * 20
    parsed = decode_sentences(sentences, UD, *random_scores(rng, sentences))
    assert {(one.heads[:2], one.deprels[:2], one.upos) for one in parsed[:5]} == {
        ((3, 3), ("nsubj",) * 2, against.upos)
    }
    assert not errors(parsed[5:])
