"""Random scores for decoding, and what a labelled tree earns under them."""

import numpy as np

from treeshift.treebank.arrays import Vocabulary
from treeshift.treebank.relations import UD_RELATIONS
from treeshift.treebank.sentence import UPOS

UD = Vocabulary(UPOS, ("root", *(relation for relation in UD_RELATIONS if relation != "root")))


def random_scores(rng, sentences, vocabulary=UD):
    """Arc, relation and tag scores, as `decode_sentences` takes them."""
    lengths = list(map(len, sentences))
    return (
        [2 * rng.normal(size=(n, n + 1)) for n in lengths],
        [2 * rng.normal(size=(n, n + 1, len(vocabulary.relations))) for n in lengths],
        [2 * rng.normal(size=(n, len(vocabulary.tags))) for n in lengths],
    )


def score_of(heads, labels, arcs, relations):
    """The arcs' scores, less what each relation falls short of its arc's best."""
    regrets = relations - relations[..., 1:].max(-1, keepdims=True)
    regrets[..., 0] = 0
    return (arcs[..., None] + regrets)[np.arange(len(arcs)), heads, labels].sum(-1)
