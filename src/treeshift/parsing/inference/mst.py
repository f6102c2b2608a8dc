"""The best single-rooted tree under arc scores."""

import numpy as np
import torch
from torch import Tensor

from treeshift.treebank.arrays import Floats
from treeshift.treebank.validation import find_cycle

_FORBIDDEN = -1e9  # finite, so that there is always a tree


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
    """Chu-Liu-Edmonds, with Gabow and Tarjan's rule for one root. Written here because the usual library is GPL.

    A contracted cycle lives on in the row of its first word, and `group` gives that word for all its others.
    """
    rows = np.zeros((len(scores) + 1,) * 2)
    rows[1:] = np.where(np.isfinite(scores), scores, _FORBIDDEN)
    np.fill_diagonal(rows, -np.inf)
    heads: list[int] = [0, *rows[1:].argmax(1).tolist()]
    group, contractions = list(range(len(rows))), []
    while True:
        parents = [group[head if group[word] == word else word] for word, head in enumerate(heads)]
        if (on_cycle := find_cycle(parents[1:])) is not None:
            cycle = [first := on_cycle + 1]
            while parents[cycle[-1]] != first:
                cycle.append(parents[cycle[-1]])
            inner_heads, members = [heads[word] for word in cycle], set(cycle)
            gains = rows[cycle] - rows[cycle, inner_heads][:, None]
            group = [first if word in members else word for word in group]
            rows[first] = np.where(np.equal(group, first), -np.inf, gains.max(0))
            heads[first] = int(rows[first].argmax())
            contractions.append((cycle, inner_heads, gains))
        elif len(roots := [word for word, parent in enumerate(parents) if word and not parent]) > 1:
            choices = rows[roots]
            cheapest = roots[(choices[:, 0] - choices[:, 1:].max(1)).argmin()]
            heads[cheapest] = 1 + int(rows[cheapest, 1:].argmax())
        else:
            break
    for cycle, inner_heads, gains in reversed(contractions):
        outer_head = heads[cycle[0]]
        inner_heads[gains[:, outer_head].argmax()] = outer_head
        for word, head in zip(cycle, inner_heads, strict=True):
            heads[word] = head
    return heads[1:]
