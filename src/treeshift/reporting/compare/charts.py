"""Systems across languages: the paper's Figures 2, 3 and 6."""

from itertools import cycle

from treeshift.analysis.similarity import correlation
from treeshift.reporting.compare import published
from treeshift.reporting.compare.comparison import Comparison
from treeshift.reporting.compare.settings import grouped
from treeshift.reporting.compare.systems import BASELINE, System
from treeshift.reporting.render.blocks import (
    GREY,
    INK,
    PALETTE,
    Chart,
    Trace,
    axis,
    bars,
    categories,
    dots,
    literal,
    stems,
)


def colours(comparison: Comparison) -> dict[System, str]:
    """Return each system's colour, which follows its name through every setup and every part of the comparison."""
    by_name = grouped(comparison.all_systems, lambda system: system.name)
    names = sorted(by_name, key=lambda name: -sum(len(system.records) for system in by_name[name]))
    grey = next((name for name in names if by_name[name][0].method == BASELINE), None)
    palette = cycle(PALETTE)
    chosen = {name: GREY if name == grey else next(palette) for name in names}
    return {system: chosen[system.name] for system in comparison.systems}


def scores(comparison: Comparison) -> Chart:
    """Return a chart of each system's UAS on each language."""
    names, systems = comparison.golds(), comparison.systems
    found = {
        system: [(name, score.uas) for gold, name in names.items() if (score := comparison.score(system, [gold]))]
        for system in systems
    }
    by_language = grouped((point for points in found.values() for point in points), lambda point: point[0])
    traces = [stems([(name, min(points)[1], max(points)[1]) for name, points in by_language.items()])]
    traces += [dots(system.name, found[system], colour) for system, colour in colours(comparison).items()]
    paper = [
        (name, figures[0])
        for gold, name in names.items()
        if systems[0].has_paper_source and gold.split == "test" and not gold.unlike_paper
        if (figures := published.scores([gold.language], systems[0].parser, "cursor"))
    ]
    if paper:
        traces.append(dots("The paper's CURSOR", paper, INK, "line-ew-open"))
    x = categories(list(names.values()))
    return Chart("Accuracy by language", "", traces, x, axis("UAS"), wide=True, layout={"hovermode": "x unified"})


def gains(comparison: Comparison) -> list[Chart]:
    """Return a chart of the gains over the baseline, if there are any."""
    names, traces = comparison.golds(), []
    for system, colour in colours(comparison).items():
        found = {name: gain for gold, name in names.items() if (gain := comparison.gain(system, [gold]))}
        errors = {
            "array": [gain.interval[1] - gain.points if gain.interval else 0 for gain in found.values()],
            "arrayminus": [gain.points - gain.interval[0] if gain.interval else 0 for gain in found.values()],
            "color": INK,
            "thickness": 1,
            "width": 0,
        }
        if found:
            label = f"{system.name}‡" if comparison.differences(system) else system.name
            traces.append(bars(label, [(name, gain.points) for name, gain in found.items()], colour, error_y=errors))
    if not traces:
        return []
    x, layout = categories(list(names.values())), {"height": 300, "showlegend": True}
    return [Chart("Gain over the baseline", "With 95% intervals.", traces, x, axis("UAS"), True, layout)]


def similarity(comparison: Comparison) -> list[Chart]:
    """Return charts of the similarity M against accuracy and against gain. Only runs that reorder measure M."""
    names = comparison.golds()
    unordered: dict[str, tuple[float, float]] = {}
    traces: list[Trace] = []
    for system, colour in colours(comparison).items():
        moved = {}
        for gold, name in names.items():
            before, after = (comparison.metric(system, [gold], f"similarity/{when}") for when in ("before", "after"))
            baseline = comparison.metric(comparison.baseline(system), [gold], "{split}/uas")
            ours = comparison.metric(system, [gold], "{split}/uas")
            if before is not None and after is not None and baseline is not None and ours is not None:
                unordered.setdefault(name, (before, baseline))
                moved[name] = (after - before, ours - baseline)
        if len(moved) > 1:
            traces.append(_labelled(system.name, moved, colour, labels=not traces))
    if not traces:
        return []
    layout = {"showlegend": True, "height": 400}
    return [
        Chart(
            "Similarity against accuracy",
            "M is the source's mean log-likelihood a word under the target's tag model.",
            [_labelled("Baseline", unordered, GREY)],
            axis("M before reordering"),
            axis("Baseline UAS"),
            layout=layout,
        ),
        Chart(
            "Similarity against gain",
            "What reordering adds to M, and to UAS.",
            traces,
            axis("Rise in M"),
            axis("Gain in UAS"),
            layout=layout,
        ),
    ]


def _labelled(name: str, points: dict[str, tuple[float, float]], colour: str, labels: bool = True) -> Trace:
    r = correlation(*zip(*points.values(), strict=True))
    return dots(
        name if r is None else f"{name} (r = {r:.2f})",
        list(points.values()),
        colour,
        mode="markers+text" if labels else "markers",
        text=list(map(literal, points)),
        textposition="top center",
        textfont={"size": 10},
    )
