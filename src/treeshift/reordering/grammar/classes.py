"""The classes of dependent that a grammar places: a relation, split where languages often treat its words apart.

A grammar is an array that gives each class its probability of following its head.
"""

from collections.abc import Mapping

import numpy as np

from treeshift.treebank.arrays import Bools, Floats, Ints, TreeArrays, Vocabulary

# A class is named for its relation and one of these.
KINDS = ("", "_pronoun", "_particle", "_name", "_of_verb")

# UD chains these rightward in every language, and punctuation keeps the side that it has.
UNMOVED = ("root", "conj", "flat", "fixed", "goeswith", "list", "appos", "punct")


def class_names(vocabulary: Vocabulary) -> list[str]:
    return [relation + kind for relation in vocabulary.relations for kind in KINDS]


def word_classes(trees: TreeArrays) -> Ints:
    """Return each word's index in `class_names`."""
    compound, name = has_relation(trees, "compound"), has_tag(trees, "PROPN")
    splits = [  # one condition for each of the KINDS after the first
        has_tag(trees, "PRON"),
        has_tag(trees, "PART") | (compound & has_tag(trees, "ADP", "ADV")),
        compound & name & name[trees.parents],
        has_relation(trees, "advmod") & has_tag(trees, "VERB")[trees.parents],
    ]
    classes: Ints = trees.relations.clip(0) * len(KINDS) + np.select(splits, range(1, len(KINDS)))
    return classes


def class_counts(trees: TreeArrays) -> Ints:
    return np.bincount(word_classes(trees), minlength=len(trees.vocabulary.relations) * len(KINDS))


def own_probabilities(trees: TreeArrays) -> Floats:
    """Return the trees' own grammar."""
    counts = class_counts(trees)
    probabilities: Floats = np.bincount(word_classes(trees), trees.follows_head, len(counts)) / counts.clip(1)
    return probabilities


def by_name(vocabulary: Vocabulary, named: Mapping[str, float]) -> Floats:
    """Return a grammar with NaN for the classes that are not named.

    What is said of a relation holds for its finer classes, unless they are named too.
    """
    relations = vocabulary.relations
    return np.array([named.get(r + kind, named.get(r, np.nan)) for r in relations for kind in KINDS])


def movable(vocabulary: Vocabulary) -> Bools:
    return np.repeat(~np.isin(vocabulary.relations, UNMOVED), len(KINDS))


def overlay(probabilities: Floats, partial: Floats) -> Floats:
    """Return `partial`, with `probabilities` wherever it is NaN."""
    return np.where(np.isnan(partial), probabilities, partial)


def has_tag(trees: TreeArrays, *tags: str) -> Bools:
    return np.isin(trees.vocabulary.tags, tags)[trees.tags]


def has_relation(trees: TreeArrays, *relations: str) -> Bools:
    return np.isin(trees.vocabulary.relations, relations)[np.maximum(trees.relations, 0)]
