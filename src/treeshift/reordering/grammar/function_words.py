"""Drop function words, for a target that has no articles, marks case by endings, or leaves out its pronouns."""

import numpy as np

from treeshift.reordering.grammar.classes import has_tag
from treeshift.treebank.arrays import Floats, TreeArrays

_FUNCTION_TAGS = ("DET", "ADP", "AUX", "PART", "PRON")
_CONTENT_TAGS = ("NOUN", "PROPN", "VERB", "ADJ")

KEEP_ALL: Floats = np.ones(1)  # the share to keep, broadcast over all tags


def matching_shares(trees: TreeArrays, text: TreeArrays) -> Floats:
    """Return, for each tag, the share of words to keep so that function words are no commoner than in `text`."""
    ratios = _per_content_word(text) / _per_content_word(trees)
    return np.where(np.isin(trees.vocabulary.tags, _FUNCTION_TAGS), ratios.clip(max=1), 1)


def _per_content_word(trees: TreeArrays) -> Floats:
    counts = np.bincount(trees.tags, minlength=len(trees.vocabulary.tags))
    frequencies: Floats = (counts + 1) / (has_tag(trees, *_CONTENT_TAGS).sum() + 1)
    return frequencies


def random_shares(trees: TreeArrays, scarce_share: float, rng: np.random.Generator) -> Floats:
    """Return the share of words to keep, `[sentence, tag]`: few for some function tags, and all for the other tags."""
    shape = len(trees), len(trees.vocabulary.tags)
    scarce = np.isin(trees.vocabulary.tags, _FUNCTION_TAGS) & (rng.random(shape) < scarce_share)
    return np.where(scarce, rng.random(shape) ** 2, 1)


def drop_function_words(trees: TreeArrays, kept_shares: Floats, rng: np.random.Generator) -> TreeArrays:
    """Keep a random share of each tag's words, and every word that has dependents."""
    by_sentence = np.broadcast_to(kept_shares, (len(trees), len(trees.vocabulary.tags)))
    kept = rng.random(len(trees.tags)) < by_sentence[np.repeat(np.arange(len(trees)), trees.lengths), trees.tags]
    kept[trees.parents] = True
    return trees.reordered(np.flatnonzero(kept))
