"""One system on one language, beside its baseline: the paper's Figures 4 and 5, curves and example trees.

The functions that take several runs take the seeds of one system on one test set, and pool them.
"""

from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean
from typing import Any

from treeshift.analysis.accuracy import ROOT, Tally
from treeshift.reporting.compare.cells import number_cell
from treeshift.reporting.record import Record
from treeshift.reporting.render.blocks import (
    BLUE,
    GREY,
    INK,
    PALETTE,
    Cell,
    Chart,
    Column,
    Drawings,
    Table,
    axis,
    bars,
    categories,
    dots,
    line,
    literal,
    stems,
)
from treeshift.reporting.render.drawing import DOUBTFUL, draw_draft, draw_linked, draw_parse

Runs = Sequence[Record]

_MOST_RELATIONS = 20
_CURVES = {
    "fitness": ("Fitness", "Log-likelihood of a sentence under the target's tag model, averaged over the treebank."),
    "grammar": ("Grammar search", "How well the grammar fits the target's tagged text."),
    "lm": ("Tag language model", "Trained on the target's tagged text."),
}
_SECOND_AXIS = "loss"


def directionality(runs: Runs) -> list[Chart]:
    """Return charts of each relation's directionality and its difference from the target's, before and after."""
    relations = _relations(runs[0])
    shares = {when: _means(run.directions.get(when, {}) for run in runs) for when in ("before", "after", "target")}
    deltas = {when: _means(run.delta(when) for run in runs) for when in ("before", "after")}
    if not shares["before"] and not shares["after"]:
        return []

    def points(values: Mapping[str, float]) -> list[tuple[str, float]]:
        return [(relation, values[relation]) for relation in relations if relation in values]

    moves = [(name, share, shares["after"].get(name, share)) for name, share in points(shares["before"])]
    styles = {
        "before": ("Source", GREY, "circle"),
        "after": ("Reordered", BLUE, "circle"),
        "target": ("Target", INK, "diamond-open"),
    }
    traces = [dots(name, points(shares[when]), *style) for when, (name, *style) in styles.items() if shares[when]]
    share = axis("Share after the head", range=[-0.05, 1.05], zeroline=False)
    note = "The share of a relation's dependents that follow their head."
    charts = [Chart("Directionality", note, [stems(moves), *traces], categories(relations), share)]
    if deltas["before"]:
        traces = [bars(styles[when][0], points(found), styles[when][1]) for when, found in deltas.items() if found]
        note = "How far that share is from the target's. Lower is better."
        charts.append(
            Chart("Difference in directionality", note, traces, categories(relations), axis("Difference (δ)"))
        )
    return charts


def accuracy(systems: Mapping[str, Runs], colours: Mapping[str, str] | None = None) -> list[Chart]:
    """Return charts of accuracy by relation and by arc distance. Without `colours`, the first of several is grey."""
    last = list(systems.values())[-1][0]
    if not last.relations:
        return []
    colours = colours or dict(
        zip(systems, [GREY, *PALETTE * len(systems)] if len(systems) > 1 else [BLUE], strict=False)
    )
    labels = {relation: f"{relation} ({last.relations[relation].words:,})" for relation in _relations(last)}
    by_relation, by_distance = [], []
    for name, runs in systems.items():
        colour, tallies = colours[name], _pooled([run.relations for run in runs])
        shown = {label: tallies[relation] for relation, label in labels.items() if relation in tallies}
        group = {"offsetgroup": literal(name)}  # bars of one group overlap
        uas, las = ([(label, getattr(tally, score)) for label, tally in shown.items()] for score in ("uas", "las"))
        by_relation += [
            bars(f"{name} UAS", uas, colour, opacity=0.35, **group),
            bars(f"{name} LAS", las, colour, **group),
        ]
        points = [(distance, tally.uas) for distance, tally in _pooled([run.distances for run in runs]).items()]
        by_distance.append(line(name, [point for point in points if point[0] != ROOT], colour))
        by_distance.append(dots(name, [point for point in points if point[0] == ROOT], colour, showlegend=False))
    distances = categories(list(last.distances), "Words between head and dependent")
    order = ", those that differ most in directionality last" if last.delta("before") else ""
    note = f"The most frequent gold relations, with their counts{order}. A bar's pale part has only the head right."
    return [
        Chart("Accuracy by relation", note, by_relation, categories(list(labels.values())), _percent("UAS and LAS")),
        Chart(
            "Accuracy by arc distance", "By the gold arc, with roots apart.", by_distance, distances, _percent("UAS")
        ),
    ]


