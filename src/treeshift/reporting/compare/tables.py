"""The tables of results. The dashboard and every export show these same ones."""

from collections.abc import Mapping, Sequence
from statistics import mode

from treeshift.reporting.compare import published
from treeshift.reporting.compare.cells import (
    figures_cell,
    gain_cell,
    number_cell,
    score_cell,
    system_gain_cell,
    value_cell,
    with_best_marked,
)
from treeshift.reporting.compare.comparison import Comparison, Gain
from treeshift.reporting.compare.golds import Gold
from treeshift.reporting.compare.identity import DATA
from treeshift.reporting.compare.notes import listed_names, system_notes, with_notes
from treeshift.reporting.compare.settings import differing, grouped, spelled
from treeshift.reporting.compare.systems import System, parser_title
from treeshift.reporting.render.blocks import Cell, Column, Table

_MOST_LANGUAGE_COLUMNS = 8
_NAMING = ("label", "method.name", "source.name", "encoder.name", "decoder.name", "features.name", "features.model")


def languages(comparison: Comparison) -> Table:
    """Return a table with a row for each language, like the paper's Table 1."""
    systems = comparison.systems
    parsers = dict.fromkeys(system.parser for system in systems if system.has_paper_source)
    columns = [Column("Language")]
    for system in systems:
        group = system.title if comparison.has_several_setups else system.name
        columns += [Column("UAS / LAS", group), Column("Gain", group, "gain")]
    for parser in parsers:
        group = f"Paper, {parser_title(parser)}" if len(parsers) > 1 else "Paper"
        columns += [Column("Baseline", group, "paper"), Column("CURSOR", group, "paper")]
        columns.append(Column("Gain", group, "paper gain"))

    def row(name: str, golds: Sequence[Gold]) -> list[Cell]:
        scores = with_best_marked([score_cell(comparison.score(system, golds)) for system in systems])
        cells = [Cell(name)]
        for system, score in zip(systems, scores, strict=True):
            cells += [score, system_gain_cell(comparison, system, golds)]
        for parser in parsers:
            before, after = (published.scores(_tested(golds), parser, method) for method in published.METHODS)
            cells += [
                figures_cell(before),
                figures_cell(after),
                gain_cell(Gain(after[0] - before[0], None) if before else None),
            ]
        return cells

    rows = [row(name, [gold]) for gold, name in comparison.golds().items()]
    footer = [row(name, golds) for name, golds in comparison.means().items()]
    return with_notes(Table("By language", columns, rows, footer), comparison.golds(), system_notes(comparison))


def systems(comparison: Comparison) -> Table:
    """Return a table with a row for each system, like the paper's Table 2. A few languages get a column each."""
    systems = comparison.systems
    names, means = comparison.golds(), comparison.means()
    shown = {name: [gold] for gold, name in names.items() if len(names) <= _MOST_LANGUAGE_COLUMNS}
    summed = means or shown
    columns = [Column("Setup"), Column("System"), *map(Column, shown if means else [])]
    for name in summed:
        columns += [Column("UAS / LAS", name), Column("Gain", name, "gain"), Column("Paper", name, "paper")]
    lacks_held_out = not any(len(golds) == len(published.HELD_OUT) for golds in means.values())
    if lacks_held_out:
        columns.append(Column("Paper, 25 held-out", kind="paper"))
    # With no column for each language, a system that lacks one would have an empty row.
    partial = [
        system for system in systems if not shown and not any(comparison.score(system, one) for one in means.values())
    ]
    group = "Mean of its own languages"
    own_columns = [Column("Languages", group), Column("UAS / LAS", group), Column("Gain", group, "gain")]

    def row(system: System) -> list[Cell]:
        cells = [Cell(system.setup), Cell(system.name)]
        cells += [score_cell(comparison.score(system, golds)) for golds in shown.values() if means]
        for golds in summed.values():
            score = comparison.score(system, golds)
            paper = figures_cell(_counterpart(system, _tested(golds)) if score else ())
            cells += [score_cell(score), system_gain_cell(comparison, system, golds), paper]
        if lacks_held_out:
            cells.append(figures_cell(_counterpart(system, published.HELD_OUT)))
        return [*cells, *(own_mean(system) if system in partial else [Cell()] * len(own_columns))]

    def own_mean(system: System) -> list[Cell]:
        golds = list(comparison.golds(system))
        listed = Cell(listed_names([names[gold] for gold in golds], "languages"))
        return [listed, score_cell(comparison.score(system, golds)), system_gain_cell(comparison, system, golds)]

    table = Table("By system", [*columns, *own_columns], [row(system) for system in systems])
    return with_notes(table, comparison.golds(), system_notes(comparison))


