"""The linguist's loop: build, correct some drafts, and build again."""

import shutil
from dataclasses import replace

import numpy as np
import pytest
from jobs import SAMPLE, Command, read_json
from official import validation_errors

import treeshift
from treeshift.text.drafts import is_checked, was_draft
from treeshift.text.metadata import text_in


@pytest.fixture(scope="module")
def gold():
    return treeshift.read(SAMPLE / "en-dev.conllu")


@pytest.fixture(scope="module")
def options(small_pool):
    return ["--language", "no", "-o", "run", *(f"--set={setting}" for setting in small_pool)]


@pytest.fixture(scope="module")
def first_build(options, gold, tmp_path_factory):
    folder = tmp_path_factory.mktemp("linguist")
    (folder / "mín søga=1.txt").write_text(" ".join(map(text_in, gold)), encoding="utf-8")
    return folder, Command("build", "mín søga=1.txt", *options, cwd=folder).succeed()


@pytest.fixture
def desk(first_build, tmp_path):
    """A copy of the folder in which a parser has been built once."""
    return shutil.copytree(first_build[0], tmp_path / "desk")


def test_running_text_becomes_valid_drafts(first_build, gold):
    folder, output = first_build
    drafts = treeshift.read(folder / "run/parsed.conllu")
    assert " ".join(map(text_in, drafts)) == " ".join(map(text_in, gold))
    assert not validation_errors(folder / "run/parsed.conllu", level=3)
    assert not any(map(is_checked, drafts))
    assert "treeshift suggest words 'mín søga=1.txt'" in output
    assert "| en | English-EWT | CC BY-SA 4.0 |" in (folder / "run/model/README.md").read_text(encoding="utf-8")


def test_parse_reads_text_as_the_model_was_given_it(desk):
    Command("parse", "run/model", "mín søga=1.txt", "-o", "again.conllu", cwd=desk).succeed()
    assert (desk / "again.conllu").read_bytes() == (desk / "run/parsed.conllu").read_bytes()
    (desk / "line.txt").write_text("One. Two.", encoding="utf-8")
    output = Command("parse", "run/model", "line.txt", "--tokenised", "--confidence", cwd=desk).succeed()
    assert output.count("Confidence=") == 2


def test_drafts_are_corrected_where_they_lie(desk, options):
    drafts = treeshift.read(desk / "run/parsed.conllu")
    word = next(index for index, head in enumerate(drafts[2].heads) if head)
    drafts[2] = replace(drafts[2], deprels=(*drafts[2].deprels[:word], "obl:own", *drafts[2].deprels[word + 1 :]))
    treeshift.write(drafts, desk / "run/parsed.conllu")
    output = Command("build", "mín søga=1.txt", *options, "--trees", "run/parsed.conllu", cwd=desk).succeed()
    assert f"used 1 checked sentences, and skipped {len(drafts) - 1}" in output
    assert list(filter(is_checked, treeshift.read(desk / "run/parsed.conllu"))) == [drafts[2]]
    assert "obl:own" in treeshift.load(desk / "run/model").vocabulary.relations
    assert [treeshift.read(copy) for copy in desk.glob("run/edited-*/parsed.conllu")] == [drafts]


def test_trees_and_words_are_learnt_and_accuracy_is_estimated(desk, options, gold):
    partial = gold[25].with_tree([gold[25].heads[0]] + [-1] * (len(gold[25]) - 1), ["_"] * len(gold[25]))
    treeshift.write([*gold[:25], partial], desk / "trees.conllu")
    (desk / "words.csv").write_text("form,upos\nTHE,INTJ\nzebra,SYM\n", encoding="utf-8")
    Command("build", "mín søga=1.txt", *options, "--trees", "trees.conllu", "--words", "words.csv", cwd=desk).succeed()
    parsed = treeshift.read(desk / "run/parsed.conllu")
    assert parsed[:25] == gold[:25]
    assert (parsed[25].heads[0], parsed[25].upos) == (partial.heads[0], partial.upos)
    assert not validation_errors(desk / "run/parsed.conllu", level=2)
    metrics, text = read_json(desk / "run/metrics.json"), [treeshift.Sentence.of(one.forms) for one in parsed]
    assert metrics["estimate/trees"] == 26
    confidence = np.concatenate(treeshift.load(desk / "run/model").confidences(text))
    assert 100 * confidence.mean() == pytest.approx(metrics["expected/las"], abs=3)
    assert treeshift.load(desk / "run/model").parse([treeshift.Sentence.of(["Zebra"])])[0].upos == ("SYM",)


def test_a_slip_in_a_tree_is_named_by_line(desk, options):
    rows = ["1\tHe\t_\tPRON\t_\t_\t2\tnsubjj\t_\t_", "2\tran\t_\tVERB\t_\t_\t0\troot\t_\t_"]
    (desk / "trees.conllu").write_text("\n".join(["# sent_id = a", *rows]), encoding="utf-8")
    before = (desk / "run/parsed.conllu").read_bytes()
    ended = Command("build", "mín søga=1.txt", *options, "--trees", "trees.conllu", cwd=desk).wait()
    assert "error: trees.conllu, line 2 (sent_id a): 'nsubjj'" in ended.output
    assert (desk / "run/parsed.conllu").read_bytes() == before


def test_suggestions_skip_what_is_done_and_never_overwrite_work(desk):
    suggest = ("suggest", "sentences", "run/model", "mín søga=1.txt", "-n", "3")
    Command(*suggest, "-o", "first.conllu", cwd=desk).succeed()
    first = treeshift.read(desk / "first.conllu")
    assert [was_draft(draft) for draft in first] == [True] * 3
    treeshift.write([replace(draft, comments=draft.comments[:-1]) for draft in first], desk / "first.conllu")
    assert "would be lost" in Command(*suggest, "-o", "first.conllu", cwd=desk).wait().output
    Command(*suggest, "--trees", "first.conllu", "-o", "second.conllu", cwd=desk).succeed()
    assert not {one.forms for one in first} & {one.forms for one in treeshift.read(desk / "second.conllu")}

    words = ("suggest", "words", "mín søga=1.txt", "-n", "5", "--model", "run/model", "-o", "words.tsv")
    Command(*words, cwd=desk).succeed()
    table = (desk / "words.tsv").read_text(encoding="utf-8-sig")
    assert table.splitlines()[1].startswith("the\t\t\t")
    (desk / "words.tsv").write_text(table.replace("the\t\t", "the\tDET\t", 1), encoding="utf-8")
    assert "would be lost" in Command(*words, cwd=desk).wait().output


def test_a_student_needs_no_encoder_and_follows_its_teacher(desk, tmp_path):
    cache = {"TREESHIFT_CACHE": str(tmp_path / "cache")}
    Command("distill", "run/model", "mín søga=1.txt", "-o", "small", cwd=desk, env=cache).succeed()
    student, drafts = treeshift.load(desk / "small"), treeshift.read(desk / "run/parsed.conllu")
    assert not student.reader.views
    assert student.splitter == treeshift.load(desk / "run/model").splitter
    pairs = [
        pair
        for ours, theirs in zip(student.parse(drafts), drafts, strict=True)
        for pair in zip(ours.upos, theirs.upos, strict=True)
    ]
    assert sum(ours == theirs for ours, theirs in pairs) > len(pairs) / 2
