"""The probability of each arc among all single-rooted trees, by the matrix-tree theorem (Koo et al. 2007)."""

import numpy as np

from treeshift.treebank.arrays import Bools, Floats

_FLOOR = -20.0  # no possible arc falls further below its word's best, or a near-certain cycle would leave no inverse


def arc_marginals(arcs: Floats, mask: Bools) -> Floats:
    """Map scores `[batch, word, 1 + head]` to probabilities of the same shape. An arc at -inf is impossible."""
    words = np.arange(mask.shape[1])
    shifted = (arcs - arcs.max(-1, keepdims=True)).astype(np.float64)
    weights = np.exp(shifted.clip(min=_FLOOR)) * (np.isfinite(shifted) & mask[..., None])
    from_root, from_word = weights[..., 0], weights[..., 1:]

    # The determinant of this matrix is the total weight of all trees. Padding adds an identity block.
    laplacian = -from_word
    laplacian[:, words, words] += from_word.sum(-1) + ~mask
    laplacian[..., 0] = from_root

    # An arc's probability is its weight times the derivative of the log-determinant by that weight.
    derivatives = np.linalg.inv(laplacian).mT
    root_marginals = from_root * derivatives[..., 0]
    derivatives[..., 0] = 0  # the first column holds no arc between words
    word_marginals = from_word * (derivatives[:, words, words, None] - derivatives)
    marginals: Floats = np.concatenate([root_marginals[..., None], word_marginals], -1).clip(0, 1)
    return marginals
