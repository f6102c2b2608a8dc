"""Rewrite source trees in another word order: a random one, a grammar's, or that of some parses."""

from dataclasses import dataclass, replace

import numpy as np

from treeshift.reordering.grammar import siblings
from treeshift.reordering.grammar.classes import UNMOVED, has_relation, has_tag, overlay, word_classes
from treeshift.reordering.grammar.function_words import KEEP_ALL, drop_function_words, random_shares
from treeshift.reordering.grammar.sides import side_thresholds
from treeshift.reordering.linearisation import lay_out
from treeshift.runtime.bounds import Count, Positive, Probability
from treeshift.treebank.arrays import Floats, Ints, TreeArrays


class OrderTransform:
    """Rewrites source trees as another language would have them. A subclass chooses the words and their order."""

    def __call__(self, trees: TreeArrays, rng: np.random.Generator) -> TreeArrays:
        """Return trees to train on: with fewer function words, reordered, and relabelled where UD requires it."""
        trees = drop_function_words(trees, self.shares_to_keep(trees, rng), rng)
        return _relabel_head_initial_compounds(trees.reordered(self.order(trees, rng)))

    def shares_to_keep(self, trees: TreeArrays, rng: np.random.Generator) -> Floats:
        """Return the share of words to keep, by tag or by sentence and tag."""
        raise NotImplementedError

    def order(self, trees: TreeArrays, rng: np.random.Generator) -> Ints:
        """Return the indices of all words, in their new order."""
        raise NotImplementedError


@dataclass(frozen=True, kw_only=True)
class RandomOrderConfig:
    sentences: Count = 20
    """How many sentences share one random language."""
    concentration: Positive = 0.3
    """Of the beta distribution that gives each relation its probability. Under 1, most keep to one side."""
    unmoved_shares: tuple[Probability, ...] = (0.0, 0.0, 0.5, 0.8)
    """Each language draws one of these: the share of its words that keep their own side."""
    scarce_share: Probability = 0.3
    """The probability that a sentence loses words of a function tag, for each such tag."""


@dataclass(frozen=True)
class RandomOrder(OrderTransform):
    """Every few sentences become a language of their own, random but consistent."""

    config: RandomOrderConfig
    drops_function_words: bool = True

    def shares_to_keep(self, trees: TreeArrays, rng: np.random.Generator) -> Floats:
        return random_shares(trees, self.config.scarce_share, rng) if self.drops_function_words else KEEP_ALL

    def order(self, trees: TreeArrays, rng: np.random.Generator) -> Ints:
        config, words = self.config, len(trees.tags)
        language = np.repeat(rng.permutation(len(trees)) // config.sentences, trees.lengths)  # of each word
        languages = language.max() + 1
        grammars = rng.beta(config.concentration, config.concentration, (languages, len(trees.vocabulary.relations)))
        unmoved = rng.random(words) < rng.choice(config.unmoved_shares, languages)[language]
        unmoved |= has_relation(trees, *UNMOVED)
        follows = np.where(unmoved, trees.follows_head, rng.random(words) < grammars[language, trees.relations])
        counts, strictness = siblings.mirrored_counts(trees), rng.random(languages)[language]
        return lay_out(trees, follows, siblings.distances(trees, follows, counts, unmoved, rng, strictness))


@dataclass(frozen=True)
class Grammar(OrderTransform):
    """Moves only as many dependents as its probabilities require, and leaves all other order alone."""

    probabilities: Floats
    """For each class of dependent, the probability that it follows its head."""
    kept_shares: Floats
    """For each tag, the share of words to keep."""

    def shares_to_keep(self, trees: TreeArrays, rng: np.random.Generator) -> Floats:
        return self.kept_shares

    def order(self, trees: TreeArrays, rng: np.random.Generator) -> Ints:
        classes = word_classes(trees)
        follows = side_thresholds(trees, classes, rng) < self.probabilities[classes]
        counts, unmoved = siblings.mirrored_counts(trees), follows == trees.follows_head
        return lay_out(trees, follows, siblings.distances(trees, follows, counts, unmoved, rng))


@dataclass(frozen=True, kw_only=True)
class EstimationConfig:
    back_off: Positive = 5.0
    """The weight of a coarser estimate, as a number of words."""
    sharpening: Positive = 1.5
    """Parsing errors blur a grammar, so the odds that are read from parses are raised to this power."""


@dataclass(frozen=True)
class EstimatedGrammar(OrderTransform):
    """A finer grammar, read from parses: by class and both words' tags, and with the order of siblings."""

    parses: TreeArrays
    stated: Floats
    """The user's probability for each class, which outranks the parses, or NaN."""
    kept_shares: Floats
    """For each tag, the share of words to keep."""
    config: EstimationConfig

    def shares_to_keep(self, trees: TreeArrays, rng: np.random.Generator) -> Floats:
        return self.kept_shares

    def order(self, trees: TreeArrays, rng: np.random.Generator) -> Ints:
        contexts = _contexts(trees)
        probabilities = overlay(self._probabilities(contexts), self.stated[word_classes(trees)])
        follows = side_thresholds(trees, contexts[-1], rng) < probabilities
        own = siblings.mirrored_counts(trees)
        prior = self.config.back_off * (own + 0.5) / (own + own.swapaxes(1, 2) + 1)
        counts, unmoved = siblings.farther_counts(self.parses) + prior, follows == trees.follows_head
        return lay_out(trees, follows, siblings.distances(trees, follows, counts, unmoved, rng, self.config.sharpening))

    def _probabilities(self, contexts: list[Ints]) -> Floats:
        """Return each word's probability of following its head: that of parsed words in the same context."""
        back_off, power = self.config.back_off, self.config.sharpening
        estimate: Floats = np.full(len(contexts[0]), 0.5)
        for context, parsed in zip(contexts, _contexts(self.parses), strict=True):
            seen = np.bincount(parsed, minlength=context.max() + 1)[context]
            following = np.bincount(parsed, self.parses.follows_head, context.max() + 1)[context]
            estimate = (following + back_off * estimate) / (seen + back_off)
        sharpened: Floats = estimate**power / (estimate**power + (1 - estimate) ** power)
        return sharpened


def _contexts(trees: TreeArrays) -> list[Ints]:
    """Number each word's context, from coarse to fine: its relation, its class, with its tag, with its head's too."""
    tags, classes = len(trees.vocabulary.tags), word_classes(trees)
    with_tag = classes * tags + trees.tags
    return [trees.relations.clip(0), classes, with_tag, with_tag * tags + trees.tags[trees.parents]]


def _relabel_head_initial_compounds(trees: TreeArrays) -> TreeArrays:
    """In UD, a noun that follows the noun it modifies is `nmod`, and a name that follows a name is `flat`."""
    moved = has_relation(trees, "compound") & trees.follows_head
    relations = trees.relations.copy()
    for relation, tags in (("nmod", ("NOUN", "PROPN")), ("flat", ("PROPN",))):
        if relation in trees.vocabulary.relations:
            tagged = has_tag(trees, *tags)
            relations[moved & tagged & tagged[trees.parents]] = trees.vocabulary.relations.index(relation)
    return replace(trees, relations=relations)
