"""How well word vectors know a language, judged from its tagged text alone."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from treeshift.parsing.dataset import Dataset
from treeshift.treebank.sentence import UNSCORED_TAGS

_ALIKE_EVERYWHERE = (*UNSCORED_TAGS, "NUM", "X")


def familiarity(sources: Sequence[Dataset], text: Dataset, ridge: float, max_words: int) -> float:
    """Return the correlation between the text's tags and those that ridge regression predicts from its vectors.

    The regression is fitted on the sources. Unlike a count of unknown word pieces, the result also falls for an unseen
    language in a known alphabet.
    """
    examples = [_examples(source, max(1, max_words // len(sources))) for source in sources]
    vectors, tags = (torch.cat(column) for column in zip(*examples, strict=True))
    weights = torch.linalg.solve(vectors.T @ vectors + ridge * torch.eye(vectors.size(1)), vectors.T @ tags)
    vectors, tags = _examples(text, max_words)
    predicted = vectors @ weights
    return float(torch.cosine_similarity((predicted - predicted.mean(0)).flatten(), tags.flatten(), dim=0))


def _examples(dataset: Dataset, max_words: int) -> tuple[Tensor, Tensor]:
    """Return normalised vectors `[word, size]`, and centred indicators `[word, tag]`."""
    trees = dataset.trees
    words = np.flatnonzero(~np.isin(trees.vocabulary.tags, _ALIKE_EVERYWHERE)[trees.tags])
    words = words[:: max(1, len(words) // max_words)]
    vectors = dataset.vectors_at(trees.origins[words])
    assert vectors is not None
    tags = torch.eye(len(trees.vocabulary.tags))[trees.tags[words]]
    return torch.nn.functional.layer_norm(vectors, vectors.shape[1:]), tags - tags.mean(0)
