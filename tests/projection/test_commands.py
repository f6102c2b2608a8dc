import json
from pathlib import Path

import pytest
from parallel import parsed

import treeshift

ENGLISH = [
    "the/DET/2/det cat/NOUN/3/nsubj sleeps/VERB/0/root",
    "dogs/NOUN/2/nsubj bark/VERB/0/root",
    "I/PRON/2/nsubj fear/VERB/0/root <b>/NOUN/2/obj",
]
SIDES = "en.conllu es.txt"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    treeshift.write(map(parsed, ENGLISH), "en.conllu")
    Path("es.txt").write_bytes(b"\xef\xbb\xbfel gato duerme\r\n\r\ntengo miedo de <b>\r\n\r\n")
    Path("links").write_text("0-0 1-1 2-2\n\n1-1 2-3\n")


def test_an_empty_line_shifts_no_later_pair(command):
    assert command(f"project {SIDES} -l es --links links -o out.conllu --write-links written") == ""
    trees = treeshift.read("out.conllu")
    assert [(tree.sent_id, tree.heads) for tree in trees] == [("1", (2, 3, 0)), ("3", (0, 1, 4, 1))]
    assert Path("written").read_text() == "0-0 1-1 2-2\n\n1-0 1-1 2-3\n"
    assert command("aer links written") == "AER 9.09  precision 83.33  recall 100.00\n"


def test_the_filter_leaves_out_badly_linked_pairs(command):
    Path("links").write_text("0-0 1-1 2-2\n\n\n")
    assert command(f"project {SIDES} --links links").count("sent_id") == 2
    assert command(f"project {SIDES} --links links --min-coverage 0.5").count("sent_id") == 1


def test_pseudo_english_goes_to_another_aligner_and_its_links_come_back(command):
    assert command(f"rewrite {SIDES} -l es") == "the cat sleeps\ndogs bark\nI LightVB fear <b>\n"
    assert "LightVB\t_\tVERB\t_\t_\t0\troot\t_\tOrigin=2" in command(f"rewrite {SIDES} -l es --conllu")
    Path("pseudo").write_text("0-0 1-1 2-2\n\n1-0 2-1 3-3\n")
    assert command(f"project {SIDES} -l es --pseudo-links pseudo") == command(f"project {SIDES} -l es --links links")


@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        ("es.txt", "a b c\n\n", "en.conllu, line 8: this sentence has no partner: the English side has 3 sentences"),
        ("es.txt", "a b c\n\na b c d\nd\n", "es.txt, line 4: this sentence has no partner"),
        ("links", "0-0\n\n1-4\n", "links, line 3: the link 1-4 is out of range"),
        ("links", "0-0\n\n3-0\n", "links, line 3: the link 3-0 is out of range"),
        ("links", "0-0 1:1\n", "links, line 1: '1:1' is not a link"),
        ("links", "0-0\n", "links: the file ends after 1 lines"),
        ("links", "\n\n\n0-0\n", "links, line 4: there are links here, but only 3"),
        ("en.conllu", "a b\nc\nd\n", "en.conllu, line 1: the English side has no tree"),
    ],
)
def test_bad_input_is_named_and_nothing_is_written(command, file, text, message):
    Path(file).write_text(text)
    assert message in command(f"project {SIDES} -l es --links links -o out.conllu --write-links written")
    assert sorted(path.name for path in Path().iterdir()) == ["en.conllu", "es.txt", "links"]


def test_no_input_is_overwritten(command):
    assert "also an input" in command(f"project {SIDES} --links links -o es.txt")
    assert "also an input" in command(f"project {SIDES} --links links --write-links links")


def test_a_new_pack_can_be_checked_and_used_but_not_overwritten(command):
    assert command(f"pack new {SIDES} --links links --name Test -o xx.yaml") == ""
    assert "may hold your edits" in command(f"pack new {SIDES} --links links -o xx.yaml")
    pack = Path("xx.yaml")
    edited = pack.read_text(encoding="utf-8").replace("# - verb-to-motion", "- verb-to-motion")
    pack.write_text(edited.replace("# - drop-article", "- drop-article"), encoding="utf-8")
    report = command(f"pack check xx.yaml {SIDES}")
    assert "the rule verb-to-motion can never apply" in report
    assert "       1  drop-article" in report
    assert command(f"project {SIDES} --links links --pack xx.yaml").count("sent_id") == 2


def test_a_parser_is_trained_on_projections_and_parses_bare_text(command, tiny_encoder):
    overrides = "method=duster target=custom target.name=es target.text=es.txt method.english=en.conllu logger=none"
    options = "method.links=links optimizer.min_batches=1 cache_dir=cache trainer.precision=32"
    metrics = treeshift.train(*overrides.split(), *options.split(), f"features.model={tiny_encoder}", output_dir="run")
    assert (metrics["projection/pairs"], metrics["projection/kept"], metrics["divergences/light_verb"]) == (3, 2, 1)

    assert command("parse run/model es.txt -o parsed.conllu") == ""
    learnt, taught = (treeshift.read(path) for path in ("parsed.conllu", "run/projected.conllu"))
    assert [(tree.upos, tree.heads) for tree in learnt] == [(tree.upos, tree.heads) for tree in taught]

    examples = json.loads(Path("run/details.json").read_bytes())["sections"]["duster"]["examples"]
    assert examples[0]["pseudo"]["forms"] == ["I", "LightVB", "fear", "<b>"]
    page = Path("run/report.html").read_text(encoding="utf-8")
    assert "Divergences by type" in page
    assert ">LightVB</text>" in page
    assert ">&lt;b&gt;</text>" in page


@pytest.mark.parametrize(
    ("overrides", "message"),
    [("features=tags", "needs features=pretrained"), ("target.text=es.txt", "Give method.english=FILE")],
)
def test_training_says_what_it_lacks(overrides, message):
    with pytest.raises(treeshift.InputError, match=message):
        treeshift.train("method=duster", "target=custom", "target.name=es", overrides, output_dir="run")


@pytest.mark.parametrize(
    "arguments", ["project - - -l es", "project en.conllu - --links -", "rewrite - - -l es", "aer - -"]
)
def test_standard_input_serves_one_input_only(command, arguments):
    assert "can be read only once" in command(arguments)


def test_links_are_not_written_to_a_file_named_dash(command):
    assert "needs a file" in command(f"project {SIDES} -l es --links links --write-links -")
