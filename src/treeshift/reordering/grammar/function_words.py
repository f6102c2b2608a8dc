"""Drop function words, for a target that has no articles, marks case by endings, or leaves out its pronouns."""

import numpy as np

from treeshift.reordering.grammar.classes import has_tag
from treeshift.treebank.arrays import Floats, Forest

_FUNCTION_TAGS = ("DET", "ADP", "AUX", "PART", "PRON")
_CONTENT_TAGS = ("NOUN", "PROPN", "VERB", "ADJ")
_THINNED_SHARE = 0.3


def matching_rates(forest: Forest, text: Forest) -> Floats:
    """For each tag, the share of the forest's words to keep so that function words are no commoner than in `text`."""
    tags = forest.vocabulary.tags
    ours, theirs = (
        (np.bincount(words.tags, minlength=len(tags)) + 1) / (has_tag(words, *_CONTENT_TAGS).sum() + 1)
        for words in (forest, text)
    )
    return np.where(np.isin(tags, _FUNCTION_TAGS), (theirs / ours).clip(max=1), 1)


def random_rates(forest: Forest, rng: np.random.Generator) -> Floats:
    """`[sentence, tag]`: each sentence has few words of some function tags."""
    shape = len(forest), len(forest.vocabulary.tags)
    scarce = np.isin(forest.vocabulary.tags, _FUNCTION_TAGS) & (rng.random(shape) < _THINNED_SHARE)
    return np.where(scarce, rng.random(shape) ** 2, 1)


def thinned(forest: Forest, rates: Floats, rng: np.random.Generator) -> Forest:
    """Keep each word at its tag's rate, and every word that has dependents."""
    by_sentence = np.broadcast_to(rates, (len(forest), len(forest.vocabulary.tags)))
    kept = rng.random(len(forest.tags)) < by_sentence[np.repeat(np.arange(len(forest)), forest.lengths), forest.tags]
    kept[forest.parents] = True
    return forest.reordered(np.flatnonzero(kept))
