import re
from dataclasses import replace
from html import unescape
from xml.etree import ElementTree

import pytest
from records import config_of, run
from trees import tree
from typer.testing import CliRunner

from treeshift.analysis.accuracy import by_relation
from treeshift.cli import app
from treeshift.reporting import record, run_charts
from treeshift.reporting.compare import charts, published
from treeshift.reporting.compare.comparison import Comparison
from treeshift.reporting.dashboard import write_report
from treeshift.reporting.render.blocks import BLUE, RED
from treeshift.reporting.render.drawing import DOUBTFUL_COLOUR, draw_linked, draw_parse, draw_tree
from treeshift.runtime.errors import InputError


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


def test_a_run_without_gold_trees_still_has_a_report(tmp_path):
    scored = run()
    unscored = record.Record(scored.config, {}, curves=scored.curves, directions={"before": {"obj": 1.0}})
    write_report([unscored], tmp_path / "report.html")
    html = own_part((tmp_path / "report.html").read_text(encoding="utf-8"))
    assert re.findall("<h3>([^<]+)</h3>", html) == ["Directionality", "Fitness", "Metrics", "Config"]


def report_of(tmp_path, *records):
    write_report(records, tmp_path / "report.html")
    return unescape(own_part((tmp_path / "report.html").read_text(encoding="utf-8")))


def test_a_report_says_what_was_trained_on_and_lists_only_the_keys_used(tmp_path):
    keys = {"source__treebanks": ["English-EWT"], "method__english": "/home/ana/en.conllu", "target__text": "es.txt"}
    duster = report_of(tmp_path, run("es", "duster", **keys))
    assert "learnt from the text of es.txt and its English translation in en.conllu" in duster
    assert "cannot be compared" in duster
    assert "English-EWT" not in duster
    assert "ga.population" not in duster
    data = {"treebanks": ("English-EWT",), "source_trees": 12543, "source_words": 204585, "text_sentences": 1}
    cursor = report_of(tmp_path, run(data=data, size__name="paper"))
    assert "12,543 trees of English-EWT (204,585 words) and 1 sentence of" in cursor
    assert "so it can be compared with that paper." in cursor
    assert "that paper's gold words and tags" in report_of(tmp_path, run(data={"tagged": False}))


def test_no_page_shows_a_home_folder(tmp_path):
    paths = {
        "cache_dir": "/home/ana/.cache",
        "data__root": "C:\\Users\\ana\\ud",
        "source__extra": ["/home/ana/x.conllu"],
    }
    first, second = (run(target__text=f"/home/ana/my notes/{name}/ja.conllu", **paths) for name in ("old", "new"))
    first = replace(first, caveats=["/home/ana/my notes/old/ja.conllu is short, and so is '/nfs/ana/ud/x.conllu'"])
    for html in (report_of(tmp_path, first), report_of(tmp_path, first, second)):
        assert not re.search(r"\bana\b|notes", html)
    assert "CURSOR target.text=…/new/ja.conllu" in html


def test_a_linguists_report_opens_on_the_expected_accuracy_and_the_drafts(tmp_path):
    draft = tree([2, 0, 2], deprels=["nsubj", "root", "obj"], forms=["I", "<b>", "it"])
    draft = replace(draft, misc=("Confidence=0.9", "Confidence=0.7", "Confidence=0.2"))
    nothing = dict.fromkeys(["reshaped", "gold", "predicted"])
    described = record.describe(
        config=config_of(), metrics={}, caveats=[], curves={}, source=[], sections={}, drafts=[draft], **nothing
    )
    assert "By its own estimate, about 60 words in 100" in report_of(tmp_path, described)
    estimate = {"estimate/uas": 66.2, "estimate/las": 53.8, "estimate/trees": 10}
    summary = report_of(tmp_path, replace(described, metrics=estimate)).partition("</section>")[0]
    assert re.search("about 66 words in 100 .* about 54 .* 10 corrected trees", summary)
    assert summary.count("stroke-dasharray") == 1
    (picture,) = run_charts.drafts(described)[0].pictures
    assert texts(picture, DOUBTFUL_COLOUR) == ["obj", "20%"]


def test_one_view_lists_every_system_and_a_system_keeps_its_colour(tmp_path):
    codes = published.LANGUAGES[:9]
    records = [run("cs", "grammar", 1), *(run(code, "cursor") for code in codes), run("cs", "duster")]
    every = report_of(tmp_path, *records).partition('id="systems"')[2].partition("</template>")[0]
    assert re.findall(r">(\w+) <small>RNN", every) == ["CURSOR", "Grammar", "DUSTer"]
    assert "100.0 / 100.0" in every
    comparison = Comparison(records)
    grammar = comparison.systems[1]
    assert charts.colours(comparison.only([grammar], []))[grammar] == charts.colours(comparison)[grammar]


def test_accuracy_by_relation_shows_las_and_counts():
    gold = [tree([2, 0, 2], ["PRON", "VERB", "NOUN"], ["nsubj", "root", "obj"])] * 2
    scored = replace(
        run(gold=gold), relations=by_relation(gold, [gold[0].with_tree([2, 0, 2], ["nsubj", "root", "obl"])] * 2)
    )
    uas, las = (dict(zip(one["x"], one["y"], strict=True)) for one in run_charts.accuracy({"A": [scored]})[0].traces)
    assert (uas["obj (2)"], las["obj (2)"], las["nsubj (2)"]) == (100, 0, 100)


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
