import csv
import io
from statistics import fmean, stdev

import pytest
from records import run
from trees import random_trees

from treeshift.reporting.compare import published, results
from treeshift.reporting.compare.comparison import Comparison
from treeshift.reporting.render import export
from treeshift.runtime.errors import InputError

XLMR = {"features__name": "pretrained", "features__model": "some/encoder"}


def rows(records, name="languages", **options):
    return list(csv.DictReader(io.StringIO(export.to_csv(results.table(records, name, **options)))))


def uas(record):
    return record.metrics["test/uas"]


def near(value):
    return pytest.approx(value, abs=1e-3)


@pytest.mark.parametrize("parser", ["selfatt-graph", "rnn-graph", "selfatt-stack", "rnn-stack"])
@pytest.mark.parametrize("method", published.METHODS)
def test_published_rows_give_the_papers_own_averages(parser, method):
    each = [published.scores([language], parser, method) for language in published.HELD_OUT]
    printed = published.scores(published.HELD_OUT, parser, method)
    assert printed == pytest.approx(tuple(map(fmean, zip(*each, strict=True))), abs=0.1)


def test_a_baseline_trained_on_another_treebank_is_no_baseline():
    (row,) = rows([run(), run(method="baseline", source__train="mine.conllu")])
    assert "CURSOR: Gain" not in row


def test_systems_are_named_by_what_differs():
    records = [
        run(),
        run("hi", seed=2, output_dir="elsewhere", trainer__devices=2, tuning=False),
        run(ga__top_k=3),
        run(data__text_sentences=50),
        run(method="baseline"),
        run("hi", "baseline", ga__population=5),
        run(method="grammar", label="best"),
        run(source__name="he"),
        run(decoder__name="stack", **XLMR),
    ]
    assert {system.title: len(system.records) for system in Comparison(records).systems} == {
        "Baseline, RNN-Graph, tags": 2,
        "CURSOR, RNN-Graph, tags": 2,
        "CURSOR k=3, RNN-Graph, tags": 1,
        "CURSOR text_sentences=50, RNN-Graph, tags": 1,
        "best, RNN-Graph, tags": 1,
        "CURSOR, RNN-Graph, tags, from he": 1,
        "CURSOR, RNN-Stack, encoder": 1,
    }


def test_a_targets_own_text_makes_another_system():
    records = [run(target__text=None), run("hi", target__text=None), run(target__text="news.conllu")]
    assert [system.name for system in Comparison(records).systems] == ["CURSOR", "CURSOR target.text=news.conllu"]


def test_each_language_has_its_own_vectors_within_one_system():
    records = [run(code, features__target_vectors=f"{code}.vec") for code in ("ja", "hi")]
    assert len(Comparison(records).systems) == 1


def test_seeds_are_averaged_and_a_repeat_counts_once(caplog):
    seeds, baseline = [run(seed=seed) for seed in (1, 2, 3)], run(method="baseline", right=0.2)
    (row,) = rows([*seeds, run(seed=3, right=0), baseline])
    assert float(row["CURSOR UAS"]) == near(fmean(map(uas, seeds)))
    assert float(row["CURSOR UAS sd"]) == near(stdev(map(uas, seeds)))
    assert float(row["CURSOR: Gain"]) == near(fmean(map(uas, seeds)) - uas(baseline))
    assert 0 < float(row["CURSOR: Gain low"]) < float(row["CURSOR: Gain"]) < float(row["CURSOR: Gain high"])
    assert "left out" in caplog.text
    assert [float(rows(seeds, "seeds")[0][f"Seed {seed}"]) for seed in (1, 2, 3)] == near(list(map(uas, seeds)))


def test_different_test_sets_are_neither_averaged_nor_compared():
    first, second = run(), run(seed=2, gold=random_trees(9, 12))
    found = rows([first, second, run(method="baseline"), run(seed=3, split="dev")])
    assert sorted(row["Language"] for row in found) == sorted(
        ["ja (ja-bank, version 1)", "ja (ja-bank, version 2)", "ja (dev)"]
    )
    assert [float(row["CURSOR UAS"]) for row in found if row["CURSOR: Gain"]] == [near(uas(first))]


