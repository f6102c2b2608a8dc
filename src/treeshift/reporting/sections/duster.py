"""The divergences that DUSTer unravelled, and examples of its work."""

from typing import Any

from treeshift.reporting.examples import Tree
from treeshift.reporting.render.blocks import BLUE, Block, Cell, Chart, Column, Drawings, Table, axis, bars, categories
from treeshift.reporting.render.drawing import draw_linked


def blocks(content: dict[str, Any]) -> list[Block]:
    counts = content["divergences"]
    note = (
        f"Rules that applied, and whose placeholders were found in the translation. Of {content['pairs']:,} pairs, "
        f"{content['kept']:,} were aligned well enough to train on."
    )
    traces = [bars("Divergences", list(counts.items()), BLUE)]
    found: list[Block] = [Chart("Divergences by type", note, traces, categories(list(counts)), axis("Count"))]
    if content["rules"]:
        columns = [Column(title) for title in ("Rule", "Divergence", "Type", "Applied", "Confirmed")]
        rows = [
            [*map(Cell, texts), *(Cell(f"{count:,}", {"": count}) for count in (applied, confirmed))]
            for *texts, applied, confirmed in content["rules"]
        ]
        found.append(Table("Rules", columns, rows))
    for number, example in enumerate(content["examples"], 1):
        english, pseudo, target = (Tree(**example[name]) for name in ("english", "pseudo", "target"))
        pictures = [
            draw_linked(english, pseudo, example["origins"], ("English", "E′")),
            draw_linked(pseudo, target, example["links"], ("E′", "Projected")),
        ]
        note = f"Rules: {', '.join(example['rules']) or 'none'}."
        found.append(Drawings(f"Projection {number}", note, pictures, wide=True))
    return found
