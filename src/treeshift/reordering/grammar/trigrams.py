"""A grammar's fitness: how well source trees, laid out by it, predict the target's tag trigrams."""

import numpy as np

from treeshift.reordering.grammar import siblings
from treeshift.reordering.grammar.classes import has_tag, word_classes
from treeshift.reordering.grammar.sides import side_thresholds
from treeshift.reordering.linearisation import Layout
from treeshift.runtime.compiling import compiled
from treeshift.treebank.arrays import Bools, Floats, Ints, TreeArrays


class TrigramLikelihood:
    """The text's mean log-likelihood. Random numbers are drawn once, so that grammars can be compared."""

    def __init__(
        self,
        trees: TreeArrays,
        text: TreeArrays,
        prior_count: float,
        lower_order_weight: float,
        rng: np.random.Generator,
    ) -> None:
        self.prior_count, self.lower_order_weight = prior_count, lower_order_weight
        self.trees = trees
        self.classes = word_classes(trees)
        self.thresholds = side_thresholds(trees, self.classes, rng)
        # Ranked as if all siblings stood on one side, so that the ranking holds whichever sides they get.
        none = np.zeros(len(trees.tags), np.bool_)
        self.layout = Layout(trees, siblings.distances(trees, none, siblings.mirrored_counts(trees), none, rng))
        self.counted = ~has_tag(trees, "PUNCT")
        self.text, own = trigram_counts(text), trigram_counts(trees)
        # Tag frequencies are not a matter of order, so the source is re-weighted to the text's.
        self.tag_weights = (self.text.sum((0, 1)) + 1) / (own.sum((0, 1)) + 1) * own.sum() / self.text.sum()

    def __call__(self, probabilities: Floats) -> float:
        trees, order = self.trees, self.layout.order(self.thresholds < probabilities[self.classes])
        counts = _count(trees.offsets, order, trees.tags, self.counted, len(trees.vocabulary.tags)) * self.tag_weights
        unigrams = counts.sum((0, 1)) + 1
        model = unigrams / unigrams.sum()
        for ngrams in (counts.sum(0), counts):  # bigrams are smoothed toward unigrams, then trigrams toward those
            smoothed = (ngrams + self.prior_count * model) / (ngrams.sum(-1, keepdims=True) + self.prior_count)
            model = smoothed + self.lower_order_weight * (model - smoothed)
        return float((self.text * np.log(model)).sum() / self.text.sum())


def trigram_counts(trees: TreeArrays) -> Floats:
    """Return counts `[tag, tag, tag]` without punctuation. One more index, the last, is the sentence boundary."""
    order, counted = np.arange(len(trees.tags)), ~has_tag(trees, "PUNCT")
    return _count(trees.offsets, order, trees.tags, counted, len(trees.vocabulary.tags))


@compiled
def _count(offsets: Ints, order: Ints, tags: Ints, counted: Bools, boundary: int) -> Floats:
    counts = np.zeros((boundary + 1, boundary + 1, boundary + 1))
    for sentence in range(len(offsets) - 1):
        first = second = boundary
        for word in order[offsets[sentence] : offsets[sentence + 1]]:
            if counted[word]:
                counts[first, second, tags[word]] += 1
                first, second = second, tags[word]
        counts[first, second, boundary] += 1
    return counts