def test_each_system_meets_the_baseline_with_its_own_features_and_the_nearest_settings():
    baselines = [
        run(method="baseline", right=0.1, trainer__max_epochs=4),
        run(method="baseline", right=0.3, trainer__max_epochs=8),
        run(method="baseline", right=0.5, **XLMR),
    ]
    systems = [run(trainer__max_epochs=8), run(**XLMR), run(source__name="he")]
    gains = {row["Setup"]: row["ja: Gain"] for row in rows(baselines + systems, "systems") if row["System"] == "CURSOR"}
    assert float(gains["RNN-Graph, tags"]) == near(uas(systems[0]) - uas(baselines[1]))
    assert float(gains["RNN-Graph, encoder"]) == near(uas(systems[1]) - uas(baselines[2]))
    assert gains["RNN-Graph, tags, from he"] == ""


def test_means_over_the_held_out_languages_stand_beside_the_papers():
    stand_ins = ("hi", "ar", "ru", "cs")
    ours = {code: run(code, metrics={"data/paper_test_set": code not in stand_ins}) for code in published.LANGUAGES}
    found = {row["Language"]: row for row in rows([*ours.values(), run("de", "grammar")])}
    alike = [code for code in published.HELD_OUT if code not in stand_ins]
    assert float(found["Mean, 25 held-out†"]["CURSOR UAS"]) == near(fmean(uas(ours[c]) for c in published.HELD_OUT))
    assert float(found["Mean, 22 held-out as in the paper"]["CURSOR UAS"]) == near(fmean(uas(ours[c]) for c in alike))
    assert found["Mean, 25 held-out†"]["Grammar UAS"] == ""
    assert (found["hi†"]["Paper: Baseline UAS"], found["no"]["Paper: CURSOR LAS"]) == ("29.3", "70.5")


def test_the_papers_figures_go_only_with_its_own_systems():
    records = [
        run(ga__top_k=3),
        run(method="cursor_ensemble", ga__top_k=3),
        run(source__name="he"),
        run(method="grammar"),
    ]
    assert [row["Paper, 25 held-out UAS"] for row in rows(records, "systems")] == ["67.56", "68.21", "", ""]
    assert not any("Paper" in column for column in rows([run(split="dev")])[0])


def test_a_sweep_is_scored_on_the_dev_sets_that_every_setting_has():
    def trial(language, population, generations, dev):
        metrics = {"dev/uas": dev, "dev/las": 0, "cost/reorder": population * generations}
        return run(language, metrics=metrics, ga__population=population, ga__generations=generations)

    grid = [(5, 5, 10), (5, 20, 20), (20, 5, 30), (20, 20, 60)]
    records = [trial(code, *setting, dev + extra) for *setting, dev in grid for code, extra in (("ja", 0), ("zh", 2))]
    records.append(trial("ro", 5, 5, 99))
    found = [
        (row["Np"], row["Ng"], float(row["Dev UAS"]), float(row["Search seconds"])) for row in rows(records, "sweep")
    ]
    assert found == [("5", "5", 11, 25), ("5", "20", 21, 100), ("20", "5", 31, 100), ("20", "20", 61, 400)]
    effects = {row["Value"]: float(row["Dev UAS"]) for row in rows(records, "effects")}
    assert effects == {"Np = 5": 16, "Np = 20": 46, "Ng = 5": 21, "Ng = 20": 41}


def test_a_sweep_shows_any_key_that_varies_and_marks_the_best_and_the_papers():
    def trial(dev, **keys):
        return run(metrics={"dev/uas": dev, "dev/las": 0, "cost/parser": 2, "cost/lm": dev}, **keys)

    rates = rows([trial(9, ga__mutation_rate=0.5), trial(20, ga__mutation_rate=1.0)], "sweep")
    assert [(row["mutation rate"], row["Note"]) for row in rates] == [("0.5", "the paper's"), ("1.0", "best")]
    sizes = [
        trial(hidden + epochs, size__name=size, encoder__hidden=hidden, trainer__max_epochs=epochs)
        for size, hidden in (("small", 10), ("medium", 20))
        for epochs in (1, 2)
    ]
    best = rows(sizes, "sweep")[-1]
    assert list(best) == ["size", "trainer.max_epochs", "Dev UAS", "Dev LAS", "Seconds", "Note"]
    assert (best["size"], best["trainer.max_epochs"], float(best["Seconds"]), best["Note"]) == (
        "medium",
        "2",
        24,
        "best",
    )


