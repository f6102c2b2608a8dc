import os
import re
import shutil
import subprocess
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from records import run
from trees import random_trees, tree
from typer.testing import CliRunner

from treeshift.cli import app
from treeshift.reporting import record, run_charts
from treeshift.reporting.compare import charts
from treeshift.reporting.compare.comparison import Comparison
from treeshift.reporting.dashboard import write_report
from treeshift.reporting.render.blocks import BLUE, RED
from treeshift.reporting.render.drawing import draw_linked, draw_parse, draw_tree
from treeshift.runtime.errors import InputError

WORD = "</script><script>console.error('ran')</script><b>x</b>"


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    """Every kind of block, with markup wherever a user's text can go."""
    gold = [*random_trees(0, 2), tree([2, 0, 2], None, ["obj", "root", WORD], [WORD, "=1+1", "&"])]
    grammar = [{"name": WORD, "words": 9, "source": 0.9, "found": 0.1, "stated": True}]
    records = []
    for language, trees, m in ((WORD, gold, -4), ("ja", None, -3)):
        metrics = {"similarity/before": m, "similarity/after": -2}
        ours = run(language, gold=trees, metrics=metrics, label=WORD, sections={"grammar": grammar, "later": 1})
        records += [replace(ours, caveats=[WORD], curves={WORD: [{WORD: 1, "loss": 2}]})]
        records += [run(language, "baseline", 0.3, gold=trees)]
    records += [run(split="dev", ga__population=size, metrics={"cost/reorder": size}) for size in (5, 20)]
    path = tmp_path_factory.mktemp("page") / "dashboard.html"
    write_report(records, path)
    return path


def own_part(html):
    return html[: html.index("</main>")]


def texts(svg, colour=None):
    found = ElementTree.fromstring(svg).findall(".//{*}text")
    return [text.text for text in found if text.text and colour in (None, text.get("fill"))]


def test_the_page_has_every_part_and_users_text_stays_text(page):
    html = own_part(page.read_text(encoding="utf-8"))
    assert set(re.findall("<h3>([^<]+)</h3>", html)) >= {
        "By language", "By system", "Gain over the baseline", "Similarity against gain", "Accuracy against cost",
        "Directionality", "Accuracy by relation", "Accuracy by arc distance", "Fitness", "The grammar found",
        "Source trees, reordered", "Gold against predicted", "later",
    }  # fmt: skip
    assert "&lt;/script&gt;" in html
    assert "<script>" not in html
    assert "<b>" not in html


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_chromium_draws_every_view_with_no_network_and_no_error(page, tmp_path):
    visit = """<script type="module">
    let undrawn = 0;
    for (const template of document.querySelectorAll("section > template")) {
      JSON.parse(template.dataset.choices).forEach((choice, place) => {
        const menu = template.parentNode.querySelectorAll("select")[place];
        if (menu.value !== choice) { menu.value = choice; menu.dispatchEvent(new Event("change")); }
      });
      await new Promise((done) => setTimeout(done, 500)); // of virtual time
      undrawn += document.querySelectorAll(".chart:not(:has(.trace))").length;
    }
    const table = document.querySelector("#settings table"), runs = table.tHead.rows[0].cells[4];
    const column = () => [...table.tBodies[0].rows].map((row) => row.cells[4].textContent).join("");
    const orders = [1, 2].map(() => (runs.click(), column()));
    console.log(`sorted ${orders}, undrawn ${undrawn}, fetched ${performance.getEntriesByType("resource").length}`);
    </script>"""
    probe = tmp_path / "probe.html"
    probe.write_text(page.read_text(encoding="utf-8") + visit, encoding="utf-8")
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update"
    command = ["chromium", *(f"--{flag}" for flag in flags.split()), "--disable-sync", "--enable-logging=stderr"]
    command += ["--host-resolver-rules=MAP * ~NOTFOUND", f"--user-data-dir={tmp_path / 'profile'}", "--dump-dom"]
    command += ["--virtual-time-budget=20000"]
    command += ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    log = subprocess.run([*command, probe.as_uri()], capture_output=True, text=True, check=True, timeout=120).stderr
    assert re.findall(r'CONSOLE[^\]]*\] "(.*)", source', log) == ["sorted 2211,1122, undrawn 0, fetched 0"]


def test_a_run_without_gold_trees_still_has_a_report(tmp_path):
    scored = run()
    unscored = record.Record(scored.config, {}, curves=scored.curves, directions={"before": {"obj": 1.0}})
    write_report([unscored], tmp_path / "report.html")
    html = own_part((tmp_path / "report.html").read_text(encoding="utf-8"))
    assert re.findall("<h3>([^<]+)</h3>", html) == ["Directionality", "Fitness", "Metrics", "Config"]


def test_charts_show_the_runs_own_figures():
    records = [
        run(language, method, right, metrics={"similarity/before": m, "similarity/after": -1.5})
        for language, m in (("ja", -4), ("hi", -3))
        for method, right in (("baseline", 0.3), ("cursor", 0.8))
    ]
    uas = [one.metrics["test/uas"] for one in records]
    against_accuracy, against_gain = (chart.traces[0] for chart in charts.similarity(Comparison(records)))
    assert (against_accuracy["x"], against_gain["x"]) == ([-4, -3], [2.5, 1.5])
    assert against_accuracy["y"] == pytest.approx(uas[::2], abs=1e-3)
    assert against_gain["y"] == pytest.approx([uas[1] - uas[0], uas[3] - uas[2]], abs=1e-3)
    after = run_charts.directionality(records[1:2])[1].traces[1]
    assert dict(zip(after["x"], after["y"], strict=True)) == pytest.approx(records[1].delta("after"), abs=1e-3)


def test_drawings_mark_mistakes_and_arcs_that_changed_side():
    gold = tree([2, 0, 2], deprels=["nsubj", "root", "obj"], forms=["I", "<b>", "it"])
    assert texts(draw_parse(gold, gold), RED) == []
    assert texts(draw_parse(gold, gold.with_tree([3, 0, 2], ["nsubj", "root", "amod"])), RED) == ["nsubj", "amod"]
    verb_last = tree([3, 3, 0], deprels=["nsubj", "obj", "root"], forms=["I", "it", "<b>"])
    assert texts(draw_linked(gold, verb_last, [(0, 0), (2, 1), (1, 2)]), BLUE) == ["obj"]
    assert "<b>" in texts(draw_tree(gold))


def test_a_chain_of_1000_words_is_drawn():
    assert texts(draw_tree(tree(list(range(1000))))).count("obj") == 999


def test_the_command_writes_by_suffix(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for method in ("baseline", "cursor"):
        record.save(run(method=method), tmp_path / "runs" / method)

    def report(*arguments):
        CliRunner().invoke(app, ["report", "runs", *arguments], catch_exceptions=False)

    report()
    report("-o", "runs.csv", "--table", "runs", "--where", "method=cursor")
    report("-o", "table.tex")
    assert "Gold against predicted" in (tmp_path / "dashboard.html").read_text(encoding="utf-8")
    assert len((tmp_path / "runs.csv").read_text(encoding="utf-8").splitlines()) == 2
    assert r"\begin{tabular}{lrrrrrr}" in (tmp_path / "table.tex").read_text(encoding="utf-8")
    with pytest.raises(InputError, match="must end in"):
        report("-o", "runs/cursor/metrics.json")
