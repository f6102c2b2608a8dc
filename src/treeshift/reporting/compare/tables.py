"""The tables of results. The dashboard and every export show these same ones."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from statistics import mode

from treeshift.reporting.compare import published
from treeshift.reporting.compare.comparison import Comparison, Gain, Score
from treeshift.reporting.compare.golds import Gold
from treeshift.reporting.compare.identity import DATA
from treeshift.reporting.compare.settings import differing, grouped, spelled
from treeshift.reporting.compare.systems import System, parser_title
from treeshift.reporting.render.blocks import Cell, Column, Table

_MOST_LANGUAGE_COLUMNS = 8
_MOST_NAMED = 6
_HALF_UP = 1e-9  # so that the paper's 66.55 is its 66.6
_NAMING = ("label", "method.name", "source.name", "encoder.name", "decoder.name", "features.name", "features.model")


def languages(comparison: Comparison) -> Table:
    """A row a language, as in the paper's Table 1."""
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
        scores = _best_marked([_score(comparison.score(system, golds)) for system in systems])
        cells = [Cell(name)]
        for system, score in zip(systems, scores, strict=True):
            cells += [score, gain_of(comparison, system, golds)]
        for parser in parsers:
            before, after = (published.scores(_tested(golds), parser, method) for method in published.METHODS)
            cells += [
                _figures(before),
                _figures(after),
                _gain(Gain(after[0] - before[0], None) if before else None),
            ]
        return cells

    rows = [row(name, [gold]) for gold, name in comparison.golds().items()]
    footer = [row(name, golds) for name, golds in comparison.means().items()]
    return _noted(Table("By language", columns, rows, footer), comparison.golds(), _system_notes(comparison))


def systems(comparison: Comparison) -> Table:
    """A row a system, as in the paper's Table 2. A few languages get a column each."""
    systems = comparison.systems
    names, means = comparison.golds(), comparison.means()
    shown = {name: [gold] for gold, name in names.items() if len(names) <= _MOST_LANGUAGE_COLUMNS}
    summed = means or shown
    columns = [Column("Setup"), Column("System"), *map(Column, shown if means else [])]
    for name in summed:
        columns += [Column("UAS / LAS", name), Column("Gain", name, "gain"), Column("Paper", name, "paper")]
    if not any(len(golds) == len(published.HELD_OUT) for golds in means.values()):
        columns.append(Column("Paper, 25 held-out", kind="paper"))
    # With no column for each language, a system that lacks one would have an empty row.
    partial = [
        system for system in systems if not shown and not any(comparison.score(system, one) for one in means.values())
    ]
    group = "Mean of its own languages"
    own_columns = [Column("Languages", group), Column("UAS / LAS", group), Column("Gain", group, "gain")]

    def row(system: System) -> list[Cell]:
        cells = [Cell(system.setup), Cell(system.name)]
        cells += [_score(comparison.score(system, golds)) for golds in shown.values() if means]
        for golds in summed.values():
            score = comparison.score(system, golds)
            paper = _figures(_counterpart(system, _tested(golds)) if score else ())
            cells += [_score(score), gain_of(comparison, system, golds), paper]
        cells = [*cells, _figures(_counterpart(system, published.HELD_OUT))][: len(columns)]
        return [*cells, *(own_mean(system) if system in partial else [Cell()] * len(own_columns))]

    def own_mean(system: System) -> list[Cell]:
        golds = list(comparison.golds(system))
        listed = Cell(listed_names([names[gold] for gold in golds], "languages"))
        return [listed, _score(comparison.score(system, golds)), gain_of(comparison, system, golds)]

    table = Table("By system", [*columns, *own_columns], [row(system) for system in systems])
    return _noted(table, comparison.golds(), _system_notes(comparison))


def seeds(comparison: Comparison) -> Table:
    """UAS for each seed, wherever there are several."""
    entries = []
    for system in comparison.systems:
        names = comparison.golds(system)
        repeated = {name: [gold] for gold, name in names.items() if len(comparison.runs(system, gold)) > 1}
        golds = [gold for (gold,) in repeated.values()]
        if len(golds) == len({gold.language for gold in golds}) > 1 == len({gold.split for gold in golds}):
            repeated[f"Mean of {len(golds)}"] = golds
        entries += [(system, name, golds, comparison.by_seed(system, golds)) for name, golds in repeated.items()]
    every = sorted({seed for *_, by_seed in entries for seed in by_seed})
    columns = ["System", "Language", *(f"Seed {seed}" for seed in every), "Mean", "Standard deviation"]
    rows = [
        [Cell(system.title), Cell(name), *map(number, [*map(by_seed.get, every), score.uas]), number(score.spread, 2)]
        for system, name, golds, by_seed in entries
        if (score := comparison.score(system, golds))
    ]
    table = Table("Spread over seeds", list(map(Column, columns)), rows)
    return _noted(table, [gold for _, _, golds, _ in entries for gold in golds])


def settings(comparison: Comparison) -> Table:
    """What the names stand for."""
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
        rows.append([*map(Cell, names), number(len(system.records), 0), Cell(own)])
    columns = ["Setup", "System", "Method", "Compared with", "Runs", "Settings other than the usual"]
    notes = {f"Of the settings that differ, the usual are: {_assignments(usual)}": ""} if usual else {}
    return Table("Systems", list(map(Column, columns)), rows, notes=notes).without()


