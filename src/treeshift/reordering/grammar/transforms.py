"""Rewrite a treebank as another language would have it: random ones, a grammar's, or that of some parses."""

from dataclasses import dataclass, replace

import numpy as np

from treeshift.reordering.grammar import siblings
from treeshift.reordering.grammar.classes import UNMOVED, has_relation, has_tag, overlay, word_classes
from treeshift.reordering.grammar.function_words import drop_function_words, random_rates
from treeshift.reordering.grammar.sides import side_draws
from treeshift.reordering.linearisation import lay_out
from treeshift.treebank.arrays import Floats, Ints, TreeArrays

_SENTENCES_A_LANGUAGE = 20
_BACK_OFF = 5.0
_SHARPENING = 1.5  # parsing errors blur a grammar, so the odds read from parses are raised to this power


class OrderTransform:
    def __call__(self, trees: TreeArrays, rng: np.random.Generator) -> TreeArrays:
        """Trees to train on: drop_function_words, reordered, and relabelled where UD ties a label to a side."""
        trees = drop_function_words(trees, self.keep_rates(trees, rng), rng)
        return _without_head_initial_compounds(trees.reordered(self.order(trees, rng)))

    def keep_rates(self, trees: TreeArrays, rng: np.random.Generator) -> Floats:
        raise NotImplementedError

    def order(self, trees: TreeArrays, rng: np.random.Generator) -> Ints:
        raise NotImplementedError


@dataclass(frozen=True)
class RandomOrder(OrderTransform):
    """Every few sentences become a language of their own, random but consistent."""

    thin: bool

    def keep_rates(self, trees: TreeArrays, rng: np.random.Generator) -> Floats:
        return random_rates(trees, rng) if self.thin else np.ones(1)

    def order(self, trees: TreeArrays, rng: np.random.Generator) -> Ints:
        language = np.repeat(rng.permutation(len(trees)) // _SENTENCES_A_LANGUAGE, trees.lengths)
        count = language.max() + 1
        probabilities = rng.beta(0.3, 0.3, (count, len(trees.vocabulary.relations)))[language, trees.relations]
        kept = rng.random(len(language)) < rng.choice([0, 0, 0.5, 0.8], count)[language]
        kept |= has_relation(trees, *UNMOVED)
        follows = np.where(kept, trees.follows_head, rng.random(len(language)) < probabilities)
        counts, strictness = siblings.mirrored_counts(trees), rng.random(count)[language]
        return lay_out(trees, follows, siblings.distances(trees, follows, counts, kept, rng, strictness))


@dataclass(frozen=True)
class Grammar(OrderTransform):
    """Moves only as many dependents as its probabilities require, and leaves all other order alone."""

    probabilities: Floats
    rates: Floats

    def keep_rates(self, trees: TreeArrays, rng: np.random.Generator) -> Floats:
        return self.rates

    def order(self, trees: TreeArrays, rng: np.random.Generator) -> Ints:
        classes = word_classes(trees)
        follows = side_draws(trees, classes, rng) < self.probabilities[classes]
        counts, unmoved = siblings.mirrored_counts(trees), follows == trees.follows_head
        return lay_out(trees, follows, siblings.distances(trees, follows, counts, unmoved, rng))


@dataclass(frozen=True)
class EstimatedGrammar(OrderTransform):
    """A finer grammar, by class and both words' tags, with the parses' sibling order. `stated` values still hold."""

    parses: TreeArrays
    stated: Floats
    rates: Floats

    def keep_rates(self, trees: TreeArrays, rng: np.random.Generator) -> Floats:
        return self.rates

    def order(self, trees: TreeArrays, rng: np.random.Generator) -> Ints:
        contexts = _contexts(trees)
        probabilities = np.full(len(trees.tags), 0.5)
        for ours, theirs in zip(contexts, _contexts(self.parses), strict=True):
            seen, following = (np.bincount(theirs, w, ours.max() + 1)[ours] for w in (None, self.parses.follows_head))
            probabilities = (following + _BACK_OFF * probabilities) / (seen + _BACK_OFF)
        probabilities = probabilities**_SHARPENING / (probabilities**_SHARPENING + (1 - probabilities) ** _SHARPENING)
        follows = side_draws(trees, contexts[-1], rng) < overlay(probabilities, self.stated[word_classes(trees)])

        own = siblings.mirrored_counts(trees)
        counts = siblings.farther_counts(self.parses) + _BACK_OFF * (own + 0.5) / (own + own.swapaxes(1, 2) + 1)
        unmoved = follows == trees.follows_head
        return lay_out(trees, follows, siblings.distances(trees, follows, counts, unmoved, rng, _SHARPENING))


def _contexts(trees: TreeArrays) -> list[Ints]:
    """From coarse to fine, each backing off to the one before."""
    tags, classes = len(trees.vocabulary.tags), word_classes(trees)
    with_tag = classes * tags + trees.tags
    return [trees.relations.clip(0), classes, with_tag, with_tag * tags + trees.tags[trees.parents]]


def _without_head_initial_compounds(trees: TreeArrays) -> TreeArrays:
    """In UD, a noun that follows the noun it modifies is `nmod`, and a name that follows a name is `flat`."""
    moved = has_relation(trees, "compound") & trees.follows_head
    relations = trees.relations.copy()
    for relation, tags in (("nmod", ("NOUN", "PROPN")), ("flat", ("PROPN",))):
        if relation in trees.vocabulary.relations:
            tagged = has_tag(trees, *tags)
            relations[moved & tagged & tagged[trees.parents]] = trees.vocabulary.relations.index(relation)
    return replace(trees, relations=relations)
