"""Choose the projected trees that are good enough to train on, and summarise the projection."""

import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from treeshift.projection.config import ProjectionConfig
from treeshift.projection.inputs import ParallelText
from treeshift.projection.pipeline import Projection, project
from treeshift.projection.rules.format import DIVERGENCES
from treeshift.projection.rules.packs import Pack, read_pack, universal_rules
from treeshift.runtime.cache import Cache
from treeshift.runtime.files import write_json
from treeshift.treebank.reading import read
from treeshift.treebank.sentence import Sentence
from treeshift.treebank.writing import write

_TREES, _SUMMARY = "projected.conllu", "summary.json"

_EXAMPLES = 4
_READABLE_LENGTH, _LONGEST_EXAMPLE = 8, 60  # words
_NO_RULE = ""


class ProjectedTreebank(NamedTuple):
    trees: list[Sentence]
    summary: dict[str, Any]  # what `Summary.content` returns


def project_treebank(
    text: ParallelText, pack: Path | None, config: ProjectionConfig, min_coverage: float, cache: Cache
) -> ProjectedTreebank:
    """Give the translations trees, and keep those whose coverage is `min_coverage` or more. There may be none.

    With no pack, one is drafted from the text.
    """
    folder = cache.folder("projection", _write_treebank, text, pack, config, min_coverage)
    return ProjectedTreebank(read(folder / _TREES), json.loads((folder / _SUMMARY).read_bytes()))


def _write_treebank(
    text: ParallelText, pack: Path | None, config: ProjectionConfig, min_coverage: float, folder: Path
) -> None:
    language_pack = read_pack(pack) if pack else None
    summary = Summary(language_pack)

    def kept_trees() -> Iterator[Sentence]:
        for projection in project(text.pairs(config), text.make_aligner(), language_pack, config):
            kept = is_kept(projection, min_coverage)
            summary.add(projection, kept)
            if kept:
                yield projection.tree

    write(kept_trees(), folder / _TREES)
    write_json(folder / _SUMMARY, summary.content())


def is_kept(projection: Projection, min_coverage: float) -> bool:
    """Whether the pair gave a tree, and enough of its arcs came from English."""
    return bool(projection.tree) and projection.coverage >= min_coverage


class Summary:
    """Counts pairs and rules as projections stream by, and keeps the most readable example of each rule."""

    def __init__(self, pack: Pack | None) -> None:
        self.rules = universal_rules() | (pack.own_rules if pack else {})
        self.pairs = self.kept = 0
        self.total_coverage = 0.0
        self.applied: Counter[str] = Counter()
        self.confirmed: Counter[str] = Counter()
        self.examples: dict[str, Projection] = {}

    def add(self, projection: Projection, kept: bool) -> None:
        self.pairs += 1
        self.kept += kept
        self.total_coverage += projection.coverage
        if not projection.tree:
            return
        confirmed = projection.confirmed_rules
        self.applied.update(name for name, _ in projection.pseudo.applications)
        self.confirmed.update(confirmed)
        if kept and len(projection.tree) <= _LONGEST_EXAMPLE:
            for name in confirmed or [_NO_RULE]:
                self.examples[name] = min(self.examples.get(name, projection), projection, key=_length_misfit)

    def content(self) -> dict[str, Any]:
        """Return the summary as JSON data, which a run stores and its report draws."""
        divergences = dict.fromkeys(DIVERGENCES, 0)
        for name, count in self.confirmed.items():
            divergences[self.rules[name].divergence] += count
        return {
            "pairs": self.pairs,
            "kept": self.kept,
            "coverage": self.total_coverage / max(self.pairs, 1),
            "divergences": divergences,
            "rules": [
                [name, self.rules[name].divergence, self.rules[name].type, count, self.confirmed[name]]
                for name, count in self.applied.most_common()
            ],
            "examples": [_example(projection) for projection in self._best_examples()[:_EXAMPLES]],
        }

    def _best_examples(self) -> list[Projection]:
        """Rank the examples: the most readable first, but one of each divergence before a second of any."""
        ranked = sorted(self.examples, key=lambda name: (name == _NO_RULE, _length_misfit(self.examples[name])))
        best_of_divergence: dict[str, str] = {}
        for name in ranked:
            if name != _NO_RULE:
                best_of_divergence.setdefault(self.rules[name].divergence, name)
        ranked.sort(key=lambda name: name not in best_of_divergence.values())
        distinct = {id(self.examples[name]): self.examples[name] for name in ranked}  # a pair may show several rules
        return list(distinct.values())


def _length_misfit(projection: Projection) -> int:
    return abs(max(len(projection.pseudo.tree), len(projection.tree)) - _READABLE_LENGTH)


def _example(projection: Projection) -> dict[str, Any]:
    return {
        "english": _columns(projection.english),
        "pseudo": _columns(projection.pseudo.tree),
        "target": _columns(projection.tree),
        "origins": [(origin, word) for word, origins in enumerate(projection.pseudo.origins) for origin in origins],
        "links": projection.links,
        "rules": list(projection.confirmed_rules),
    }


def _columns(tree: Sentence) -> dict[str, Any]:
    return {"forms": tree.forms, "upos": tree.upos, "heads": tree.heads, "relations": tree.relations}
