"""One self-contained HTML page for any number of runs."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from treeshift.reporting import run_charts, sections
from treeshift.reporting.compare import charts, sweep, tables
from treeshift.reporting.compare.comparison import Comparison
from treeshift.reporting.compare.golds import Gold
from treeshift.reporting.compare.settings import grouped
from treeshift.reporting.compare.systems import BASELINE, System, systems_of
from treeshift.reporting.record import Record
from treeshift.reporting.render.blocks import Block, Cell, Column, Table
from treeshift.reporting.render.html import Card, Section, View, render_page
from treeshift.runtime.files import write_text

_MOST_NAMED = 6
_MOST_SETTINGS_AMONG_RESULTS = 4


def write_report(records: Sequence[Record], path: Path) -> None:
    comparison = Comparison(records)
    sweeps = sweep.sweeps(Comparison(records, "dev"))
    systems = _outside_sweeps(comparison, sweeps)
    setups = grouped(systems, lambda system: system.setup)
    results = [_results(name, part) for members in setups.values() for name, part in _parts(comparison, members)]
    page = [
        Section("Results", ("Setup", "Languages"), results),
        Section(
            "Systems",
            ("Languages",),
            [_systems(*part) for part in _parts(comparison, systems) if len(part[1].systems) > 1],
        ),
        Section("Sweep", ("System",), [_sweep(one) for one in sweeps]),
        Section("Analysis", ("System", "Language"), [*_analyses(comparison, len(setups) > 1), *_unscored(records)]),
        Section("Settings", (), [View((), _settings(comparison, records))]),
    ]
    languages = list(dict.fromkeys(record.target for record in records))
    sources = dict.fromkeys(str(record.settings.get("source.name")) for record in records)
    html = render_page(
        title=f"{', '.join(sources)} → {_listed(languages)}",
        subtitle=systems[0].title if len(systems) == len(records) == 1 else f"{len(records)} runs",
        sections=page,
        caveats=_caveats(comparison, records),
    )
    write_text(path, html)


def _outside_sweeps(comparison: Comparison, sweeps: Sequence[sweep.Sweep]) -> list[System]:
    """A large sweep has its own section. Among the results it keeps one setting, the best on dev, or its most used."""
    hidden: set[int] = set()
    for one in sweeps:
        if len(one.trials) > _MOST_SETTINGS_AMONG_RESULTS:
            ranked = sorted(one.trials, key=lambda trial: (len(trial.system.records), trial.uas))
            hidden |= {id(record) for trial in ranked[:-1] for record in trial.system.records}
    return [system for system in comparison.systems if not hidden.issuperset(map(id, system.records))]


def _parts(comparison: Comparison, systems: Sequence[System]) -> list[tuple[str, Comparison]]:
    """For each set of languages that a system was run on, all systems that cover it: so no table has gaps."""
    covered = {system: frozenset(comparison.golds(system)) for system in systems}
    parts = [
        comparison.only([system for system in systems if golds <= covered[system]], golds)
        for golds in dict.fromkeys(covered.values())
    ]
    parts.sort(key=lambda part: (len(part.systems) == 1, -len(part.golds())))
    names = comparison.golds()
    titles = [_listed([names[gold] for gold in part.golds()]) for part in parts]
    return [
        (title + f" ({place + 1})" * (titles.count(title) > 1), part)
        for place, (title, part) in enumerate(zip(titles, parts, strict=True))
    ]


def _listed(languages: Sequence[str]) -> str:
    return ", ".join(languages) if len(languages) <= _MOST_NAMED else f"{len(languages)} languages"


def _systems(languages: str, comparison: Comparison) -> View:
    return View((languages,), [table for table in (tables.systems(comparison), tables.seeds(comparison)) if table.rows])


def _results(languages: str, comparison: Comparison) -> View:
    names, systems = comparison.golds(), comparison.systems
    blocks: list[Block] = [tables.languages(comparison)]
    if len(names) > 1:
        blocks = [charts.scores(comparison), *charts.gains(comparison), *blocks, *charts.similarity(comparison)]
    spans = comparison.means() or {name: [gold] for gold, name in names.items()}
    span, golds = max(spans.items(), key=lambda item: len(item[1]))
    cards = [
        Card(system.name, f"{score.uas:.1f}", f"UAS, with {score.las:.1f} LAS. {span}", gain, colour)
        for system, colour in charts.colours(systems).items()
        if (score := comparison.score(system, golds))
        for gain in [tables.gain_of(comparison, system, golds)]
    ]
    return View((systems[0].setup, languages), blocks, cards if len(systems) * len(names) > 1 else [])


def _sweep(one: sweep.Sweep) -> View:
    return View((one.name,), [*sweep.accuracy_against_cost(one), sweep.effects([one]), sweep.table([one])])


def _analyses(comparison: Comparison, name_setups: bool) -> Iterator[View]:
    """Baselines come last, since each is also drawn beside its systems."""
    names = comparison.golds()
    for system in sorted(comparison.systems, key=lambda system: system.method == BASELINE):
        for gold in _farthest_first(comparison, system):
            baseline, runs = comparison.baseline(system), comparison.runs(system, gold)
            beside = {baseline.name: found} if baseline and (found := comparison.runs(baseline, gold)) else {}
            blocks = _analysis(runs, beside | {system.name: runs})
            yield View((system.title if name_setups else system.name, names[gold]), blocks, _facts(runs[0]))


def _farthest_first(comparison: Comparison, system: System) -> list[Gold]:
    """A section opens on its first view, and reordering has the most to show where it changes M the most."""
    return sorted(
        comparison.golds(system), key=lambda gold: comparison.metric(system, [gold], "similarity/before") or 0
    )


def _unscored(records: Sequence[Record]) -> Iterator[View]:
    for system in systems_of([record for record in records if not record.split]):
        for language, runs in grouped(system.records, lambda record: record.target).items():
            yield View(
                (system.title, f"{language} (no gold trees)"), _analysis(runs, {system.name: runs}), _facts(runs[0])
            )


def _analysis(runs: Sequence[Record], beside: dict[str, Sequence[Record]]) -> list[Block]:
    first = runs[0]
    analyses = [*run_charts.directionality(runs), *run_charts.accuracy(beside)]
    return [*sections.blocks(first), *analyses, *run_charts.curves(first), *run_charts.examples(first)]


def _facts(run: Record) -> list[Card]:
    cards, seed = [], f"seed {run.config.get('seed')}"
    if run.split:
        uas, las = (run.metrics.get(f"{run.split}/{name}", 0) for name in ("uas", "las"))
        cards.append(Card(f"{run.split.capitalize()} UAS / LAS", f"{uas:.1f} / {las:.1f}", seed))
    if "similarity/before" in run.metrics and "similarity/after" in run.metrics:
        change = f"{run.metrics['similarity/before']:.2f} → {run.metrics['similarity/after']:.2f}"
        cards.append(Card("Similarity M", change, "before and after reordering"))
    if costs := run.costs:
        stages = " · ".join(f"{stage} {seconds:.0f}" for stage, seconds in costs.items())
        cards.append(Card("Seconds, cached stages too", f"{sum(costs.values()):.0f}", stages))
    return cards


def _settings(comparison: Comparison, records: Sequence[Record]) -> list[Table]:
    if len(records) != 1:
        return [tables.settings(comparison)] if comparison.systems else []
    return [
        Table(
            title,
            [Column("Key"), Column("Value")],
            [[Cell(key), tables.value_cell(value)] for key, value in items.items()],
        )
        for title, items in (("Metrics", records[0].metrics), ("Config", records[0].settings))
    ]


def _caveats(comparison: Comparison, records: Sequence[Record]) -> list[str]:
    pairs = grouped(((caveat, record.target) for record in records for caveat in record.caveats), lambda pair: pair[0])
    everywhere = {record.target for record in records}
    caveats = []
    for caveat, found in pairs.items():
        languages = dict.fromkeys(language for _, language in found)
        caveats.append(caveat if set(languages) == everywhere else f"{', '.join(languages)}: {caveat}")
    if comparison.repeats:
        caveats.append(f"Runs left out for repeating another's system, test set and seed: {len(comparison.repeats)}.")
    return caveats
