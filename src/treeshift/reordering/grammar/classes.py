"""The classes of dependent that a grammar places: a relation, split where languages often treat its words apart.

A grammar is an array that gives each class its chance of following its head.
"""

from collections.abc import Mapping

import numpy as np

from treeshift.treebank.arrays import Bools, Floats, Forest, Ints, Vocabulary

# A class is named for its relation and one of these.
KINDS = ("", "_pronoun", "_particle", "_name", "_of_verb")

# UD chains these rightward in every language, and punctuation keeps the side that it has.
UNMOVED = ("root", "conj", "flat", "fixed", "goeswith", "list", "appos", "punct")


def class_names(vocabulary: Vocabulary) -> list[str]:
    return [relation + kind for relation in vocabulary.relations for kind in KINDS]


def word_classes(forest: Forest) -> Ints:
    compound, name = has_relation(forest, "compound"), has_tag(forest, "PROPN")
    splits = [
        has_tag(forest, "PRON"),
        has_tag(forest, "PART") | (compound & has_tag(forest, "ADP", "ADV")),
        compound & name & name[forest.parents],
        has_relation(forest, "advmod") & has_tag(forest, "VERB")[forest.parents],
    ]
    classes: Ints = forest.relations.clip(0) * len(KINDS) + np.select(splits, range(1, len(KINDS)))
    return classes


def class_counts(forest: Forest) -> Ints:
    return np.bincount(word_classes(forest), minlength=len(forest.vocabulary.relations) * len(KINDS))


def own_chances(forest: Forest) -> Floats:
    counts = class_counts(forest)
    chances: Floats = np.bincount(word_classes(forest), forest.follows_head, len(counts)) / counts.clip(1)
    return chances


def by_name(vocabulary: Vocabulary, named: Mapping[str, float]) -> Floats:
    """NaN for classes not named. What is said of a relation holds for its finer classes, unless they are named too."""
    relations = vocabulary.relations
    return np.array([named.get(r + kind, named.get(r, np.nan)) for r in relations for kind in KINDS])


def movable(vocabulary: Vocabulary) -> Bools:
    return np.repeat(~np.isin(vocabulary.relations, UNMOVED), len(KINDS))


def overlay(chances: Floats, partial: Floats) -> Floats:
    return np.where(np.isnan(partial), chances, partial)


def has_tag(forest: Forest, *tags: str) -> Bools:
    return np.isin(forest.vocabulary.tags, tags)[forest.tags]


def has_relation(forest: Forest, *relations: str) -> Bools:
    return np.isin(forest.vocabulary.relations, relations)[np.maximum(forest.relations, 0)]
