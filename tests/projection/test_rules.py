import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from parallel import pair
from pydantic import ValidationError
from trees import is_tree

from treeshift.projection.porting.template import likely_mistakes
from treeshift.projection.rules.format import CLASSES, Node, Rule
from treeshift.projection.rules.packs import EMPTY_PACK, bundled, read_pack
from treeshift.projection.rules.rewriting import rewrite
from treeshift.runtime.errors import InputError
from treeshift.treebank.relations import UD_RELATIONS
from treeshift.treebank.sentence import UPOS

NAMES = st.text("abcfmors", min_size=1, max_size=4)


def some(items):
    return st.lists(items, max_size=3).map(tuple)


NODES = st.builds(
    Node,
    NAMES,
    st.booleans(),
    some(st.sampled_from(UPOS)),
    st.none() | st.sampled_from(CLASSES),
    some(st.text("abé'", min_size=1)),
    some(st.sampled_from([*UD_RELATIONS, "nsubj:pass"])),
    st.none() | NAMES,
    some(NAMES),
    st.none() | NAMES,
)


def written(node):
    parts = [
        node.name + "?" * node.optional,
        "|".join(node.tags),
        node.word_class and f"({node.word_class})",
        node.lemmas and f'"{"|".join(node.lemmas)}"',
        "|".join(node.relations),
        node.head and f"of {node.head}",
        node.sources and f"from {'+'.join(node.sources)}",
        node.table and f"as {node.table}",
    ]
    return "  ".join(filter(None, parts))


@given(NODES)
def test_a_line_reads_back_as_it_was_written(node):
    assert Node.parse(written(node)) == node


@given(NODES, st.integers(0, 60), st.text('?|()"+: aZ\n', min_size=1, max_size=2))
def test_a_damaged_line_is_refused_or_read_with_nothing_lost(node, place, damage):
    line = written(node)[:place] + damage + written(node)[place:]
    try:
        read = Node.parse(line)
    except ValueError:
        return
    assert written(read).lower().split() == line.lower().split()


MATCH = st.lists(st.sampled_from(["b of a", "b? obj of a", "c of a", "c of b", "no det of a"]), max_size=2, unique=True)
LINES = [f"{name}{head}" for name in ("a", "b", "c", "n X (Neg)") for head in ("", " of a", " obl of b", " dep of n")]


@settings(max_examples=400)
@given(MATCH, st.lists(st.sampled_from(LINES), min_size=1, max_size=3, unique_by=lambda line: line[0]))
def test_any_rule_that_is_accepted_leaves_a_tree(match, lines):
    try:
        rule = Rule(divergence="thematic", match=["a", *match], rewrite=lines)
    except ValidationError:
        return
    pack = EMPTY_PACK.with_fields(classes={"Neg": "x"}, own_rules={"mine": rule}, rules=["mine"])
    source = "the/DET/2/det cat/NOUN/3/nsubj ate/VERB/0/root a/DET/6/det big/ADJ/6/amod fish/NOUN/3/obj"
    assert is_tree(rewrite([pair(source, "x")], pack)[0].tree.heads)


HEAD = "name: Test\nlabelled_by: a test\n"
RULE = "own_rules:\n  mine:\n    divergence: thematic\n    match:\n      - a\n      - {}\n    rewrite:\n      - {}\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("classes:\n  Neg: no\n  LightVerb: do\n", "line 5: classes.LightVerb"),
        ("classes:\n  Neg: no\n  Neg: not\n", "line 5: 'Neg' is given twice"),
        ("rule: drop-article\n", "line 3: rule: unknown key"),
        ("rules:\n  - drop-article\n  - drop-articles\n", "line 5: rules: there is no rule 'drop-articles'"),
        ("order:\n  before: obj\n  after: object\n", "line 5: order.after: 'object' is not a UD relation"),
        ("order: {before: obj, after: obj}\n", "line 3: order: 'obj' is listed twice"),
        ("function_words:\n  - {upos: ADP, deprel: case, head: up}\n", "line 4: function_words.head"),
        ("unlinked: {upos: X, deprel: root, head: left}\n", "line 3: unlinked: .* cannot be 'root'"),
        ("classes: [\nx: }\n", "line 4: not valid YAML"),
        (RULE.format("b (Light) of a", "a"), "line 8: own_rules.mine.match: 'Light' is not a class"),
        (RULE.format("b obj to a", "a"), "line 8: .*cannot read 'b obj to a'"),
        (RULE.format("b of c", "a"), "line 4: own_rules.mine: 'b' needs 'of' and an earlier word"),
        (RULE.format("b of a", "c"), "line 4: .*'c' is new"),
        (RULE.format("b of a", "a as plural"), "line 10: .*there is no table 'plural'"),
    ],
)
def test_a_mistake_in_a_pack_is_named_by_line(tmp_path, text, message):
    (path := tmp_path / "pack.yaml").write_text(HEAD + text)
    with pytest.raises(InputError, match=f"pack.yaml, {message}"):
        read_pack(path)


def test_words_stay_words_however_the_file_was_saved(tmp_path):
    text = HEAD + "classes:\n  Neg: no\n  Oblique: [on, 010, E\u0301]\n  ModalV:\nrules:\n"
    (path := tmp_path / "pack.yaml").write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert read_pack(path).classes_of == {"no": {"Neg"}, "on": {"Oblique"}, "010": {"Oblique"}, "é": {"Oblique"}}


def test_bundled_packs_are_model_labelled_and_complete(packs):
    assert sorted(bundled()) == ["ar", "en", "es", "hi", "zh"]
    assert all(read_pack(path).labelled_by.startswith("model-labelled") for path in bundled().values())
    assert [doubt for pack in packs.values() for doubt in likely_mistakes(pack)] == []
