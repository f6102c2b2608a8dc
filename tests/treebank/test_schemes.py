from dataclasses import replace

import pytest
from trees import tree

from treeshift.runtime.errors import InputError
from treeshift.treebank import schemes
from treeshift.treebank.arrays import Vocabulary
from treeshift.treebank.schemes import check_same_scheme, check_ud, scheme_of

UD = "root nsubj aux det obj case obl:tmod punct"
LABELS = {
    schemes.UD: UD,
    schemes.STANFORD: "root nsubjpass auxpass det dobj case nmod name",
    schemes.SPACY: "ROOT nsubj aux det dobj prep pobj punct",
    schemes.SUD: "root subj@pass comp:aux det comp:obj mod punct",
    schemes.OWN: "Pred Sb Obj Atr AuxP AuxK",
}


def trees(labels, file="a"):
    labels = labels.split()
    return [replace(tree([0] + [1] * (len(labels) - 1), deprels=labels), file=file)]


@pytest.mark.parametrize("scheme", LABELS)
def test_a_scheme_is_named_in_any_letter_case_and_goes_only_with_itself(scheme):
    assert scheme_of(trees(LABELS[scheme])) == scheme_of(trees(LABELS[scheme].upper())) == scheme
    check_same_scheme(trees(LABELS[scheme]), trees(LABELS[scheme].upper(), "b"))
    for other in LABELS.keys() - {scheme}:
        with pytest.raises(InputError, match="Convert one of them"):
            check_same_scheme(trees(LABELS[scheme]), trees(LABELS[other], "b"))


def test_the_error_names_file_line_and_relation_even_among_many_sound_trees():
    source = trees(UD) * 1000 + trees(LABELS[schemes.SPACY], "extra")
    for check in (check_ud, lambda source: check_same_scheme(trees(UD, "gold"), source)):
        with pytest.raises(InputError, match="extra, line 5: the relation 'dobj' shows that the file is in spaCy's"):
            check(source)


def test_a_rare_slip_and_text_without_trees_pass():
    check_ud(trees(UD) * 20 + trees("root nsbj"))
    check_same_scheme(trees(LABELS[schemes.SUD]), trees("_ _", "b"))


def test_a_scheme_of_their_own_may_be_shared_in_part():
    check_same_scheme(trees("root Sb Obj Atr Adv"), trees("root Sb Atr Pnom", "b"))
    check_same_scheme(trees("root Sb Obj det"), trees("root det dep", "b"))
    with pytest.raises(InputError, match="is in another"):
        check_same_scheme(trees("root Sb Atr"), trees("root SBJ NMOD", "b"))


def test_training_keeps_suds_complements_apart_and_ignores_letter_case():
    vocabulary = Vocabulary.of(trees("ROOT comp:obj comp:obj@x comp:aux NSUBJ nsubj:pass"))
    assert vocabulary.relations == ("root", "comp:aux", "comp:obj", "nsubj")
