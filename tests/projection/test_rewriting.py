import numpy as np
import pytest
from parallel import pair
from trees import is_tree, tree

from treeshift.projection.pairs import Pair
from treeshift.projection.rules.format import CLASSES, DIVERGENCES
from treeshift.projection.rules.packs import EMPTY_PACK, Order, english_pack, universal_rules
from treeshift.projection.rules.rewriting import rewrite
from treeshift.treebank.sentence import Sentence

EVERY_CLASS = EMPTY_PACK.with_fields(classes=dict.fromkeys(CLASSES, "x"))
VALUED = (
    "The/DET/2/det book/NOUN/4/nsubj:pass was=be/AUX/4/aux:pass valued=value/VERB/0/root at/ADP/7/case "
    "600/NUM/7/nummod rupees/NOUN/4/obl"
)
AFRAID = "I/PRON/3/nsubj am=be/AUX/3/cop afraid/ADJ/0/root"

# The paper's English, its E′, and for Table I its Hindi. The others have translations of our own.
PAPER = [
    ("make/VERB/0/root cuttings=cutting/NOUN/1/obj", "wound", "light-verb-to-verb", "hi", "काटा"),
    ("the/DET/2/det land/NOUN/3/nsubj mourns=mourn/VERB/0/root",
     "the land AspectV mourning", "verb-to-aspect", "hi", "धरती रोती रहती है"),
    ("envy/VERB/0/root him=he/PRON/1/obj", "envy Oblique him", "mark-object", "hi", "उस से जलता हूँ"),
    (AFRAID, "Oblique me fear be", "adjective-to-dative", "hi", "मुझे डर है"),
    ("is=be/AUX/2/aux:pass valued=value/VERB/0/root at/ADP/5/case 4/NUM/5/nummod rupees/NOUN/2/obl",
     "value LightVB 4 rupees", "measure-to-noun", "hi", "मूल्य चार रुपये है"),
    ("I/PRON/3/nsubj:pass am=be/AUX/3/aux:pass pained=pain/VERB/0/root",
     "Oblique me pain they", "passive-to-dative", "hi", "मुझे दुख देते हैं"),
    ("I/PRON/2/nsubj fear/VERB/0/root", "I LightVB fear", "psych-to-light-verb", "es", "tengo miedo"),
    ("our/PRON/2/nmod:poss hand/NOUN/4/nsubj is=be/AUX/4/cop high/ADJ/0/root",
     "our hand heightened", "adjective-to-verb", "ar", "ارتفعت يد نا"),
    ("I/PRON/2/nsubj teach/VERB/0/root", "I MotionV teaching", "verb-to-motion", "es", "ando enseñando"),
    ("he/PRON/2/nsubj turns=turn/VERB/0/root again/ADV/2/advmod", "he returns", "absorb-modifier", "es", "él vuelve"),
    ("I/PRON/2/nsubj forsake/VERB/0/root thee/PRON/2/obj",
     "I forsake Oblique thee", "mark-object", "es", "renuncio a ti"),
    ("I/PRON/2/nsubj search/VERB/0/root for/ADP/4/case him=he/PRON/2/obl",
     "I search him", "unmark-oblique", "zh", "我 找 他"),
    ("I/PRON/3/nsubj am=be/AUX/3/cop jealous/ADJ/0/root",
     "I LightVB jealousy", "adjective-to-noun", "es", "tengo celos"),
    ("I/PRON/2/nsubj run/VERB/0/root in/ADV/2/advmod",
     "I enter running", "motion-to-direction", "es", "entro corriendo"),
    ("He=he/PRON/2/nsubj wears=wear/VERB/0/root it/PRON/2/obj",
     "it LocationV Oblique him", "holder-to-place", "es", "está en él"),
    (VALUED, "The book value LightVB 600 rupees", "measure-to-noun", "hi", "किताब का मूल्य 600 रुपये था"),
]  # fmt: skip
OTHERS = {
    "verb-to-light-verb": "they/PRON/2/nsubj support/VERB/0/root us/PRON/2/obj",
    "absorb-particle": "they/PRON/2/nsubj set/VERB/0/root up/ADP/2/compound:prt camp/NOUN/2/obj",
    "mark-subject": "Ram/PROPN/2/nsubj read/VERB/0/root it/PRON/2/obj",
    "mark-compound": "the/DET/3/det sports/NOUN/3/compound field/NOUN/0/root",
    "mark-clause": "he/PRON/2/nsubj said/VERB/0/root it/PRON/4/nsubj works/VERB/2/ccomp",
    "add-classifier": "three/NUM/2/nummod books/NOUN/0/root",
    "drop-article": "the/DET/2/det land/NOUN/3/nsubj mourns/VERB/0/root",
    "drop-pleonastic": "there/PRON/2/expl are/VERB/0/root books/NOUN/2/nsubj",
    "drop-tense": "he/PRON/3/nsubj has/AUX/3/aux left/VERB/0/root",
    "negation-to-verb": "he/PRON/4/nsubj is/AUX/4/cop not/PART/4/advmod ill/ADJ/0/root",
    "path-to-direction": "I/PRON/2/nsubj run/VERB/0/root into/ADP/5/case the/DET/5/det room/NOUN/2/obl",
    "quotation-to-complement": "it/PRON/2/nsubj works/VERB/0/root he/PRON/4/nsubj said/VERB/2/parataxis",
    "experiencer-to-dative": "I/PRON/2/nsubj like/VERB/0/root it/PRON/2/obj",
}


