"""The word-order grammar that the search found, beside the source's."""

from collections.abc import Sequence
from typing import Any

from treeshift.reporting.render.blocks import BLUE, GREY, ORANGE, Chart, axis, categories, dots, stems


def blocks(classes: Sequence[dict[str, Any]]) -> list[Chart]:
    """Each class has a `name`, a count of `words`, `source` and `found` probabilities, and whether it was `stated`."""
    classes = sorted(classes, key=lambda one: -one["words"])
    groups = {
        ("Source", "source", GREY, "circle"): classes,
        ("Found", "found", BLUE, "circle"): [one for one in classes if not one["stated"]],
        ("Stated", "found", ORANGE, "square"): [one for one in classes if one["stated"]],
    }
    traces = [stems([(one["name"], one["source"], one["found"]) for one in classes])]
    for (name, key, colour, symbol), members in groups.items():
        counts = [f"{one['words']:,} in the source" for one in members]
        traces += [dots(name, [(one["name"], one[key]) for one in members], colour, symbol, text=counts)] * bool(
            members
        )
    x, y = (
        categories([one["name"] for one in classes]),
        axis("Chance of following the head", range=[-0.05, 1.05], zeroline=False),
    )
    return [Chart("The grammar found", "Classes of dependent, the most frequent first.", traces, x, y, wide=True)]
