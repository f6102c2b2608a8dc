"""What the search's population, generations and mutation rate buy. Always on dev, since settings are chosen here."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle
from statistics import fmean

from treeshift.reporting.compare.comparison import Comparison
from treeshift.reporting.compare.settings import grouped, spelled
from treeshift.reporting.compare.systems import SYMBOLS, System
from treeshift.reporting.compare.tables import number
from treeshift.reporting.render.blocks import PALETTE, Cell, Chart, Column, Table, axis, dots, line

KEYS = ("ga.population", "ga.generations", "ga.mutation_rate")
_MEASURES = {"Dev UAS": "dev/uas", "Dev LAS": "dev/las", "M": "similarity/after", "Search seconds": "cost/reorder"}
_DIGITS = (2, 2, 3, 1)
_SYMBOLS = ("circle", "diamond", "square", "triangle-up", "cross")


@dataclass(frozen=True)
class Trial:
    system: System
    setting: tuple[float, ...]
    measures: tuple[float | None, ...]


@dataclass(frozen=True)
class Sweep:
    name: str
    languages: list[str]
    trials: list[Trial]

    @property
    def note(self) -> str:
        return f"{self.name}: {'means over' if len(self.languages) > 1 else 'on'} {', '.join(self.languages)}."


def sweeps(comparison: Comparison) -> list[Sweep]:
    """Systems that differ in `KEYS` alone, on the dev sets that all of them were scored on."""
    searching = [system for system in comparison.systems if all(key in system.settings for key in KEYS)]
    families = grouped(searching, lambda one: spelled({k: v for k, v in one.settings.items() if k not in KEYS}))
    found = []
    for family in families.values():
        names = comparison.golds(*family)
        golds = [gold for gold in names if all(comparison.runs(system, gold) for system in family)]
        trials = [
            Trial(
                system,
                tuple(system.settings[key] for key in KEYS),
                tuple(comparison.metric(system, golds, key) for key in _MEASURES.values()),
            )
            for system in family
        ]
        if len(family) > 1 and golds:
            name = min((system.title for system in family), key=len)
            found.append(Sweep(name, [names[gold] for gold in golds], sorted(trials, key=lambda one: one.setting)))
    return found


def table(found: Sequence[Sweep]) -> Table:
    """A row a setting."""
    rows = [
        (sweep, [*(Cell(f"{value:g}", {"": value}) for value in trial.setting), *map(number, trial.measures, _DIGITS)])
        for sweep in found
        for trial in sweep.trials
    ]
    return _table("Every setting", [*map(SYMBOLS.__getitem__, KEYS), *_MEASURES], rows, found)


def effects(found: Sequence[Sweep]) -> Table:
    """A row for each value of each key, averaged over the settings that have it."""
    rows = []
    for sweep in found:
        for place, key in enumerate(KEYS):
            for value in sorted({trial.setting[place] for trial in sweep.trials}):
                having = [trial.measures for trial in sweep.trials if trial.setting[place] == value]
                means = [None if None in column else fmean(column) for column in zip(*having, strict=True)]
                cells = [Cell(f"{SYMBOLS[key]} = {value:g}"), number(len(having), 0), *map(number, means, _DIGITS)]
                rows.append((sweep, cells))
    return _table("What each value buys", ["Value", "Settings", *_MEASURES], rows, found)


def accuracy_against_cost(sweep: Sweep) -> Chart:
    """Colour shows the population, size the generations, and shape the mutation rate."""
    points = {trial.setting: (cost, trial.measures[0] or 0) for trial in sweep.trials if (cost := trial.measures[-1])}
    populations, generations, rates = (sorted({setting[place] for setting in points}) for place in range(len(KEYS)))
    names = {setting: "Np={:g} Ng={:g} α={:g}".format(*setting) for setting in points}
    frontier: dict[str, tuple[float, float]] = {}
    for setting, (cost, uas) in sorted(points.items(), key=lambda item: (item[1][0], -item[1][1])):
        if all(uas > cheaper for _, cheaper in frontier.values()):
            frontier[names[setting]] = (cost, uas)
    steps = {
        "line": {"color": "#cfd5df", "shape": "hv"},
        "mode": "lines+text",
        "hoverinfo": "skip",
        "cliponaxis": False,
    }
    labels = {"text": [f"{name}<br> " for name in frontier], "textposition": "top center", "textfont": {"size": 10}}
    traces = [line("Best for the cost", list(frontier.values()), "", **steps, **labels)]
    for population, colour in zip(populations, cycle(PALETTE)):
        own = [setting for setting in points if setting[0] == population]
        trace = dots(f"Np={population:g}", [points[one] for one in own], colour, text=[names[one] for one in own])
        trace["marker"] |= {
            "size": [8 + 9 * generations.index(one[1]) / max(len(generations) - 1, 1) for one in own],
            "symbol": [_SYMBOLS[rates.index(one[2]) % len(_SYMBOLS)] for one in own],
            "opacity": 0.85,
        }
        traces.append(trace)
    shapes = ", ".join(f"{symbol.removesuffix('-up')} {rate:g}" for symbol, rate in zip(_SYMBOLS, rates, strict=False))
    note = f"{sweep.note} Larger marks have more generations. α is the shape: {shapes}."
    ticks = [digit * 10**power for power in range(-2, 6) for digit in (1, 2, 5)]
    seconds = axis("Seconds of search", type="log", tickvals=ticks)
    return Chart("Accuracy against cost", note, traces, seconds, axis("Dev UAS"), wide=True)


def _table(title: str, columns: list[str], rows: list[tuple[Sweep, list[Cell]]], found: Sequence[Sweep]) -> Table:
    cells = [[Cell(sweep.name if len(found) > 1 else ""), *row] for sweep, row in rows]
    notes = [*(sweep.note for sweep in found), "M is the similarity to the target after reordering."]
    heads = [Column(name, kind="cost" * (name == "Search seconds")) for name in ("System", *columns)]
    return Table(title, heads, cells, notes=dict.fromkeys(notes, "")).without()