def rewritten(source, target, pack):
    return rewrite([pair(source, target)], pack)[0]


def string(pseudo):
    return " ".join(pseudo.tree.forms)


@pytest.mark.parametrize(("source", "expected", "rule", "language", "target"), PAPER)
def test_the_papers_examples(packs, source, expected, rule, language, target):
    pack = packs[language].with_fields(rules=[rule], order=Order())
    assert string(rewritten(source, target, pack)) == expected


def test_all_nine_printed_rules_and_all_six_types_are_among_them():
    rules = [universal_rules()[name] for _, _, name, _, _ in PAPER]
    assert {rule.paper for rule in rules} == {"1A", "1B", "2A", "2B", "3A", "3B", "4", "5", "6", "Table I"}
    assert {rule.divergence for rule in rules} == set(DIVERGENCES)


@pytest.mark.parametrize("name", OTHERS)
def test_a_rule_does_what_its_example_says(name):
    before, after = universal_rules()[name].example.split(" -> ")
    assert " ".join(pair(OTHERS[name], "").english.forms) == before
    assert string(rewritten(OTHERS[name], "x", EVERY_CLASS.with_fields(rules=[name]))) == after


@pytest.mark.parametrize(
    ("name", "source", "heads", "deprels"),
    [
        ("modal-to-verb", "I/PRON/3/nsubj can/AUX/3/aux do/VERB/0/root it/PRON/3/obj now/ADV/3/advmod", (2, 0, 2, 3, 2),
         "nsubj root xcomp obj advmod"),
        ("copula-to-verb", "is/AUX/4/cop in/ADP/4/case old/ADJ/4/amod Rome/PROPN/0/root", (0, 4, 4, 1),
         "root case amod obl"),
        ("compound-to-genitive", "sports/NOUN/2/compound field/NOUN/0/root", (2, 0), "nmod root"),
    ],
)  # fmt: skip
def test_a_type_two_rule_may_change_the_tree_alone(name, source, heads, deprels):
    pseudo = rewritten(source, "x", EVERY_CLASS.with_fields(rules=[name]))
    assert pseudo.tree.forms == pair(source, "").english.forms
    assert (pseudo.tree.heads, pseudo.tree.deprels) == (heads, tuple(deprels.split()))


def test_the_whole_hindi_pack_gives_hindi_order_and_every_words_origin(packs):
    pseudo = rewritten(VALUED, "किताब का मूल्य 600 रुपये था", packs["hi"])
    assert string(pseudo) == "book value 600 rupees LightVB"
    assert pseudo.origins == ((1,), (3,), (5,), (6,), (2,))
    assert pseudo.tree.heads == (2, 4, 4, 0, 4)
    assert pseudo.annotated().misc[0] == "Origin=2"


def test_a_contraction_has_both_origins_and_an_inserted_word_has_none():
    assert rewritten(PAPER[9][0], "x", EVERY_CLASS.with_fields(rules=["absorb-modifier"])).origins == ((0,), (1, 2))
    assert rewritten(PAPER[2][0], "x", EVERY_CLASS.with_fields(rules=["mark-object"])).origins == ((0,), (), (1,))


def test_a_rule_needs_its_classes_on_both_sides(packs):
    pack = packs["es"].with_fields(rules=["psych-to-light-verb"])
    assert string(rewritten("I/PRON/2/nsubj fear/VERB/0/root", "temo", pack)) == "I fear"
    assert string(rewritten("I/PRON/2/nsubj eat/VERB/0/root", "tengo comida", pack)) == "I eat"


def test_every_class_triggers_a_rule_and_has_words_in_every_pack(packs):
    used = {node.word_class for rule in universal_rules().values() for node in rule.match + rule.rewrite}
    assert used - {None} == set(CLASSES)
    assert all(pack.classes[name] for pack in [english_pack(), *packs.values()] for name in CLASSES)


def test_any_rules_in_any_order_keep_a_tree(packs):
    rng = np.random.default_rng(0)
    sources = [source for source, *_ in PAPER] + list(OTHERS.values())
    pairs = [pair(source, "x") for source in sources]
    fired = set()
    for language in [*packs] * 10:
        pack = EVERY_CLASS.with_fields(
            rules=rng.permutation(list(universal_rules())).tolist(), order=packs[language].order
        )
        for one, pseudo in zip(pairs, rewrite(pairs, pack), strict=True):
            assert is_tree(pseudo.tree.heads)
            assert [head == 0 for head in pseudo.tree.heads] == [name == "root" for name in pseudo.tree.deprels]
            assert all(0 <= word < len(one.english) for origin in pseudo.origins for word in origin)
            fired.update(name for name, _ in pseudo.applications)
    assert len(fired) > 25


def test_a_deep_chain_needs_no_recursion(packs):
    chain = tree(list(range(1500)))
    pseudo = rewrite([Pair(chain, Sentence.of(["x"]))], packs["hi"])[0]
    assert pseudo.tree.forms == chain.forms[::-1]  # each object goes before its head