def relations_table(systems: Mapping[str, Runs]) -> list[Table]:
    """Return a table of every gold relation, with its count and each system's UAS and LAS."""
    counts = list(systems.values())[-1][0].relations
    pooled = [_pooled([run.relations for run in runs]) for runs in systems.values()]
    columns = [
        Column("Relation"),
        Column("Words"),
        *(Column(score, name) for name in systems for score in ("UAS", "LAS")),
    ]
    rows = []
    for relation, count in counts.items():
        tallies = [found[relation] for found in pooled]
        scores = [number_cell(score) for tally in tallies for score in (tally.uas, tally.las)]
        rows.append([Cell(relation), number_cell(count.words, 0), *scores])
    return [Table("Every relation", columns, rows)] if rows else []


def drafts(run: Record) -> list[Drawings]:
    """Return drawings of the parses of the user's text."""
    note = (
        "A few short sentences of the text. Under each word is the parser's confidence that its head and relation are "
        f"right. Dashed orange arcs are doubtful, with a confidence under {DOUBTFUL:.0%}: check those first."
    )
    pictures = [draw_draft(draft.tree, draft.confidence) for draft in run.drafts]
    return [Drawings("Drafts", note, pictures, wide=True)] if pictures else []


def curves(run: Record) -> list[Chart]:
    """Return a chart for each of the run's curves: the searches first, then each training. One point is no curve."""
    charts, names = [], [name for name, points in run.curves.items() if len(points) > 1]
    for name in sorted(names, key=lambda name: (name == "lm", name not in _CURVES)):
        points = run.curves[name]
        x, *keys = dict.fromkeys(key for point in points for key in point)
        main = [key for key in keys if key != _SECOND_AXIS] or keys
        colours = dict(zip(main, PALETTE * len(main), strict=False))
        traces = [
            line(
                key,
                [(point[x], point.get(key)) for point in points],
                colours.get(key, GREY),
                yaxis="y" if key in main else "y2",
            )
            for key in keys
        ]
        title, note = _CURVES.get(name, (f"Training: {name}", "Dev scores, if any, are on source trees."))
        second = {"yaxis2": axis(_SECOND_AXIS, overlaying="y", side="right", showgrid=False, tickmode="auto")}
        steps = axis(x, zeroline=False, **({"dtick": 1} if points[-1][x] - points[0][x] <= 12 else {}))
        charts.append(Chart(title, note, traces, steps, axis(", ".join(main)), layout=second if main != keys else {}))
    return charts


def examples(run: Record) -> list[Drawings]:
    """Return drawings of reordered source trees, and of parses beside their gold trees."""
    reorderings = [
        draw_linked(one.before, one.after, zip(one.order, range(len(one.order)), strict=True))
        for one in run.reorderings
    ]
    parses = [draw_parse(one.gold, one.predicted) for one in run.parses]
    blocks = [
        Drawings("Source trees, reordered", "Subtrees move whole, so every word keeps its head.", reorderings),
        Drawings(
            "Gold against predicted",
            "A red arc has the wrong head. A red label alone has the wrong relation.",
            parses,
        ),
    ]
    return [block for block in blocks if block.pictures]


def _relations(run: Record) -> list[str]:
    """Return the target's most frequent relations, by rising difference in directionality as in the paper."""
    delta = run.delta("before")
    frequent = [name for name in run.relations if name != ROOT][:_MOST_RELATIONS]
    return sorted(frequent or run.directions.get("before", {}), key=lambda name: delta.get(name, 0))


def _means(values: Iterable[Mapping[str, float]]) -> dict[str, float]:
    every = list(values)
    return {key: fmean(one[key] for one in every if key in one) for key in every[0]}


def _pooled(seeds: Sequence[Mapping[str, Tally]]) -> dict[str, Tally]:
    return {key: Tally.total(tallies[key] for tallies in seeds) for key in seeds[0]}


def _percent(title: str) -> dict[str, Any]:
    return axis(title, range=[0, 100])
