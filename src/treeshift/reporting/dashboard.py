"""One self-contained HTML page for any number of runs."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from treeshift.reporting import run_charts, run_views
from treeshift.reporting.compare import charts, sweep, tables
from treeshift.reporting.compare.cells import system_gain_cell
from treeshift.reporting.compare.comparison import Comparison
from treeshift.reporting.compare.golds import Gold
from treeshift.reporting.compare.notes import listed_names
from treeshift.reporting.compare.settings import grouped, numbered
from treeshift.reporting.compare.systems import BASELINE, System, systems_of
from treeshift.reporting.paths import with_short_paths
from treeshift.reporting.record import Record
from treeshift.reporting.render.blocks import Block
from treeshift.reporting.render.html import Card, Section, View, render_page
from treeshift.reporting.summary import summary
from treeshift.runtime.files import write_text

_MOST_SETTINGS_AMONG_RESULTS = 4


def write_report(records: Sequence[Record], path: Path) -> None:
    """Write the report of one run, or a dashboard that compares several."""
    records = with_short_paths(records)
    comparison = Comparison(records)
    sections = _report(records[0], comparison) if len(records) == 1 else _dashboard(records, comparison)
    subtitle = systems_of(records)[0].title if len(records) == 1 else f"{len(records)} runs"
    write_text(path, render_page(_title(records), subtitle, sections, _caveats(comparison, records)))


def _title(records: Sequence[Record]) -> str:
    sources = dict.fromkeys(filter(None, (record.used_settings.get("source.name") for record in records)))
    targets = listed_names(list(dict.fromkeys(record.target for record in records)), "languages")
    return f"{', '.join(sources)} → {targets}" if sources else targets


def _report(run: Record, comparison: Comparison) -> list[Section]:
    name = systems_of([run])[0].name
    blocks: list[Block] = [*run_charts.drafts(run)]
    if run.split and any(column.kind == "paper" for column in tables.languages(comparison).columns):
        blocks.insert(0, tables.languages(comparison))
    return [
        Section("Summary", (), [View((), blocks, run_views.cards(run), summary(run))]),
        Section("Analysis", (), [View((), run_views.analysis({name: [run]}, {}))]),
        Section("Settings", (), [View((), run_views.settings(run))]),
    ]


def _dashboard(records: Sequence[Record], comparison: Comparison) -> list[Section]:
    sweeps = sweep.sweeps(Comparison(records, "dev"))
    setups = grouped(_outside_sweeps(comparison, sweeps), lambda system: system.setup)
    results = [view for systems in setups.values() for view in _results(comparison, systems)]
    return [
        Section("Results", ("Setup", "Languages"), results),
        Section("Systems", ("Languages",), list(_systems(comparison))),
        Section("Sweep", ("System",), list(map(_sweep, numbered([one.name for one in sweeps]), sweeps))),
        Section("Analysis", ("System", "Language"), [*_analyses(comparison), *_unscored(records)]),
        Section(
            "Settings",
            (),
            [View((), [tables.settings(comparison).with_one_name_column()])] if comparison.systems else [],
        ),
    ]


def _outside_sweeps(comparison: Comparison, sweeps: Sequence[sweep.Sweep]) -> list[System]:
    """Return the systems for Results. Of a large sweep, that is its most used setting, or else its best on dev."""
    hidden: set[int] = set()
    for one in sweeps:
        for trials in grouped(one.trials, lambda trial: trial.system.setup).values():
            if len(trials) > _MOST_SETTINGS_AMONG_RESULTS:
                ranked = sorted(trials, key=lambda trial: (len(trial.system.records), trial.uas))
                hidden |= {id(record) for trial in ranked[:-1] for record in trial.system.records}
    return [system for system in comparison.systems if not hidden.issuperset(map(id, system.records))]


def _parts(comparison: Comparison, systems: Sequence[System]) -> list[tuple[str, Comparison]]:
    """Return, for each set of languages that a system was run on, its name and the systems that cover it."""
    covered = {system: frozenset(comparison.golds(system)) for system in systems}
    parts = [
        comparison.only([system for system in systems if golds <= covered[system]], golds)
        for golds in dict.fromkeys(covered.values())
    ]
    parts.sort(key=lambda part: (len(part.systems) == 1, -len(part.golds())))
    names = comparison.golds()
    titles = [listed_names([names[gold] for gold in part.golds()], "languages") for part in parts]
    return list(zip(numbered(titles), parts, strict=True))


def _systems(comparison: Comparison) -> Iterator[View]:
    """Yield a view of all systems, then one without gaps for each set of languages that several of them share."""
    parts = [part for part in _parts(comparison, comparison.systems) if len(part[1].systems) > 1]
    has_gaps = len({frozenset(comparison.golds(system)) for system in comparison.systems}) > 1
    if has_gaps or len(comparison.systems) == 1:
        parts.insert(0, ("All", comparison))
    for name, part in parts:
        found = [tables.systems(part).with_one_name_column(), tables.seeds(part)]
        yield View((name,), [table for table in found if table.rows])


def _results(comparison: Comparison, systems: Sequence[System]) -> Iterator[View]:
    """Yield the views of one setup's systems, with other parsers beside them."""
    setup = systems[0].setup
    imported = [system for system in comparison.systems if system.is_imported and system not in systems]
    for languages, part in _parts(comparison, [*systems, *imported]):
        if part.systems[0] in imported:
            continue
        blocks: list[Block] = [tables.languages(part)]
        if len(part.golds()) > 1:
            blocks = [charts.scores(part), *charts.gains(part), *blocks, *charts.similarity(part)]
        others = [one.name for one in comparison.systems if one.setup == setup and one not in part.systems]
        text = [f"The Systems section also has {listed_names(others, 'other systems')}."] if others else []
        yield View((setup, languages), blocks, _score_cards(part), text)


