"""One system on one language, beside its baseline: the paper's Figures 4 and 5, curves and example trees.

The functions that take several runs take the seeds of one system on one test set, and pool them.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from statistics import fmean

from treeshift.analysis.accuracy import ROOT, Tally
from treeshift.reporting.record import Record
from treeshift.reporting.render.blocks import (
    BLUE,
    GREY,
    INK,
    PALETTE,
    Chart,
    Drawings,
    axis,
    bars,
    categories,
    dots,
    line,
    stems,
)
from treeshift.reporting.render.drawing import draw_linked, draw_parse

Runs = Sequence[Record]

_MOST_RELATIONS = 20
_CURVES = {
    "fitness": ("Fitness", "Log-likelihood of a sentence under the target's tag model, averaged over the treebank."),
    "grammar": ("Grammar search", "How well the grammar fits the target's tagged text."),
    "lm": ("Tag language model", "Trained on the target's tagged text."),
}
_SECOND_AXIS = "loss"


def directionality(runs: Runs) -> list[Chart]:
    """α and δ for each relation, before and after reordering."""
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
    share = axis("α", range=[-0.05, 1.05], zeroline=False)
    note = "The share of a relation's dependents that follow their head."
    charts = [Chart("Directionality", note, [stems(moves), *traces], categories(relations), share)]
    if deltas["before"]:
        traces = [bars(styles[when][0], points(found), styles[when][1]) for when, found in deltas.items() if found]
        note = "How far α is from the target's. Lower is better."
        charts.append(Chart("Difference in directionality", note, traces, categories(relations), axis("δ")))
    return charts


def accuracy(systems: Mapping[str, Runs]) -> list[Chart]:
    """UAS by relation and by arc distance. Give the baseline first: with another system, it is drawn grey."""
    last = list(systems.values())[-1][0]
    if not last.relations:
        return []
    colours = [GREY, *PALETTE * len(systems)] if len(systems) > 1 else [BLUE]
    relations, by_relation, by_distance = _relations(last), [], []
    for (name, runs), colour in zip(systems.items(), colours, strict=False):
        by_relation.append(bars(name, _pooled(runs, lambda run: run.relations, relations), colour))
        points = _pooled(runs, lambda run: run.distances, last.distances)
        by_distance.append(line(name, [point for point in points if point[0] != ROOT], colour))
        by_distance.append(dots(name, [point for point in points if point[0] == ROOT], colour, showlegend=False))
    percent = axis("UAS", range=[0, 100])
    distances = categories(list(last.distances), "Words between head and dependent")
    order = f"The most frequent gold relations{', by rising δ' * bool(last.delta('before'))}."
    return [
        Chart("Accuracy by relation", order, by_relation, categories(relations), percent),
        Chart("Accuracy by arc distance", "By the gold arc, with roots apart.", by_distance, distances, percent),
    ]


def curves(run: Record) -> list[Chart]:
    """The searches first, then each training."""
    charts = []
    for name in sorted(run.curves, key=lambda name: (name == "lm", name not in _CURVES)):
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
    reorderings = [
        draw_linked(one.before, one.after, zip(one.order, range(len(one.order)), strict=True))
        for one in run.reorderings
    ]
    parses = [draw_parse(one.gold, one.predicted) for one in run.parses]
    blocks = [
        Drawings("Source trees, reordered", "Arcs that changed side are blue.", reorderings),
        Drawings(
            "Gold against predicted",
            "A red arc has the wrong head. A red label alone has the wrong relation.",
            parses,
        ),
    ]
    return [block for block in blocks if block.pictures]


def _relations(run: Record) -> list[str]:
    """The target's most frequent relations, by rising δ as in the paper."""
    delta = run.delta("before")
    frequent = [name for name in run.relations if name != ROOT][:_MOST_RELATIONS]
    return sorted(frequent or run.directions.get("before", {}), key=lambda name: delta.get(name, 0))


def _means(values: Iterable[Mapping[str, float]]) -> dict[str, float]:
    every = list(values)
    return {key: fmean(one[key] for one in every if key in one) for key in every[0]}


def _pooled(
    runs: Runs, tallies: Callable[[Record], Mapping[str, Tally]], keys: Iterable[str]
) -> list[tuple[str, float]]:
    return [(key, Tally.total(tallies(run)[key] for run in runs).uas) for key in keys if key in tallies(runs[0])]
