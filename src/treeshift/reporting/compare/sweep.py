"""What the values of the keys that a sweep varied buy. Always on dev, since settings are chosen here."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import cycle
from statistics import fmean
from typing import Any

from treeshift.reporting.compare.cells import number_cell, value_cell
from treeshift.reporting.compare.comparison import Comparison
from treeshift.reporting.compare.identity import DATA
from treeshift.reporting.compare.settings import differing, grouped, independent, spelled
from treeshift.reporting.compare.systems import PAPER_SEARCH, TITLES, System, short_name
from treeshift.reporting.render.blocks import INK, PALETTE, Cell, Chart, Column, Table, axis, dots, line, literal

_SCORES = {"Dev UAS": "dev/uas", "Dev LAS": "dev/las", "M": "similarity/after"}
_DIGITS = (2, 2, 3, 1)  # of the scores, then of the seconds
_LOG_SCALE_FROM = 10  # the ratio of the highest cost to the lowest


@dataclass(frozen=True)
class Trial:
    """One setting of a sweep, with its mean results."""

    system: System
    values: tuple[Any, ...]  # of the sweep's keys
    scores: tuple[float | None, ...]
    seconds: float | None

    @property
    def uas(self) -> float:
        return self.scores[0] or 0


@dataclass(frozen=True)
class Sweep:
    """Systems that differ in `keys`, and their results on the dev sets that all of them have."""

    name: str
    languages: list[str]
    keys: list[str]
    trials: list[Trial]

    @property
    def note(self) -> str:
        return f"{self.name}: {'means over' if len(self.languages) > 1 else 'on'} {', '.join(self.languages)}."

    @property
    def cost(self) -> str:
        return "Search seconds" if _search_only(self.keys) else "Seconds"

    def label(self, trial: Trial) -> str:
        pairs = zip(self.keys, trial.values, strict=True)
        return ", ".join(f"{short_name(key)}={_value(value)}" for key, value in pairs)

    def marks(self, trial: Trial) -> str:
        """Return whether the trial is the best and whether it has the paper's search, in words."""
        is_best = trial.uas == max(other.uas for other in self.trials)
        is_papers = trial.system.method == "cursor" and _search_only(self.keys)
        is_papers = is_papers and PAPER_SEARCH.items() <= trial.system.settings.items()
        return ", ".join(mark for mark, holds in (("best", is_best), ("the paper's", is_papers)) if holds)


def sweeps(comparison: Comparison) -> list[Sweep]:
    """Return the groups of systems that have one method, label and source, and were scored on the same dev sets."""
    families = grouped(
        comparison.systems, lambda one: (one.method, one.settings.get("label"), one.settings.get("source.name"))
    )
    groups = (group for family in families.values() for group in _sharing_a_dev_set(comparison, family))
    return [_sweep(comparison, group) for group in groups if len(group) > 1]


def table(found: Sequence[Sweep]) -> Table:
    """Return a table with a row for each setting."""
    keys = list(dict.fromkeys(key for sweep in found for key in sweep.keys))
    rows = []
    for sweep in found:
        for trial in sweep.trials:
            values = dict(zip(sweep.keys, trial.values, strict=True))
            uas, *rest = map(number_cell, (*trial.scores, trial.seconds), _DIGITS)
            marks = sweep.marks(trial)
            cells = [_value_cell(values[key]) if key in values else Cell() for key in keys]
            cells += [replace(uas, tone="best") if "best" in marks else uas, *rest, Cell(marks)]
            rows.append((sweep, cells))
    return _table("Every setting", list(map(short_name, keys)), rows, found, last=["Note"])


def effects(found: Sequence[Sweep]) -> Table:
    """Return a table with a row for each value of each key, averaged over the settings that have it."""
    rows = []
    for sweep in found:
        for place, key in enumerate(sweep.keys):
            for value, trials in _by_value(sweep, place).items():
                columns = zip(*((*trial.scores, trial.seconds) for trial in trials), strict=True)
                means = [None if None in column else fmean(column) for column in columns]
                cells = [
                    Cell(f"{short_name(key)} = {value}"),
                    number_cell(len(trials), 0),
                    *map(number_cell, means, _DIGITS),
                ]
                rows.append((sweep, cells))
    return _table("What each value buys", ["Value", "Settings"], rows, found)