def _score_cards(comparison: Comparison) -> list[Card]:
    spans = comparison.means() or {name: [gold] for gold, name in comparison.golds().items()}
    span, golds = max(spans.items(), key=lambda item: len(item[1]))
    cards = []
    for system, colour in charts.colours(comparison).items():
        if score := comparison.score(system, golds):
            note = f"UAS, with {score.las:.1f} LAS. {span}"
            gain = system_gain_cell(comparison, system, golds)
            if gain.mark:
                note += f". {gain.mark} Unlike in the baseline, {'; '.join(comparison.differences(system))}"
            cards.append(Card(system.name, f"{score.uas:.1f}", note, gain, colour))
    return cards


def _sweep(name: str, one: sweep.Sweep) -> View:
    effects = [sweep.effects([one])] if len(one.keys) > 1 else []
    return View((name,), [*sweep.accuracy_against_cost(one), sweep.table([one]), *effects])


def _analyses(comparison: Comparison) -> Iterator[View]:
    """Yield a view for each system and language. Baselines come last, since each is also drawn beside its systems."""
    names = comparison.golds()
    colours = {system.name: colour for system, colour in charts.colours(comparison).items()}
    for system in sorted(comparison.systems, key=lambda system: system.method == BASELINE):
        for gold in _farthest_first(comparison, system):
            baseline, runs = comparison.baseline(system), comparison.runs(system, gold)
            beside = (
                {baseline.name: comparison.runs(baseline, gold)} if baseline and comparison.gain(system, [gold]) else {}
            )
            blocks = [*run_views.analysis(beside | {system.name: runs}, colours), *run_charts.drafts(runs[0])]
            choices = (system.title if comparison.has_several_setups else system.name, names[gold])
            yield View(choices, blocks, run_views.cards(runs[0]), summary(runs[0]))


def _farthest_first(comparison: Comparison, system: System) -> list[Gold]:
    """Return the system's test sets by rising similarity: a section opens where reordering has the most to show."""
    return sorted(
        comparison.golds(system), key=lambda gold: comparison.metric(system, [gold], "similarity/before") or 0
    )


def _unscored(records: Sequence[Record]) -> Iterator[View]:
    for system in systems_of([record for record in records if not record.split]):
        for language, runs in grouped(system.records, lambda record: record.target).items():
            blocks = [*run_charts.drafts(runs[0]), *run_views.analysis({system.name: runs}, {})]
            yield View(
                (system.title, f"{language} (no gold trees)"), blocks, run_views.cards(runs[0]), summary(runs[0])
            )


def _caveats(comparison: Comparison, records: Sequence[Record]) -> list[str]:
    """Return each caveat once, after the languages that it holds for unless that is all of them."""
    pairs = grouped(((caveat, record.target) for record in records for caveat in record.caveats), lambda pair: pair[0])
    everywhere = {record.target for record in records}
    caveats = []
    for caveat, found in pairs.items():
        languages = dict.fromkeys(language for _, language in found)
        caveats.append(caveat if set(languages) == everywhere else f"{', '.join(languages)}: {caveat}")
    if comparison.repeats:
        caveats.append(f"Runs left out for repeating another's system, test set and seed: {len(comparison.repeats)}.")
    return caveats
