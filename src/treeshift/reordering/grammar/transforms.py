"""Rewrite a treebank as another language would have it: random ones, a grammar's, or that of some parses."""

from dataclasses import dataclass, replace

import numpy as np

from treeshift.reordering.grammar import siblings
from treeshift.reordering.grammar.classes import UNMOVED, has_relation, has_tag, overlay, word_classes
from treeshift.reordering.grammar.function_words import random_rates, thinned
from treeshift.reordering.grammar.sides import side_draws
from treeshift.reordering.linearisation import lay_out
from treeshift.treebank.arrays import Floats, Forest, Ints

_SENTENCES_A_LANGUAGE = 20
_BACK_OFF = 5.0
_SHARPENING = 1.5  # parsing errors blur a grammar, so the odds read from parses are raised to this power


class Language:
    def __call__(self, forest: Forest, rng: np.random.Generator) -> Forest:
        """Trees to train on: thinned, reordered, and relabelled where UD ties a label to a side."""
        forest = thinned(forest, self.keep_rates(forest, rng), rng)
        return _without_head_initial_compounds(forest.reordered(self.order(forest, rng)))

    def keep_rates(self, forest: Forest, rng: np.random.Generator) -> Floats:
        raise NotImplementedError

    def order(self, forest: Forest, rng: np.random.Generator) -> Ints:
        raise NotImplementedError


@dataclass(frozen=True)
class RandomLanguages(Language):
    """Every few sentences become a language of their own, random but consistent."""

    thin: bool

    def keep_rates(self, forest: Forest, rng: np.random.Generator) -> Floats:
        return random_rates(forest, rng) if self.thin else np.ones(1)

    def order(self, forest: Forest, rng: np.random.Generator) -> Ints:
        language = np.repeat(rng.permutation(len(forest)) // _SENTENCES_A_LANGUAGE, forest.lengths)
        count = language.max() + 1
        chances = rng.beta(0.3, 0.3, (count, len(forest.vocabulary.relations)))[language, forest.relations]
        kept = rng.random(len(language)) < rng.choice([0, 0, 0.5, 0.8], count)[language]
        kept |= has_relation(forest, *UNMOVED)
        follows = np.where(kept, forest.follows_head, rng.random(len(language)) < chances)
        counts, strictness = siblings.mirrored_counts(forest), rng.random(count)[language]
        return lay_out(forest, follows, siblings.distances(forest, follows, counts, kept, rng, strictness))


@dataclass(frozen=True)
class Grammar(Language):
    """Moves only as many dependents as its chances require, and leaves all other order alone."""

    chances: Floats
    rates: Floats

    def keep_rates(self, forest: Forest, rng: np.random.Generator) -> Floats:
        return self.rates

    def order(self, forest: Forest, rng: np.random.Generator) -> Ints:
        classes = word_classes(forest)
        follows = side_draws(forest, classes, rng) < self.chances[classes]
        counts, unmoved = siblings.mirrored_counts(forest), follows == forest.follows_head
        return lay_out(forest, follows, siblings.distances(forest, follows, counts, unmoved, rng))


@dataclass(frozen=True)
class LikeParses(Language):
    """A finer grammar, by class and both words' tags, with the parses' sibling order. `stated` chances still hold."""

    parses: Forest
    stated: Floats
    rates: Floats

    def keep_rates(self, forest: Forest, rng: np.random.Generator) -> Floats:
        return self.rates

    def order(self, forest: Forest, rng: np.random.Generator) -> Ints:
        contexts = _contexts(forest)
        chances = np.full(len(forest.tags), 0.5)
        for ours, theirs in zip(contexts, _contexts(self.parses), strict=True):
            seen, following = (np.bincount(theirs, w, ours.max() + 1)[ours] for w in (None, self.parses.follows_head))
            chances = (following + _BACK_OFF * chances) / (seen + _BACK_OFF)
        chances = chances**_SHARPENING / (chances**_SHARPENING + (1 - chances) ** _SHARPENING)
        follows = side_draws(forest, contexts[-1], rng) < overlay(chances, self.stated[word_classes(forest)])

        own = siblings.mirrored_counts(forest)
        counts = siblings.farther_counts(self.parses) + _BACK_OFF * (own + 0.5) / (own + own.swapaxes(1, 2) + 1)
        unmoved = follows == forest.follows_head
        return lay_out(forest, follows, siblings.distances(forest, follows, counts, unmoved, rng, _SHARPENING))


def _contexts(forest: Forest) -> list[Ints]:
    """From coarse to fine, each backing off to the one before."""
    tags, classes = len(forest.vocabulary.tags), word_classes(forest)
    with_tag = classes * tags + forest.tags
    return [forest.relations.clip(0), classes, with_tag, with_tag * tags + forest.tags[forest.parents]]


def _without_head_initial_compounds(forest: Forest) -> Forest:
    """In UD, a noun that follows the noun it modifies is `nmod`, and a name that follows a name is `flat`."""
    moved = has_relation(forest, "compound") & forest.follows_head
    relations = forest.relations.copy()
    for relation, tags in (("nmod", ("NOUN", "PROPN")), ("flat", ("PROPN",))):
        if relation in forest.vocabulary.relations:
            tagged = has_tag(forest, *tags)
            relations[moved & tagged & tagged[forest.parents]] = forest.vocabulary.relations.index(relation)
    return replace(forest, relations=relations)
