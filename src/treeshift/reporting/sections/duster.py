"""The divergences that DUSTer unravelled, and examples of its work."""

from __future__ import annotations

from collections import Counter
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from treeshift.reporting.examples import Tree
from treeshift.reporting.render.blocks import BLUE, Block, Cell, Chart, Column, Drawings, Table, axis, bars, categories
from treeshift.reporting.render.drawing import draw_linked

if TYPE_CHECKING:
    from treeshift.projection.pipeline import Projection
    from treeshift.projection.rules.packs import Pack

_EXAMPLES = 4
_READABLE = 8  # words
_LONGEST = 60


class Summary:
    """Makes this section's content from projections as they stream by."""

    def __init__(self, pack: Pack | None) -> None:
        self.pack = pack
        self.pairs = self.kept = 0
        self.coverage = 0.0
        self.applied: Counter[str] = Counter()
        self.confirmed: Counter[str] = Counter()
        self.examples: dict[str, Projection] = {}  # the most readable one for each rule

    def add(self, projection: Projection, min_coverage: float) -> bool:
        """Whether the tree is one to train on."""
        kept = bool(projection.tree) and projection.coverage >= min_coverage
        self.pairs += 1
        self.kept += kept
        self.coverage += projection.coverage
        if projection.tree:
            self.applied.update(name for name, _ in projection.pseudo.applications)
            self.confirmed.update(rules := projection.rules)
            for name in (rules or [""]) if kept and len(projection.tree) <= _LONGEST else ():
                self.examples[name] = min(self.examples.get(name, projection), projection, key=_misfit)
        return kept

    def content(self) -> dict[str, Any]:
        from treeshift.projection.rules.format import DIVERGENCES
        from treeshift.projection.rules.packs import universal_rules

        rules = universal_rules() | (self.pack.own_rules if self.pack else {})
        # One example for each type of divergence, before a second of any.
        ranked = sorted(self.examples, key=lambda name: (not name, _misfit(self.examples[name])))
        firsts = {rules[name].divergence: name for name in reversed(ranked) if name}
        ranked.sort(key=lambda name: name not in firsts.values())
        examples = {id(self.examples[name]): self.examples[name] for name in ranked}
        return {
            "pairs": self.pairs,
            "kept": self.kept,
            "coverage": self.coverage / max(self.pairs, 1),
            "divergences": {
                kind: sum(count for name, count in self.confirmed.items() if rules[name].divergence == kind)
                for kind in DIVERGENCES
            },
            "rules": [
                [name, rules[name].divergence, rules[name].type, count, self.confirmed[name]]
                for name, count in self.applied.most_common()
            ],
            "examples": [_example(projection) for projection in list(examples.values())[:_EXAMPLES]],
        }


def _misfit(projection: Projection) -> int:
    return abs(max(len(projection.pseudo.tree), len(projection.tree)) - _READABLE)


def _example(projection: Projection) -> dict[str, Any]:
    trees = {"english": projection.english, "pseudo": projection.pseudo.tree, "target": projection.tree}
    origins = [(origin, word) for word, own in enumerate(projection.pseudo.origins) for origin in own]
    drawn = {name: asdict(Tree.of(tree)) for name, tree in trees.items()}
    return drawn | {"origins": origins, "links": projection.links, "rules": list(projection.rules)}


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
