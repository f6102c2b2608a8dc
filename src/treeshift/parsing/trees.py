"""The best single-rooted tree under arc scores."""

import numpy as np
import torch
from torch import Tensor
from ufal.chu_liu_edmonds import chu_liu_edmonds

from treeshift.treebank.forest import Floats


def best_trees(scores: Tensor, mask: Tensor) -> Tensor:
    """Scores `[batch, dependent, 1 + head]` give heads `[batch, dependent]`, which are 0 on padding."""
    heads = scores.argmax(-1).where(mask, 0)
    broken = (~_are_trees(heads, mask)).nonzero()[:, 0]
    if len(broken):
        mended = np.zeros((len(broken), mask.size(1)), np.int64)
        lengths = mask[broken].sum(1).tolist()
        for row, sentence, length in zip(mended, scores[broken].cpu().numpy(), lengths, strict=True):
            row[:length] = _best_tree(sentence[:length, : length + 1])
        heads[broken] = torch.from_numpy(mended).to(heads.device)
    return heads


def _are_trees(heads: Tensor, mask: Tensor) -> Tensor:
    ancestors = torch.nn.functional.pad(heads, (1, 0))
    for _ in range(mask.size(1).bit_length()):  # each pass doubles the distance climbed
        ancestors = ancestors.gather(1, ancestors)
    return (ancestors == 0).all(1) & (((heads == 0) & mask).sum(1) == 1)


def _best_tree(scores: Floats) -> list[int]:
    graph = np.full((len(scores) + 1,) * 2, np.nan)
    graph[1:] = np.where(np.isfinite(scores), scores, np.nan)
    heads: list[int] = chu_liu_edmonds(graph)[0][1:]
    if heads.count(0) > 1:
        # A toll on root arcs, larger than any tree can gain, lets just one be taken.
        graph[:, 0] -= 1 + len(graph) * (np.nanmax(graph) - np.nanmin(graph))
        heads = chu_liu_edmonds(graph)[0][1:]
    return heads
