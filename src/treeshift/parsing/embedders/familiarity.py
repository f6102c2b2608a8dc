"""How well word vectors know a language, judged from its tagged text alone."""

import numpy as np
import torch
from torch import Tensor

from treeshift.parsing.dataset import Dataset
from treeshift.treebank.sentence import UNSCORED_TAGS

_WORDS = 30_000
_RIDGE = 1000.0
_ALIKE_EVERYWHERE = (*UNSCORED_TAGS, "NUM", "X")


def familiarity(source: Dataset, text: Dataset) -> float:
    """The correlation between the text's tags and those that a linear map, fitted on the source, reads off its vectors.

    Unlike a count of unknown word pieces, it also falls for an unseen language in a known alphabet.
    """
    vectors, tags = _examples(source)
    weights = torch.linalg.solve(vectors.T @ vectors + _RIDGE * torch.eye(vectors.size(1)), vectors.T @ tags)
    vectors, tags = _examples(text)
    predicted = vectors @ weights
    return float(torch.cosine_similarity((predicted - predicted.mean(0)).flatten(), tags.flatten(), dim=0))


def _examples(dataset: Dataset) -> tuple[Tensor, Tensor]:
    """Normalised vectors `[word, size]`, and centred indicators `[word, tag]`."""
    trees = dataset.trees
    words = np.flatnonzero(~np.isin(trees.vocabulary.tags, _ALIKE_EVERYWHERE)[trees.tags])
    words = words[:: max(1, len(words) // _WORDS)]
    vectors = dataset.vectors_at(trees.origins[words])
    assert vectors is not None
    tags = torch.eye(len(trees.vocabulary.tags))[trees.tags[words]]
    return torch.nn.functional.layer_norm(vectors, vectors.shape[1:]), tags - tags.mean(0)