def seeds(comparison: Comparison) -> Table:
    """Return a table of UAS by seed, for each system and language that has several."""
    entries = []
    for system in comparison.systems:
        names = comparison.golds(system)
        repeated = {name: [gold] for gold, name in names.items() if len(comparison.runs(system, gold)) > 1}
        golds = [gold for (gold,) in repeated.values()]
        each_language_once = len(golds) == len({gold.language for gold in golds})
        if len(golds) > 1 and each_language_once and len({gold.split for gold in golds}) == 1:
            repeated[f"Mean of {len(golds)}"] = golds
        entries += [(system, name, golds, comparison.by_seed(system, golds)) for name, golds in repeated.items()]
    every = sorted({seed for *_, by_seed in entries for seed in by_seed})
    columns = ["System", "Language", *(f"Seed {seed}" for seed in every), "Mean", "Standard deviation"]
    rows = [
        [
            Cell(system.title),
            Cell(name),
            *map(number_cell, [*map(by_seed.get, every), score.uas]),
            number_cell(score.spread, 2),
        ]
        for system, name, golds, by_seed in entries
        if (score := comparison.score(system, golds))
    ]
    table = Table("Spread over seeds", list(map(Column, columns)), rows)
    return with_notes(table, [gold for _, _, golds, _ in entries for gold in golds])


def settings(comparison: Comparison) -> Table:
    """Return a table of each system's baseline and of the settings that set it apart."""
    systems = comparison.systems
    keys = [key for key in differing([system.settings for system in systems], shared=True) if key not in _NAMING]
    keys = [key for key in keys if not key.startswith(("source.wals", DATA))]
    values = {key: [spelled(one.settings[key]) for one in systems if key in one.settings] for key in keys}
    usual = {key: mode(found) for key, found in values.items()}
    rows = []
    for system in systems:
        baseline = comparison.baseline(system)
        own = _assignments(
            {key: value for key, value in system.settings.items() if usual.get(key, spelled(value)) != spelled(value)}
        )
        names = (system.setup, system.name, system.method, baseline.name if baseline else "")
        rows.append([*map(Cell, names), number_cell(len(system.records), 0), Cell(own)])
    columns = ["Setup", "System", "Method", "Compared with", "Runs", "Settings other than the usual"]
    notes = {f"Of the settings that differ, the usual are: {_assignments(usual)}": ""} if usual else {}
    return Table("Systems", list(map(Column, columns)), rows, notes=notes).without()


def runs(comparison: Comparison) -> Table:
    """Return a table with a row for each run, in which nothing is averaged."""
    found = [(system, run) for system in comparison.systems for run in system.records]
    metrics = sorted({key for _, run in found for key in run.metrics if not key.startswith("seconds/")})
    families = grouped(comparison.systems, lambda system: system.setup).values()
    varying = (key for family in families for key in differing([one.settings for one in family], shared=True))
    keys = list(dict.fromkeys(["target.name", "seed", *_NAMING, "size.name", "ga.top_k", *varying]))
    keys = [key for key in keys if not key.startswith(DATA)]
    rows = [
        [Cell(system.setup), Cell(system.name), Cell(run.gold)]
        + [value_cell(run.settings.get(key)) for key in keys]
        + [value_cell(run.metrics.get(key)) for key in metrics]
        for system, run in found
    ]
    columns = ["setup", "system", "gold", *(key.removesuffix(".name") for key in keys), *metrics]
    headings = [Column(name, kind="cost" if name.startswith("cost/") else "") for name in columns]
    return Table("Runs", headings, rows).without()


def _assignments(settings: Mapping[str, object]) -> str:
    return " ".join(f"{key}={spelled(value)}" for key, value in settings.items())


def _tested(golds: Sequence[Gold]) -> list[str]:
    """Return the languages of the test sets among these, since the paper has no dev scores."""
    return [gold.language for gold in golds if gold.split == "test"]


def _counterpart(system: System, languages: Sequence[str]) -> tuple[float, ...]:
    """Return the paper's figures for this method and parser."""
    top_k = system.settings.get("ga.top_k", 1) if system.method.startswith("cursor") else 1
    return published.scores(languages, system.parser, system.method, top_k) if system.has_paper_source else ()
