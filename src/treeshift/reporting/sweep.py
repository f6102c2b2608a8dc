"""What the search's population, generations and mutation rate buy. Always on dev, since settings are chosen here."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from treeshift.reporting.blocks import PALETTE, Cell, Chart, Column, Table, axis, dots, line, literal
from treeshift.reporting.comparison import Comparison
from treeshift.reporting.systems import SYMBOLS, System, grouped, spelled
from treeshift.reporting.tables import number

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
        names = comparison.golds(family)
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
    timed = [trial for trial in sweep.trials if trial.measures[-1]]
    populations, _, rates = (sorted({trial.setting[place] for trial in sweep.trials}) for place in range(len(KEYS)))
    frontier: list[tuple[float, float]] = []
    for cost, uas in sorted((trial.measures[-1] or 0, trial.measures[0] or 0) for trial in timed):
        if not frontier or uas > frontier[-1][1]:
            frontier.append((cost, uas))
    style = {"color": "#cfd5df", "shape": "hv"}
    traces = [line("Best for the cost", frontier, "", mode="lines", line=style, hoverinfo="skip")]
    for (population, rate), trials in grouped(timed, lambda trial: (trial.setting[0], trial.setting[2])).items():
        traces.append(
            dots(
                f"Np={population:g} α={rate:g}",
                [(trial.measures[-1], trial.measures[0]) for trial in trials],
                PALETTE[populations.index(population) % len(PALETTE)],
                _SYMBOLS[rates.index(rate) % len(_SYMBOLS)],
                mode="markers+text",
                text=[literal(f"Ng={trial.setting[1]:g}") for trial in trials],
                textposition="top center",
                textfont={"size": 10},
            )
        )
    x = axis("Seconds of search", type="log")
    return Chart("Accuracy against cost", sweep.note, traces, x, axis("Dev UAS"), wide=True)


def _table(title: str, columns: list[str], rows: list[tuple[Sweep, list[Cell]]], found: Sequence[Sweep]) -> Table:
    cells = [[Cell(sweep.name if len(found) > 1 else ""), *row] for sweep, row in rows]
    notes = [*(sweep.note for sweep in found), "M is the reordered treebank's similarity to the target."]
    return Table(title, list(map(Column, ["System", *columns])), cells, notes=dict.fromkeys(notes, "")).without()
