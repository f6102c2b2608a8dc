"""Find the target's grammar from its tags alone."""

from typing import NamedTuple

import numpy as np

from treeshift.reordering.grammar.classes import by_name, class_counts, class_names, movable, overlay, own_probabilities
from treeshift.reordering.grammar.trigrams import TrigramLikelihood
from treeshift.treebank.arrays import Floats, TreeArrays

_TREES = 4000
_VALUES = (0.0, 0.15, 0.5, 0.85, 1.0)
_ROUNDS = 3
_RARE = 1 / 2000  # a class with a smaller share of the words keeps its starting value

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
# What differs from the source's grammar at each start.
_STARTS = ({"compound_name": 1.0}, _VERB_OBJECT, _VERB_OBJECT | _NOUN_LAST | {"advmod": 0.0, "obl": 0.5}, _OBJECT_VERB)


class Found(NamedTuple):
    probabilities: Floats
    fitness: list[float]
    """The best fitness so far, after each class that was tried."""


def search(trees: TreeArrays, text: TreeArrays, stated: Floats, penalty: float, rng: np.random.Generator) -> Found:
    """Coordinate ascent from each start. `penalty` weighs the distance from it, and `stated` classes stay fixed."""
    likelihood = TrigramLikelihood(trees.select(rng.permutation(len(trees))[:_TREES]), text, rng)
    shares = class_counts(trees) / len(trees.tags)
    searched = (shares >= _RARE) & movable(trees.vocabulary) & np.isnan(stated)
    # NOUN NOUN reads the same both ways, so only the few names in this class show its side. They decide for all of it.
    all_or_none = np.array(class_names(trees.vocabulary)) == "compound"
    costs = np.where(all_or_none, 0, penalty * shares)

    results, curve = [], []
    for typology in _STARTS:
        start = overlay(own_probabilities(trees), by_name(trees.vocabulary, typology))
        start = overlay(np.where(all_or_none, start.round(), start), stated)
        best, probabilities = likelihood(start), start
        curve.append(best)
        for _ in range(_ROUNDS):
            before = best
            for index in (index for index in np.argsort(-shares, kind="stable") if searched[index]):
                for value in sorted(
                    {start[index], *((0, 1) if all_or_none[index] else _VALUES)} - {probabilities[index]}
                ):
                    trial = np.where(np.arange(len(start)) == index, value, probabilities)
                    if (fitness := likelihood(trial) - costs @ np.abs(trial - start)) > best:
                        best, probabilities = fitness, trial
                curve.append(best)
            if best == before:
                break
        results.append((best, probabilities))
    return Found(max(results, key=lambda result: result[0])[1], np.maximum.accumulate(curve).tolist())
