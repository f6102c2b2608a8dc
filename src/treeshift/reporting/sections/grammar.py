"""The word-order grammar that the search found, beside the source's."""

from collections.abc import Sequence
from typing import Any

from treeshift.reporting.render.blocks import BLUE, GREY, ORANGE, Chart, axis, categories, dots, stems


def blocks(classes: Sequence[dict[str, Any]]) -> list[Chart]:
    """Return a chart of how often each class of dependent follows its head, in the source and in the grammar.

    A class has a `name`, a count of `words`, `source` and `found` probabilities, and whether the user `stated` it.
    """
    classes = sorted(classes, key=lambda row: -row["words"])
    groups = {
        ("Source", "source", GREY, "circle"): classes,
        ("Found", "found", BLUE, "circle"): [row for row in classes if not row["stated"]],
        ("Stated", "found", ORANGE, "square"): [row for row in classes if row["stated"]],
    }
    traces = [stems([(row["name"], row["source"], row["found"]) for row in classes])]
    for (name, key, colour, symbol), rows in groups.items():
        if rows:
            counts = [f"{row['words']:,} in the source" for row in rows]
            traces.append(dots(name, [(row["name"], row[key]) for row in rows], colour, symbol, text=counts))
    x = categories([row["name"] for row in classes])
    y = axis("Probability of following the head", range=[-0.05, 1.05], zeroline=False)
    return [Chart("The grammar found", "Classes of dependent, the most frequent first.", traces, x, y, wide=True)]
