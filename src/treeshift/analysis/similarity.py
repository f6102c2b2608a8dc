"""How like the target a treebank's word order is, and what that says about accuracy (Equation 3, Figure 2)."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike


def similarity(log_likelihoods: ArrayLike, lengths: ArrayLike) -> float:
    """Return the paper's M: the sentences' mean log-likelihood per word, under the target's language model."""
    return float(np.mean(np.divide(log_likelihoods, lengths, dtype=np.float64)))


def correlation(similarities: Sequence[float], accuracies: Sequence[float]) -> float | None:
    """Return Pearson's r over languages, or None for under three of them, or where one side never varies."""
    if len(similarities) < 3 or not np.ptp(similarities) or not np.ptp(accuracies):
        return None
    return float(np.corrcoef(similarities, accuracies)[0, 1])