def test_test_sets_of_one_language_are_named_by_what_differs():
    other = {"gold": random_trees(9, 5), "metrics": {"data/paper_test_set": False}}
    assert [row["Language"] for row in rows([run(), run(target__test="/data/news.conllu", **other)])] == [
        "ja (ja-bank)",
        "ja† (news.conllu)",
    ]
    assert rows([run(), run(**other)])[1]["Language"] == "ja† (5 test sentences)"


def test_a_gain_says_how_else_its_baseline_differs():
    halved = {"tuning": True, "metrics": {"data/text_split": "half of dev"}}
    records = [run(method="baseline", trainer__max_epochs=8), run(trainer__max_epochs=1, **halved)]
    cause = "trainer.max_epochs is 1, not 8; it had half of the text"
    markdown = export.to_markdown(results.table(records))
    assert markdown.count("‡") == 2
    assert cause in markdown.replace("\\", "")
    assert cause in rows(records)[0]["Note"]
    assert "‡" not in export.to_markdown(results.table([run(method="baseline"), run(ga__top_k=3)]))


def test_the_table_of_runs_averages_nothing():
    records = [run(seed=1), run(seed=2)]
    assert [(row["seed"], float(row["test/uas"])) for row in rows(records, "runs")] == [
        ("1", near(uas(records[0]))),
        ("2", near(uas(records[1]))),
    ]


def test_users_text_stays_text_and_a_loss_stays_a_number():
    records = [run("=1+1", "baseline", 0.9), run("=1+1", right=0.1, label="@a_b|<script>\n50% \\input{x}")]
    table = results.table(records)
    header, row = csv.reader(io.StringIO(export.to_csv(table)))
    assert (row[0], header[3][:5]) == ("'=1+1", "'@a_b")
    assert float(row[5]) < 0
    assert r"| @a\_b\|&lt;script&gt; 50% \\input{x} |" in export.to_markdown(table)
    assert r"@a\_b\textbar{}\textless{}script\textgreater{} 50\% \textbackslash{}input\{x\}" in export.to_latex(table)


@pytest.mark.parametrize(("start", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
def test_update_rewrites_only_between_markers(tmp_path, start, newline):
    records, path = [run(), run("hi"), run(method="baseline")], tmp_path / "results.md"
    marker = "<!-- table: languages target=ja hide=paper,gain -->"
    path.write_text(f"{start}# Ours\n{marker}\nstale\n<!-- /table -->\nThe end\n", newline=newline, encoding="utf-8")
    table = export.to_markdown(results.table(records[::2], hide=["paper", "gain"]))
    assert table.startswith("| Language | Baseline | CURSOR |\n")
    assert "Gain" not in table
    for _ in range(2):
        results.update(path, records)
        assert path.read_text(encoding="utf-8") == f"# Ours\n{marker}\n\n{table}\n<!-- /table -->\nThe end\n"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("\n<!-- table: languages -->\nprose\n", "line 2: this table needs a line"),
        ("<!-- table: runs -->\nprose\n<!-- table: runs -->\n<!-- /table -->\n", "line 1: this table needs a line"),
        ("<!-- table: lnguages -->\n<!-- /table -->\n", "line 1: 'lnguages' is not a table"),
        ("<!-- table: runs target=ko -->\n<!-- /table -->\n", "line 1: no run is left by 'target=ko'"),
        ("<!-- table: sweep -->\n<!-- /table -->\n", "no rows"),
        ("prose\n", "says where a table goes"),
    ],
)
def test_a_bad_marker_leaves_the_file_alone(tmp_path, text, cause):
    path = tmp_path / "results.md"
    path.write_text(text)
    with pytest.raises(InputError, match=cause):
        results.update(path, [run()])
    assert path.read_text() == text
