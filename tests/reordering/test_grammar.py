import re

import numpy as np
import pytest
from jobs import SAMPLE
from trees import VOCABULARY, arrays_of, random_trees, tree

from treeshift.parsing.dataset import Dataset
from treeshift.parsing.embedders.familiarity import familiarity
from treeshift.reordering.grammar import file
from treeshift.reordering.grammar.classes import UNMOVED, by_name, has_relation, has_tag, overlay, own_probabilities
from treeshift.reordering.grammar.function_words import drop_function_words, matching_shares
from treeshift.reordering.grammar.search import SearchConfig, search
from treeshift.reordering.grammar.transforms import (
    EstimatedGrammar,
    EstimationConfig,
    Grammar,
    RandomOrder,
    RandomOrderConfig,
)
from treeshift.reordering.linearisation import projective_order
from treeshift.runtime.errors import InputError
from treeshift.treebank.arrays import TreeArrays, Vocabulary
from treeshift.treebank.reading import read

ALL = np.ones(1)
TREES = read(SAMPLE / "en-train.conllu")
ENGLISH = TreeArrays.of_trees(TREES, Vocabulary.of(TREES))
NOTHING = by_name(ENGLISH.vocabulary, {})


def rng():
    return np.random.default_rng(0)


def grammar(arrays, **changes):
    return Grammar(overlay(own_probabilities(arrays), by_name(arrays.vocabulary, changes)), ALL)


def share_after(arrays, relation):
    return arrays.follows_head[has_relation(arrays, relation)].mean()


@pytest.mark.parametrize("longest", [1, 15])
def test_every_language_keeps_arcs_contiguity_and_the_unmoved_relations(longest):
    arrays = arrays_of(random_trees(0, 100, longest))
    like_parses = EstimatedGrammar(
        arrays_of(random_trees(1, 20, longest)), by_name(VOCABULARY, {}), ALL, EstimationConfig()
    )
    for language in (RandomOrder(RandomOrderConfig()), grammar(arrays, obj=0, amod=1), like_parses):
        rewritten = language(arrays, rng())
        assert (rewritten.origins[rewritten.parents] == arrays.parents[rewritten.origins]).all()
        assert (projective_order(rewritten) == np.arange(len(rewritten.tags))).all()
        unmoved = has_relation(rewritten, *UNMOVED)
        assert (rewritten.follows_head == arrays.follows_head[rewritten.origins])[unmoved].all()


def test_a_treebanks_own_grammar_changes_nothing():
    assert (grammar(ENGLISH).order(ENGLISH, rng()) == projective_order(ENGLISH)).all()


def test_no_more_words_move_than_the_probabilities_require():
    rewritten = grammar(ENGLISH, obl=0.5)(ENGLISH, rng())
    moved = rewritten.follows_head != ENGLISH.follows_head[rewritten.origins]
    assert share_after(rewritten, "obl") == pytest.approx(0.5, abs=0.1)
    assert has_relation(rewritten, "obl")[moved].all()
    assert not rewritten.follows_head[moved].any()


def test_a_compound_that_follows_its_head_is_relabelled():
    sentence = tree([3, 3, 0], ["NOUN", "PROPN", "PROPN"], ["compound", "compound", "root"])
    vocabulary = Vocabulary(VOCABULARY.tags, ("root", "compound", "flat", "nmod"))
    arrays = TreeArrays.of_trees([sentence], vocabulary)
    rewritten = grammar(arrays, compound=1)(arrays, rng())
    labels = dict(zip(rewritten.origins.tolist(), np.array(vocabulary.relations)[rewritten.relations], strict=True))
    assert labels == {0: "nmod", 1: "flat", 2: "root"}


