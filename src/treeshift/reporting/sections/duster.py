"""The divergences that DUSTer unravelled, and examples of its work."""

from typing import Any

from treeshift.reporting.examples import Tree
from treeshift.reporting.render.blocks import BLUE, Block, Cell, Chart, Column, Drawings, Table, axis, bars, categories
from treeshift.reporting.render.drawing import draw_linked

_KEY = (
    "Above, rules turn the English tree into pseudo-English (E′), in the target's word order. Below, E′ is aligned "
    "with the translation, which takes its arcs across the links. A word of E′ such as LightVB is a placeholder for "
    "any word of that class. A word with no link is attached by the language pack."
)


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
        rules = f"Rules that applied: {', '.join(example['rules']) or 'none'}."
        note = f"{_KEY} {rules}" if number == 1 else rules
        found.append(Drawings(f"Projection {number}", note, pictures, wide=True))
    return found