def runs(comparison: Comparison) -> Table:
    """A row a run, with nothing averaged: the measurements themselves, small enough to keep as data."""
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
    return Table("Runs", [Column(name, kind="cost" * name.startswith("cost/")) for name in columns], rows).without()


def listed_names(names: Sequence[str], what: str, separator: str = ", ") -> str:
    """Return the names in a row, or their count if they are many."""
    return separator.join(names) if len(names) <= _MOST_NAMED else f"{len(names)} {what}"


def number(value: float | None, digits: int = 1) -> Cell:
    return Cell() if value is None else Cell(f"{value:.{digits}f}", {"": value})


def value_cell(value: object) -> Cell:
    if isinstance(value, int | float) and not isinstance(value, bool):
        return Cell(str(round(value, 4)), {"": value})
    return Cell("" if value is None else spelled(value))


def _assignments(settings: Mapping[str, object]) -> str:
    return " ".join(f"{key}={spelled(value)}" for key, value in settings.items())


def _figures(scores: Sequence[float]) -> Cell:
    return Cell(
        " / ".join(f"{score + _HALF_UP:.1f}" for score in scores), dict(zip(("UAS", "LAS"), scores, strict=False))
    )


def _score(score: Score | None) -> Cell:
    cell = _figures((score.uas, score.las) if score else ())
    if not score or score.spread is None:
        return cell
    return replace(cell, numbers=cell.numbers | {"UAS sd": score.spread}, aside=f"±{score.spread:.1f}")


def gain_of(comparison: Comparison, system: System, golds: Sequence[Gold]) -> Cell:
    """Return the system's gain, marked ‡ if its baseline differs in more than the method."""
    cell = _gain(comparison.gain(system, golds))
    return replace(cell, mark="‡") if cell.text and comparison.differences(system) else cell


def _gain(gain: Gain | None) -> Cell:
    if not gain:
        return Cell()
    if not gain.interval:
        return Cell(f"{gain.points:+z.1f}", {"": gain.points})
    low, high = gain.interval
    tone = "gain" if low > 0 else "loss" if high < 0 else ""
    return Cell(f"{gain.points:+z.1f}", {"": gain.points, "low": low, "high": high}, f"[{low:z.1f}, {high:z.1f}]", tone)


def _best_marked(scores: Sequence[Cell]) -> list[Cell]:
    found = [cell.numbers["UAS"] for cell in scores if cell.numbers]
    best = max(found) if len(found) > 1 else None
    return [replace(cell, tone="best") if cell.numbers and cell.numbers["UAS"] == best else cell for cell in scores]


def _tested(golds: Sequence[Gold]) -> list[str]:
    """The paper has no dev scores."""
    return [gold.language for gold in golds if gold.split == "test"]


def _counterpart(system: System, languages: Sequence[str]) -> tuple[float, ...]:
    """The paper's figures for this method and parser."""
    top_k = system.settings.get("ga.top_k", 1) if system.method.startswith("cursor") else 1
    return published.scores(languages, system.parser, system.method, top_k) if system.has_paper_source else ()


def _system_notes(comparison: Comparison) -> dict[str, str]:
    """Return what a reader must know of single systems, with the kind of column that each note explains."""
    facts = []
    for system in comparison.systems:
        name = system.title if comparison.has_several_setups else system.name
        if differences := comparison.differences(system):
            facts.append((name, "‡ More than the method differs from the baseline", "; ".join(differences), "gain"))
        if comparison.baseline_had_other_data(system):
            facts.append((name, "No gain is given", "the baseline was trained on other data", ""))
        if any(run.trained_on and not run.trained_on.zero_shot for run in system.records):
            facts.append((name, "Scores are not zero-shot", "it learnt from trees of the target language", ""))
    return {
        f"{fact} for {listed_names([name for name, *_ in alike], 'systems', ' and ')}: {cause}.": kind
        for (fact, cause, kind), alike in grouped(facts, lambda fact: fact[1:]).items()
    }


def _noted(table: Table, golds: Collection[Gold], more: Mapping[str, str] = {}) -> Table:
    """Less its empty columns, and with notes on what is left."""
    shown = {name for row in [*table.rows, *table.footer] for cell in row for name in cell.numbers}
    split = "Test" if any(gold.split == "test" for gold in golds) else "Dev"
    notes = {f"{split} {'UAS / LAS' if 'LAS' in shown else 'UAS'} without punctuation.": ""}
    if "UAS sd" in shown:
        notes["± is the standard deviation of UAS over seeds."] = ""
    notes["Gains are in UAS, over the baseline with the same data, parser and features."] = "gain"
    if "low" in shown:
        notes["Their 95% intervals come from a paired bootstrap over sentences."] = "gain"
    notes[f"The paper is {published.CREDIT}, whose parsers see fastText vectors except on zh and ja."] = "paper"
    if any(gold.unlike_paper for gold in golds):
        notes["† Not on the paper's own test data, so not comparable with its figures."] = ""
    return replace(table, notes={**notes, **more}).without()
