import csv
from pathlib import Path

import pytest
from records import run
from trees import tree
from typer.testing import CliRunner

import treeshift
from treeshift.cli import app
from treeshift.reporting import record
from treeshift.runtime.errors import InputError

GOLD = [
    tree([2, 0, 2], ["PRON", "VERB", "NOUN"], ["nsubj", "root", "obj"], ["We", "like", "tea"]),
    tree([2, 0], ["NOUN", "VERB"], ["nsubj", "root"], ["Birds", "sing"]),
]
# One sentence, with a word split in two. Only "We" and "like" are right.
PARSED = [tree([2, 0, 2, 2, 2, 2], None, ["nsubj", "root", *["obj"] * 4], ["We", "like", "t", "ea", "Birds", "sing"])]
IMPORT = ("import", "gold.conllu", "parsed.conllu", "--label", "Theirs", "--language", "ja", "-o")


def treeshift_command(*arguments):
    assert CliRunner().invoke(app, arguments, catch_exceptions=False).exit_code == 0


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    treeshift.write(GOLD, "gold.conllu")
    treeshift.write(PARSED, "parsed.conllu")
    record.save(run(gold=GOLD, right=1, data={}), Path("runs/ours"))


def test_another_parser_shares_the_row_of_runs_on_the_same_gold_trees():
    for _ in range(2):
        treeshift_command(*IMPORT, "runs/theirs")
    treeshift_command("report", "runs", "-o", "table.csv")
    (row,) = csv.DictReader(Path("table.csv").read_text(encoding="utf-8").splitlines())
    assert (row["Language"], float(row["CURSOR UAS"]), float(row["Theirs UAS"])) == ("ja", 100, 40)
    treeshift_command("report", "runs")
    first_view = Path("dashboard.html").read_text(encoding="utf-8").partition("</template>")[0]
    assert "CURSOR</h3>" in first_view
    assert "Theirs</h3>" in first_view
    treeshift_command("report", "runs/theirs")
    assert "output of another parser" in Path("dashboard.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("folder", ["runs/ours", "gold.conllu"])
def test_an_import_replaces_nothing_but_an_import(folder):
    with pytest.raises(InputError, match="Choose a"):
        treeshift_command(*IMPORT, folder)
    assert record.load(Path("runs/ours")).metrics["test/uas"] == 100
