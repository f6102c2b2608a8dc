"""Find the target's word-order grammar, keeping to what the user has stated of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from treeshift.recipes import Findings
from treeshift.reordering.grammar import file
from treeshift.reordering.grammar.classes import by_name, overlay, own_probabilities
from treeshift.reordering.grammar.function_words import KEEP_ALL, drop_function_words, matching_shares
from treeshift.reordering.grammar.search import SearchConfig, SearchResult, search
from treeshift.reordering.grammar.transforms import Grammar
from treeshift.runtime.bounds import NonNegative
from treeshift.training.context import Context
from treeshift.treebank.arrays import Floats, TreeArrays, Vocabulary


@dataclass(frozen=True, kw_only=True)
class GrammarSearchConfig:
    search: bool = True
    """If false, the grammar is the source's own but for what is stated."""
    penalty: NonNegative = 0.4
    """On the distance from the search's starting grammar, since tags alone leave many sides open."""
    coordinate_ascent: SearchConfig = field(default_factory=SearchConfig)
    thin: bool = True
    """Drop function words that the target lacks from the trees that are trained on."""
    grammar: Path | None = None
    """A file in which the user states the side of some classes."""
    known: Mapping[str, float | str] = field(default_factory=dict)
    """Further statements, such as `{"obj": "before"}`."""


@dataclass(frozen=True)
class FoundGrammar(Findings):
    """The search's result, with the curve, the file and the report's section that show it."""

    grammar: Grammar
    stated: Floats
    """The user's probability for each class, or NaN."""

    def reorder(self, trees: TreeArrays, seed: int) -> TreeArrays:
        """Return the trees in the grammar's order, with every word and relation kept."""
        return trees.reordered(self.grammar.order(trees, np.random.default_rng(seed)))


def find_grammar(trees: TreeArrays, text: TreeArrays, config: GrammarSearchConfig, context: Context) -> FoundGrammar:
    """Search for the grammar under which the source `trees` best predict the tags of `text`."""
    stated = read_stated(config, trees.vocabulary)
    kept_shares = matching_shares(trees, text) if config.thin else KEEP_ALL
    probabilities = overlay(own_probabilities(trees), stated)
    curves = {}
    if config.search:
        probabilities, fitness = context.cache(
            "search", _search, trees, text, stated, kept_shares, config.penalty, config.coordinate_ascent, context.seed
        )
        curves["grammar"] = [{"step": step, "fitness": value} for step, value in enumerate(fitness.tolist())]
    rows = file.rows_of(trees, probabilities, stated)
    return FoundGrammar(
        Grammar(probabilities, kept_shares),
        stated,
        curves=curves,
        artifacts={"grammar.yaml": file.to_text(rows)},
        sections={"grammar": [row._asdict() for row in rows]},
    )


def read_stated(config: GrammarSearchConfig, vocabulary: Vocabulary) -> Floats:
    """Return the probability that the user gave each class, and NaN for the others."""
    for start in config.coordinate_ascent.starts or ():  # only to refuse a misspelt class, which would be ignored
        for name, probability in start.items():
            file.probability_of(name, probability, vocabulary, "method.coordinate_ascent.starts")
    stated = file.read(config.grammar, vocabulary) if config.grammar else {}
    stated |= {name: file.probability_of(name, side, vocabulary, "method.known") for name, side in config.known.items()}
    return by_name(vocabulary, stated)


def _search(
    trees: TreeArrays,
    text: TreeArrays,
    stated: Floats,
    kept_shares: Floats,
    penalty: float,
    config: SearchConfig,
    seed: int,
) -> SearchResult:
    rng = np.random.default_rng(seed)
    return search(drop_function_words(trees, kept_shares, rng), text, stated, penalty, config, rng)
