"""Estimate a parser's accuracy on corrected trees that it did not train on."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from treeshift.parsing.dataset import Dataset
from treeshift.parsing.word_reader import listed_tags
from treeshift.recipes.pooling.adaptation import Adaptation
from treeshift.recipes.pooling.annotation import word_list_of
from treeshift.runtime.bounds import Count
from treeshift.treebank.arrays import UNKNOWN, Bools, Ints
from treeshift.treebank.relations import relation_of


@dataclass(frozen=True, kw_only=True)
class EstimateConfig:
    min_trees: Count = 20
    folds: Count = 3
    """The corrected trees are cut into this many stretches, and each is scored by a parser that learnt the others.

    Neighbouring sentences share words, so dealing them out in turn would flatter the parser.
    """
    enough_words: Count = 800
    """No further fold is scored once this many words have been."""


class Estimate(NamedTuple):
    """Its scores are in percent."""

    uas: float
    las: float
    trees: int
    words: int


class _Scored(NamedTuple):
    """One entry for each held-out word that has a head and a relation."""

    attached: Bools
    labelled: Bools


def estimate_accuracy(adaptation: Adaptation, config: EstimateConfig) -> Estimate | None:
    """Cross-validate. With too few trees there is no estimate."""
    numbers = np.arange(len(adaptation.corrected))
    if len(numbers) < max(config.min_trees, config.folds) or config.folds < 2:
        return None
    folds: list[_Scored] = []
    trees = 0
    while len(folds) < config.folds and sum(len(fold.attached) for fold in folds) < config.enough_words:
        is_held_out = numbers * config.folds // len(numbers) == len(folds)
        folds.append(_score_fold(f"fold_{len(folds) + 1}", adaptation, numbers[~is_held_out], numbers[is_held_out]))
        trees += int(is_held_out.sum())
    attached, labelled = map(np.concatenate, zip(*folds, strict=True))
    if not len(attached):
        return None
    return Estimate(100 * float(attached.mean()), 100 * float(labelled.mean()), trees, len(attached))


def _score_fold(name: str, adaptation: Adaptation, learnt: Ints, held_out: Ints) -> _Scored:
    corrected, vocabulary = adaptation.corrected_trees, adaptation.parser.vocabulary
    assert corrected
    sentences = [adaptation.corrected[number] for number in learnt]
    fold = replace(adaptation, corrected=sentences, corrected_trees=corrected.select(learnt))
    parser = fold.parser.with_network(fold.learn_corrected(name).network)

    # The held-out trees are parsed as new text is: with a list that lacks their tags.
    gold, table = corrected.select(held_out)
    forms = [form for number in held_out for form in adaptation.corrected[number].forms]
    listed = listed_tags(forms, word_list_of(adaptation.listed, (), sentences), vocabulary.tags)
    shown = table.shown & adaptation.is_tagged
    text = replace(gold, tags=np.where(shown, gold.tags, UNKNOWN))
    parsed = parser.decode(Dataset(text, clues=replace(table, listed=listed, shown=shown)), confidence=False)

    universal = np.array(list(map(relation_of, vocabulary.relations)))
    attached = parsed.heads == gold.heads
    labelled = attached & (universal[parsed.relations] == universal[gold.relations])
    given = (gold.heads != UNKNOWN) & (gold.relations != UNKNOWN)
    return _Scored(attached[given], labelled[given])
