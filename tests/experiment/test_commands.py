"""`treeshift parse` and `treeshift evaluate`, on a model that a job has saved."""

import gzip
import json
import subprocess
import sys

import pytest
from jobs import read_json
from typer.testing import CliRunner

import treeshift
from treeshift import cli

AS_SAVED = {
    "clean": str.encode,
    "windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "joined": lambda text: text.replace("\n\n#", "\n\n\ufeff#").encode(),
    "blank lines": lambda text: ("\n" + text.replace("\n\n", "\n\n\n\n")).encode(),
    "spreadsheet": lambda text: text.replace("\n\n", "\n" + "\t" * 9 + "\n").encode(),
    "no final line": lambda text: text.rstrip().encode(),
    "lower-case tags": lambda text: text.replace("\tNOUN\t", "\tnoun\t").encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
}


def invoke(*arguments, stdin=None):
    return CliRunner().invoke(cli.app, list(map(str, arguments)), stdin, catch_exceptions=False).stdout


def trees(path):
    return [(sentence.forms, sentence.heads, sentence.deprels) for sentence in treeshift.read(path)]


@pytest.mark.parametrize("kind", AS_SAVED)
def test_a_file_parses_and_scores_alike_however_it_was_saved(finished, slices, tmp_path, kind):
    saved, parsed = tmp_path / ("tiếng =1.conllu" + ".gz" * (kind == "gzip")), tmp_path / "parsed.conllu"
    saved.write_bytes(AS_SAVED[kind]((slices / "ja-test.conllu").read_text(encoding="utf-8")))
    assert invoke("parse", finished / "model", saved, "--fp32", "-o", parsed) == ""
    assert trees(parsed) == trees(finished / "predictions.conllu")
    assert invoke("parse", finished / "model", "--fp32", stdin=saved.read_bytes()) == parsed.read_text(encoding="utf-8")
    scores = json.loads(invoke("evaluate", saved, "-", "--json", stdin=parsed.read_bytes()))
    assert scores["uas"] == read_json(finished / "metrics.json")["test/uas"]


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")  # pytest's own threads
@pytest.mark.filterwarnings("ignore:This DataLoader will create 3")
def test_a_long_file_parses_on_several_cores_as_on_one(finished, slices, monkeypatch, on_three_cores):
    arguments = ("parse", finished / "model", slices / "ja-test.conllu", "--confidence", "--fp32")
    on_one = invoke(*arguments)
    monkeypatch.setattr(cli.parsing, "_WORKERS_WORDS", 50)
    assert on_three_cores(invoke, *arguments) == on_one


def test_two_columns_parse_as_conllu_does(finished, slices, tmp_path):
    gold = treeshift.read(slices / "ja-test.conllu")
    columns = "\n".join("".join(map("{}\t{}\n".format, tree.forms, tree.upos)) for tree in gold)
    invoke("parse", finished / "model", "--fp32", "-o", tmp_path / "parsed.conllu", stdin=columns)
    assert trees(tmp_path / "parsed.conllu") == trees(finished / "predictions.conllu")


@pytest.mark.parametrize(
    ("command", "content", "cause"),
    [
        ("parse MODEL IN -o OUT", "猫\tNOUN\n".encode("shift-jis"), "line 1: the text is not UTF-8"),
        ("parse MODEL IN -o OUT", "cat\tNOUN\n".encode("utf-16"), "line 1: the text is not UTF-8"),
        ("parse MODEL IN -o OUT", b"1 cat _ NOUN _ _ _ _ _ _\n", "spaces"),
        ("parse MODEL IN -o OUT", b"a cat sat\n", "line 1: 'a' has no tag"),
        ("parse MODEL IN -o OUT", b"cat\tNOUN\n\ncat\tNN\n", "line 3: 'cat' has the tag 'NN'"),
        ("parse MODEL IN -o IN", b"cat\tNOUN\n", "also an input"),
        ("parse MODEL OUT", b"", "No such file"),
        ("parse RUN IN", b"", "Did you mean"),
        ("evaluate GOLD IN", b"1\tcat\t_\tNOUN\t_\t_\t0\troot\t_\t_\n", "in.txt"),
        ("evaluate - -", b"", "can be read only once"),
        ("evaluate IN GOLD", b"", "no sentences"),
    ],
)
def test_a_mistake_ends_in_one_line_and_no_output(finished, slices, tmp_path, monkeypatch, command, content, cause):
    given = tmp_path / "in.txt"
    given.write_bytes(content)
    paths = {"MODEL": finished / "model", "RUN": finished, "GOLD": slices / "ja-test.conllu"}
    paths |= {"IN": given, "OUT": tmp_path / "out.conllu"}
    monkeypatch.setattr(sys, "argv", ["treeshift", *(str(paths.get(word, word)) for word in command.split())])
    with pytest.raises(SystemExit, match=f"^error: .*{cause}.*$"):
        cli.main()
    assert (list(tmp_path.iterdir()), given.read_bytes()) == ([given], content)


def test_paths_may_start_at_home(finished, slices, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    (tmp_path / "model").symlink_to(finished / "model")
    treeshift.write(treeshift.read(slices / "ja-test.conllu"), "~/in.conllu")
    monkeypatch.setattr(sys, "argv", ["treeshift", "parse", "~/model", "~/in.conllu", "--output=~/out.conllu"])
    with pytest.raises(SystemExit, match="0"):
        cli.main()
    assert treeshift.read("~/out.conllu") == treeshift.load("~/model").parse(treeshift.read("~/in.conllu"))
    assert {path.name for path in tmp_path.iterdir()} == {"model", "in.conllu", "out.conllu"}


def test_parsing_imports_no_training_library(finished):
    command = [sys.executable, "-X", "importtime", "-c", "from treeshift.cli import main; main()", "parse"]
    ended = subprocess.run([*command, finished / "model"], input=b"cat\tNOUN\n", capture_output=True, check=True)
    assert b"1\tcat\t_\tNOUN\t_\t_\t0\troot\t_\t_\n" in ended.stdout
    imported = {line.rpartition("|")[2].strip() for line in ended.stderr.decode().splitlines()}
    assert "torch" in imported
    assert not imported & {"pytorch_lightning", "hydra", "omegaconf", "wandb", "numba", "transformers"}
