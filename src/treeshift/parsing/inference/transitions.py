"""The stack-pointer transitions (Ma et al. 2018): those that build a given tree, and a search for the best.

At each step the top of the stack points at its next child, from left to right, which is pushed; or at itself, and is
popped. The root has one child and is never popped, so a tree of n words has exactly one sequence, of 2n steps.
Positions count from the root at 0.
"""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import pad

State = tuple[Tensor, ...]
"""What a scorer remembers of each hypothesis. Tensors are `[batch * beam, size]`."""

Scorer = Callable[[Tensor, Tensor, State], tuple[Tensor, State]]
"""From the top and its parent, `[batch, beam]`, to log-probabilities `[batch, beam, 1 + word]` and the next state."""

_FREE = -1


class Steps(NamedTuple):
    """Each `[batch, step]`. `mask` is false on padding."""

    tops: Tensor
    parents: Tensor
    targets: Tensor
    mask: Tensor


def oracle(heads: Tensor, mask: Tensor) -> Steps:
    """The steps that build these trees. Each word's push and pop knows which comes next, and that list is ranked."""
    width = mask.size(1)
    words = torch.arange(1, width + 1, device=mask.device).expand_as(heads)
    heads = heads.where(mask, 0)
    # Events: 0 is the end, `word` its push, and `width + word` its pop.
    has_child, first_child = ((heads[:, None] == words[..., None]) & mask[:, None]).max(-1)
    later = (words[:, None] > words[..., None]) & mask[:, None]
    has_sibling, next_sibling = ((heads[:, None] == heads[..., None]) & later).max(-1)
    after_push = torch.where(has_child, first_child + 1, width + words)
    after_pop = torch.where(has_sibling, next_sibling + 1, (width + heads).where(heads > 0, 0))
    real = mask.repeat(1, 2)
    following = pad(torch.cat([after_push, after_pop], 1).where(real, 0), (1, 0))
    steps_left = pad(real.long(), (1, 0))
    for _ in range((2 * width).bit_length()):  # each pass doubles the distance looked ahead
        steps_left = steps_left + steps_left.gather(1, following)
        following = following.gather(1, following)
    events = steps_left[:, 1:].argsort(dim=1, descending=True)
    tops = torch.cat([heads, words], 1).gather(1, events)
    return Steps(tops, pad(heads, (1, 0)).gather(1, tops), events % width + 1, real.gather(1, events))


def beam_search(scorer: Scorer, state: State, mask: Tensor, beam: int, projective: bool = False) -> Tensor:
    """Heads `[batch, word]`. Only steps from which a tree can still be completed are taken, so none is wasted."""
    batch, width = mask.shape
    moves = _projective_moves if projective else _any_moves
    first_rows = beam * torch.arange(batch, device=mask.device)[:, None]
    finished = torch.arange(2 * width, device=mask.device)[:, None] >= 2 * mask.sum(1)
    # From here on, one row a hypothesis.
    heads = pad(mask.long() * _FREE, (1, 0)).repeat_interleave(beam, 0)
    bounds = torch.full_like(heads, width)  # one for each word on the stack, which only `moves` makes sense of
    top = last_child = parent = torch.zeros_like(heads[:, :1])
    totals = pad(torch.zeros(batch, 1, device=mask.device), (0, beam - 1), value=-torch.inf)
    for done in finished:
        scores, state = scorer(top.view(batch, beam), parent.view(batch, beam), state)
        allowed, child_bounds = moves(heads == _FREE, top, parent, last_child, bounds.gather(1, top))
        scores = scores.masked_fill(done[:, None, None], 0).where(allowed.view_as(scores), -torch.inf)
        totals, best = (totals[..., None] + scores).flatten(1).topk(beam)
        target = (best % (width + 1)).view(-1, 1)
        bound = child_bounds.view(batch, -1).gather(1, best).view(-1, 1)
        if beam > 1:
            rows = (first_rows + best // (width + 1)).flatten()
            heads, bounds, top, parent, *kept = (x.index_select(0, rows) for x in (heads, bounds, top, parent, *state))
            state = tuple(kept)
        popped = target == top
        heads.scatter_(1, target, parent.where(popped, top))
        bounds.scatter_(1, target, bound)
        top, last_child = parent.where(popped, target), top * popped
        parent = heads.gather(1, top)
    return heads[::beam, 1:]


def _any_moves(free: Tensor, top: Tensor, parent: Tensor, last_child: Tensor, floor: Tensor) -> tuple[Tensor, Tensor]:
    """Where the top may point, and the floor that each word would get as its child: both `[hypothesis, 1 + word]`.

    Once a word is popped, those under it on the stack can take only children to the right of its floor.
    """
    positions = torch.arange(free.size(1), device=free.device)
    last_free = (free * positions).amax(1, keepdim=True)
    # One free word within reach is enough: all the others can descend from it.
    may_pop = (last_free == 0) | (last_free > floor)
    allowed = (free & (positions > last_child)) | (may_pop & (positions == top))
    return allowed, floor.minimum(positions).where(top > 0, floor)


def _projective_moves(
    free: Tensor, top: Tensor, parent: Tensor, last_child: Tensor, ceiling: Tensor
) -> tuple[Tensor, Tensor]:
    """Like `_any_moves`, without crossing arcs: a subtree takes all free words on its left, and ends by its ceiling."""
    positions = torch.arange(free.size(1), device=free.device)
    first_free = positions.where(free, len(positions)).amin(1, keepdim=True)
    reach = torch.where(first_free < top, top, ceiling)
    may_pop = (first_free > top) & ((first_free == len(positions)) | (parent > 0))
    allowed = (free & (positions <= reach)) | (may_pop & (positions == top))
    return allowed, torch.where(positions < top, top, ceiling)
