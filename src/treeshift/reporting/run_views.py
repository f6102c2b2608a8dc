"""What a page shows of one run, or of the seeds of one system on one language."""

from collections.abc import Mapping, Sequence

from treeshift.reporting import run_charts, sections
from treeshift.reporting.compare.cells import value_cell
from treeshift.reporting.record import Record, is_under
from treeshift.reporting.render.blocks import Block, Cell, Column, Table
from treeshift.reporting.render.html import Card

_NOT_OF_THE_METHOD = ("output_dir", "cache_dir", "logger", "trainer.enable_progress_bar")


def cards(run: Record) -> list[Card]:
    """Return the run's headline figures."""
    found, metrics = [], run.metrics
    if run.split:
        uas, las = (metrics.get(f"{run.split}/{name}", 0) for name in ("uas", "las"))
        seed = f"seed {run.config['seed']}" if "seed" in run.config else ""
        found.append(Card(f"{run.split.capitalize()} UAS / LAS", f"{uas:.1f} / {las:.1f}", seed))
    elif "estimate/las" in metrics:
        found.append(Card("Right head", f"about {metrics.get('estimate/uas', 0):.0f}%", "of words (UAS)"))
        found.append(Card("Right head and relation", f"about {metrics['estimate/las']:.0f}%", "of words (LAS)"))
    if "test/upos" in metrics:
        found.append(Card("Test UPOS", f"{metrics['test/upos']:.1f}", "percent of words with the right tag"))
    if "similarity/before" in metrics and "similarity/after" in metrics:
        change = f"{metrics['similarity/before']:.2f} → {metrics['similarity/after']:.2f}"
        found.append(Card("Similarity M", change, "before and after reordering"))
    if run.costs and run.split:
        stages = " · ".join(f"{stage} {seconds:.0f}" for stage, seconds in run.costs.items())
        found.append(Card("Seconds, cached stages too", f"{sum(run.costs.values()):.0f}", stages))
    return found


def analysis(systems: Mapping[str, Sequence[Record]], colours: Mapping[str, str]) -> list[Block]:
    """Return the figures of the last of these systems. Any before it are drawn beside it."""
    runs = list(systems.values())[-1]
    return [
        *sections.blocks(runs[0]),
        *run_charts.directionality(runs),
        *run_charts.accuracy(systems, colours),
        *run_charts.relations_table(systems),
        *run_charts.curves(runs[0]),
        *run_charts.examples(runs[0]),
    ]


def settings(run: Record) -> list[Table]:
    """Return tables of the run's metrics, and of the config keys that its method used."""
    config = {
        key: value
        for key, value in run.used_settings.items()
        if value not in (None, []) and not is_under(key, _NOT_OF_THE_METHOD) and not _is_idle(key, run)
    }
    columns = [Column("Key"), Column("Value")]
    return [
        Table(title, columns, [[Cell(key), value_cell(value)] for key, value in items.items()])
        for title, items in (("Metrics", run.metrics), ("Config", config))
    ]


def _is_idle(key: str, run: Record) -> bool:
    """Return whether the key had no effect in this run, though the method could have read it."""
    if key.startswith("size."):  # the encoder's and the decoder's keys have the widths that were used
        return key != "size.name"
    given = run.settings
    own_files = {"source": given.get("source.train"), "target": given.get("target.text") and given.get("target.test")}
    role, _, name = key.partition(".")
    return name in ("treebanks", "stand_ins") and bool(own_files.get(role))