def accuracy_against_cost(sweep: Sweep) -> list[Chart]:
    """Return a chart of each setting's dev UAS against its seconds, coloured by the first key."""
    timed = replace(sweep, trials=[trial for trial in sweep.trials if trial.seconds])
    if not timed.trials:
        return []
    frontier: list[tuple[float | None, float]] = []
    for trial in sorted(timed.trials, key=lambda trial: (trial.seconds, -trial.uas)):
        if not frontier or trial.uas > frontier[-1][1]:
            frontier.append((trial.seconds, trial.uas))
    steps = {"line": {"color": "#cfd5df", "shape": "hv"}, "mode": "lines", "hoverinfo": "skip"}
    traces = [line("Best for the cost", frontier, "", **steps)]
    for (value, trials), colour in zip(_by_value(timed, 0).items(), cycle(PALETTE)):
        points, labels = [(one.seconds, one.uas) for one in trials], [literal(sweep.label(one)) for one in trials]
        traces.append(dots(f"{short_name(sweep.keys[0])}={value}", points, colour, text=labels))
    marked = [trial for trial in timed.trials if sweep.marks(trial)]
    labels = [sweep.marks(trial) for trial in marked]
    rings = dots("", [(trial.seconds, trial.uas) for trial in marked], INK, "circle-open", text=labels)
    rings["marker"]["size"] = 16
    traces.append(
        rings | {"mode": "markers+text", "textposition": "top center", "showlegend": False, "hoverinfo": "skip"}
    )
    seconds = [trial.seconds or 0 for trial in timed.trials]
    x = axis(sweep.cost, nticks=8)
    if max(seconds) >= _LOG_SCALE_FROM * min(seconds):
        x = axis(sweep.cost, type="log", tickvals=[digit * 10**power for power in range(-3, 7) for digit in (1, 2, 5)])
    note = f"{sweep.note} Point at a mark to see its setting."
    return [Chart("Accuracy against cost", note, traces, x, axis("Dev UAS"), wide=True)]


def _sharing_a_dev_set(comparison: Comparison, systems: Sequence[System]) -> Iterator[list[System]]:
    """Yield the systems that have the most used dev set, then do the same with the rest."""
    while systems:
        ((gold, _),) = Counter(gold for system in systems for gold in comparison.golds(system)).most_common(1)
        yield [system for system in systems if comparison.runs(system, gold)]
        systems = [system for system in systems if not comparison.runs(system, gold)]


def _sweep(comparison: Comparison, systems: Sequence[System]) -> Sweep:
    names = comparison.golds(*systems)
    golds = [gold for gold in names if all(comparison.runs(system, gold) for system in systems)]
    settings = [system.settings for system in systems]
    keys = sorted(independent(differing(settings), settings), key=lambda key: not key.startswith(DATA))
    trials = [
        Trial(
            system,
            tuple(system.settings.get(key) for key in keys),
            tuple(comparison.metric(system, golds, key) for key in _SCORES.values()),
            comparison.metric(system, golds, "cost/reorder") if _search_only(keys) else comparison.cost(system, golds),
        )
        for system in systems
    ]
    trials.sort(key=lambda trial: list(map(_order, trial.values)))
    first, setups = systems[0], {system.setup for system in systems}
    name = str(first.settings.get("label") or TITLES.get(first.method, first.method))
    return Sweep(f"{name}, {first.setup}" if len(setups) == 1 else name, [names[gold] for gold in golds], keys, trials)


def _search_only(keys: Sequence[str]) -> bool:
    return set(keys) <= PAPER_SEARCH.keys()


def _by_value(sweep: Sweep, place: int) -> dict[str, list[Trial]]:
    trials = sorted(sweep.trials, key=lambda trial: _order(trial.values[place]))
    return grouped(trials, lambda trial: _value(trial.values[place]))


def _order(value: object) -> tuple[float, int, str]:
    """Return a sort key for values of any type. Of two texts the shorter is first, as with the counts in them."""
    return (value, 0, "") if isinstance(value, int | float) else (float("-inf"), len(_value(value)), _value(value))


def _value(value: object) -> str:
    return f"{value:g}" if isinstance(value, float) else "none" if value is None else spelled(value)


def _value_cell(value: object) -> Cell:
    return replace(value_cell(value), text=_value(value))


def _table(
    title: str,
    first: Sequence[str],
    rows: Sequence[tuple[Sweep, list[Cell]]],
    found: Sequence[Sweep],
    last: Sequence[str] = (),
) -> Table:
    costs = " or ".join(dict.fromkeys(sweep.cost for sweep in found))
    columns = [*map(Column, ("System", *first, *_SCORES)), Column(costs, kind="cost"), *map(Column, last)]
    cells = [[Cell(sweep.name if len(found) > 1 else ""), *row] for sweep, row in rows]
    notes = [sweep.note for sweep in found]
    if any(trial.scores[-1] is not None for sweep in found for trial in sweep.trials):
        notes.append("M is the similarity to the target after reordering.")
    return Table(title, columns, cells, notes=dict.fromkeys(notes, "")).without()
