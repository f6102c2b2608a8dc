"""Drop function words, for a target that has no articles, marks case by endings, or leaves out its pronouns."""

import numpy as np

from treeshift.reordering.grammar.classes import has_tag
from treeshift.treebank.arrays import Floats, TreeArrays

_FUNCTION_TAGS = ("DET", "ADP", "AUX", "PART", "PRON")
_CONTENT_TAGS = ("NOUN", "PROPN", "VERB", "ADJ")
_THINNED_SHARE = 0.3


def matching_rates(trees: TreeArrays, text: TreeArrays) -> Floats:
    """For each tag, the share of the trees' words to keep so that function words are no commoner than in `text`."""
    tags = trees.vocabulary.tags
    ours, theirs = (
        (np.bincount(words.tags, minlength=len(tags)) + 1) / (has_tag(words, *_CONTENT_TAGS).sum() + 1)
        for words in (trees, text)
    )
    return np.where(np.isin(tags, _FUNCTION_TAGS), (theirs / ours).clip(max=1), 1)


def random_rates(trees: TreeArrays, rng: np.random.Generator) -> Floats:
    """`[sentence, tag]`: each sentence has few words of some function tags."""
    shape = len(trees), len(trees.vocabulary.tags)
    scarce = np.isin(trees.vocabulary.tags, _FUNCTION_TAGS) & (rng.random(shape) < _THINNED_SHARE)
    return np.where(scarce, rng.random(shape) ** 2, 1)


def drop_function_words(trees: TreeArrays, rates: Floats, rng: np.random.Generator) -> TreeArrays:
    """Keep each word at its tag's rate, and every word that has dependents."""
    by_sentence = np.broadcast_to(rates, (len(trees), len(trees.vocabulary.tags)))
    kept = rng.random(len(trees.tags)) < by_sentence[np.repeat(np.arange(len(trees)), trees.lengths), trees.tags]
    kept[trees.parents] = True
    return trees.reordered(np.flatnonzero(kept))
