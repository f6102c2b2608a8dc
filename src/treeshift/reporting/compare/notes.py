"""The notes that say how to read a table of results."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from treeshift.reporting.compare import published
from treeshift.reporting.compare.comparison import Comparison
from treeshift.reporting.compare.golds import Gold
from treeshift.reporting.compare.identity import DATA
from treeshift.reporting.compare.settings import grouped
from treeshift.reporting.render.blocks import Table

_MOST_NAMED = 6


def listed_names(names: Sequence[str], what: str, separator: str = ", ") -> str:
    """Return the names in a row, or their count if they are many."""
    return separator.join(names) if len(names) <= _MOST_NAMED else f"{len(names)} {what}"


def system_notes(comparison: Comparison) -> dict[str, str]:
    """Return what a reader must know of single systems, with the kind of column that each note explains."""
    facts = []
    for system in comparison.systems:
        name = system.title if comparison.has_several_setups else system.name
        if differences := comparison.differences(system):
            facts.append((name, "‡ More than the method differs from the baseline", "; ".join(differences), "gain"))
        if comparison.baseline_had_other_data(system):
            facts.append((name, "No gain is given", "the baseline was trained on other data", ""))
        if form := system.settings.get(f"{DATA}.form"):
            facts.append((name, "Scores are without gold tags", f"it was given {form}", ""))
        if any(run.trained_on and not run.trained_on.zero_shot for run in system.records):
            facts.append((name, "Scores are not zero-shot", "it learnt from trees of the target language", ""))
    return {
        f"{fact} for {listed_names([name for name, *_ in alike], 'systems', ' and ')}: {cause}.": kind
        for (fact, cause, kind), alike in grouped(facts, lambda fact: fact[1:]).items()
    }


def with_notes(table: Table, golds: Collection[Gold], more: Mapping[str, str] = {}) -> Table:
    """Return the table without its empty columns, and with notes on those that are left."""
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
