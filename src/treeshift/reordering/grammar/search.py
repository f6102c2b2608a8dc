"""Find the target's grammar from its tags alone."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from treeshift.reordering.grammar.classes import by_name, class_counts, class_names, movable, overlay, own_probabilities
from treeshift.reordering.grammar.trigrams import TrigramLikelihood
from treeshift.runtime.bounds import Count, Natural, Positive, Probability
from treeshift.treebank.arrays import Floats, TreeArrays

# UD hangs function words on content words, so they stand on the side opposite to objects.
_COMPLEMENTS = ("obj", "obl", "iobj", "nmod", "acl", "xcomp", "ccomp")
_FUNCTION_WORDS = ("case", "aux", "cop", "mark")
_VERB_OBJECT = {
    **dict.fromkeys((*_COMPLEMENTS, "compound_name"), 1.0),
    **dict.fromkeys(_FUNCTION_WORDS, 0.0),
    **dict.fromkeys(("amod", "obj_pronoun", "iobj_pronoun", "obl_pronoun"), 0.5),
    "advcl": 0.7,
    "nsubj": 0.1,
}
_NOUN_LAST = dict.fromkeys(("nmod", "acl", "amod", "nummod", "compound_name"), 0.0)
_OBJECT_VERB = {
    **dict.fromkeys((*_COMPLEMENTS, "advcl", "compound", "nsubj", "advmod_of_verb"), 0.0),
    **dict.fromkeys(_FUNCTION_WORDS, 1.0),
    **_NOUN_LAST,
}
_STARTS = ({"compound_name": 1.0}, _VERB_OBJECT, _VERB_OBJECT | _NOUN_LAST | {"advmod": 0.0, "obl": 0.5}, _OBJECT_VERB)


@dataclass(frozen=True, kw_only=True)
class SearchConfig:
    trees: Count = 4000
    """How many source trees are laid out to score a grammar."""
    values: tuple[Probability, ...] = (0.0, 0.15, 0.5, 0.85, 1.0)
    """The probabilities of following the head that are tried for each class."""
    rounds: Natural = 3
    min_share: Probability = 0.0005
    """A class with a smaller share of the words keeps its starting value."""
    prior_count: Positive = 5.0
    lower_order_weight: Probability = 0.2
    """This and `prior_count` smooth the trigram model."""
    starts: tuple[Mapping[str, Probability], ...] | None = None
    """What differs from the source's grammar at each start. By default, four of the world's common orders."""


class SearchResult(NamedTuple):
    probabilities: Floats
    fitness: Floats
    """The best fitness so far, after each class that was tried."""


def search(
    trees: TreeArrays, text: TreeArrays, stated: Floats, penalty: float, config: SearchConfig, rng: np.random.Generator
) -> SearchResult:
    """Return the fittest grammar that coordinate ascent reaches from any start. `stated` classes stay fixed.

    Fitness is the text's likelihood under `trees` in the grammar's order, less `penalty` × the distance from the start.
    """
    sample = trees.select(rng.permutation(len(trees))[: config.trees])
    likelihood = TrigramLikelihood(sample, text, config.prior_count, config.lower_order_weight, rng)
    shares = class_counts(trees) / len(trees.tags)
    is_searched = (shares >= config.min_share) & movable(trees.vocabulary) & np.isnan(stated)
    commonest_first = [index for index in np.argsort(-shares, kind="stable") if is_searched[index]]
    # NOUN NOUN reads the same both ways, so only the few names in this class show its side. They decide for all of it.
    all_or_none = np.array(class_names(trees.vocabulary)) == "compound"
    costs = np.where(all_or_none, 0, penalty * shares)
    curve = []

    def ascend(start: Floats) -> tuple[float, Floats]:
        """Try each value for one class at a time, keeping any gain. Return the fitness and the grammar reached."""
        best_fitness, best = likelihood(start), start
        curve.append(best_fitness)
        for _ in range(config.rounds):
            before = best_fitness
            for index in commonest_first:
                values = {start[index], *((0, 1) if all_or_none[index] else config.values)}
                for value in sorted(values - {best[index]}):
                    trial = best.copy()
                    trial[index] = value
                    fitness = likelihood(trial) - costs @ np.abs(trial - start)
                    if fitness > best_fitness:
                        best_fitness, best = fitness, trial
                curve.append(best_fitness)
            if best_fitness == before:
                break
        return best_fitness, best

    results = []
    for changes in config.starts or _STARTS:
        start = overlay(own_probabilities(trees), by_name(trees.vocabulary, changes))
        results.append(ascend(overlay(np.where(all_or_none, start.round(), start), stated)))
    _, fittest = max(results, key=lambda result: result[0])
    return SearchResult(fittest, np.maximum.accumulate(curve))