@pytest.mark.parametrize(
    "planted", [{"obj": 0, "obl": 0, "case": 1, "aux": 1, "det": 0}, {"nsubj": 1, "amod": 1, "det": 1, "case": 0}]
)
def test_the_search_recovers_a_planted_grammar_from_tags(planted):
    text = grammar(ENGLISH, **planted)(ENGLISH.select(np.arange(0, 300, 2)), rng())
    found = search(
        ENGLISH.select(np.arange(1, 300, 2)), text, by_name(ENGLISH.vocabulary, {"cc": 0.3}), 0.4, SearchConfig(), rng()
    )
    rewritten = Grammar(found.probabilities, ALL)(ENGLISH, rng())
    assert {relation: round(share_after(rewritten, relation)) for relation in planted} == planted
    assert set(found.probabilities[by_name(ENGLISH.vocabulary, {"cc": 1}) == 1]) == {0.3}
    assert found.fitness[-1] > found.fitness[0]


def test_parses_pass_their_order_on_but_for_what_is_stated():
    parses = grammar(ENGLISH, obj=0, amod=1)(ENGLISH, rng())
    rewritten = EstimatedGrammar(parses, by_name(ENGLISH.vocabulary, {"amod": 0}), ALL, EstimationConfig())(
        ENGLISH, rng()
    )
    assert share_after(rewritten, "obj") < 0.02
    assert share_after(rewritten, "amod") == 0


def test_thinning_matches_a_text_without_articles():
    text = drop_function_words(ENGLISH, np.array(ENGLISH.vocabulary.tags) != "DET", rng())
    result = drop_function_words(ENGLISH, matching_shares(ENGLISH, text), rng())
    assert has_tag(result, "DET").sum() < 0.05 * has_tag(ENGLISH, "DET").sum()
    assert (~has_tag(result, "DET")).sum() == (~has_tag(ENGLISH, "DET")).sum()


def test_familiarity_tells_shared_vectors_from_foreign_ones():
    random = rng()

    def dataset(by_tag):
        return Dataset(ENGLISH, by_tag[ENGLISH.tags] + 0.3 * random.normal(size=(len(ENGLISH.tags), 64)))

    shared, foreign = random.normal(size=(2, len(ENGLISH.vocabulary.tags), 64))
    assert familiarity([dataset(shared)], dataset(shared), 1000, 30_000) > 0.8
    assert familiarity([dataset(shared)], dataset(foreign), 1000, 30_000) < 0.3


def test_a_grammar_file_reads_back_however_it_was_saved(tmp_path):
    rows = file.rows_of(ENGLISH, grammar(ENGLISH, obj=0.15).probabilities, by_name(ENGLISH.vocabulary, {"obj": 0.15}))
    (tmp_path / "grammar.yaml").write_text(file.to_text(rows).upper(), encoding="utf-8-sig", newline="\r\n")
    assert file.read(tmp_path / "grammar.yaml", ENGLISH.vocabulary) == {"obj": 0.15, "obj_pronoun": 0.15}


def test_only_the_lines_that_a_user_touched_are_statements(tmp_path):
    text = file.to_text(file.rows_of(ENGLISH, grammar(ENGLISH, amod=0, case=0).probabilities, NOTHING))
    edited = re.sub(r"\ncase: before.*", "\ncase: before", text.replace("\namod: before", "\namod: after"))
    (tmp_path / "grammar.yaml").write_text(edited, encoding="utf-8")
    assert file.read(tmp_path / "grammar.yaml", ENGLISH.vocabulary) == {"amod": 1, "case": 0}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("objj: before", "Did you mean 'obj'"),
        ("obl: 2", "from 0 to 1"),
        ("conj: before", "moved"),
        ("obj: 1", "already"),
    ],
)
def test_a_mistake_in_a_grammar_file_is_named_by_line(tmp_path, line, cause):
    (tmp_path / "grammar.yaml").write_text(f"obj: before\n\n{line}\n", encoding="utf-8")
    with pytest.raises(InputError, match=f"grammar.yaml, line 3: .*{cause}"):
        file.read(tmp_path / "grammar.yaml", ENGLISH.vocabulary)


def test_a_grammar_file_names_relations_that_are_in_capitals(tmp_path):
    (tmp_path / "grammar.yaml").write_text("SBJ: before\n")
    assert file.read(tmp_path / "grammar.yaml", Vocabulary(("NN",), ("root", "SBJ"))) == {"SBJ": 0}
