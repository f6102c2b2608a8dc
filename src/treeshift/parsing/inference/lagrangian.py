"""LagraRelax (Meng et al. 2019): bias a parser's arcs until its trees have the word order that WALS reports."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from treeshift.parsing.inference.mst import best_trees
from treeshift.runtime.bounds import Count, Fraction, Positive
from treeshift.runtime.errors import InputError
from treeshift.treebank.arrays import Bools, Floats, Ints, Vocabulary

# WALS value 1 says that the first tag comes first, and value 2 that it comes second.
_PAIRS = {"adposition": ("NOUN", "ADP"), "adjective": ("ADJ", "NOUN"), "numeral": ("NUM", "NOUN")}
_PAIR_SHARES = {1: (0.875, 0.125), 2: (0.125, 0.125)}
_MIXED_SHARE = (0.5, 0.25)

# The authors' regression, from features 82A to 89A to the share of nouns that precede their head.
_SLOPES = {
    "subject": -0.13, "object": 0.76, "oblique": -0.14, "adposition": 0.34,
    "genitive": 0.27, "adjective": 0.05, "demonstrative": 0.05, "numeral": 0.20,
}  # fmt: skip
_INTERCEPT = -0.19
_CODES: dict[int | None, float] = {1: 0.75, 2: 0.25}
_NOUN_MARGIN = 0.05


@dataclass(frozen=True, kw_only=True)
class RelaxationConfig:
    """The multipliers' first step, and the factor by which it shrinks each round."""

    step: Positive = 50.0
    decay: Fraction = 0.9
    rounds: Count = 44


class Constraint(NamedTuple):
    """The share of arcs `counted` among those `counted` or `against`. Both are indexed like `Parser.arc_bias`."""

    name: str
    counted: Bools
    against: Bools
    target: float
    margin: float

    def share(self, arcs: Ints) -> float:
        """Return the share, given the number of arcs of each kind. With no arcs to count, the constraint holds."""
        counted, against = arcs[self.counted].sum(), arcs[self.against].sum()
        return float(counted / (counted + against)) if counted + against else self.target

    @property
    def bias(self) -> Floats:
        return (1 - self.target) * self.counted - self.target * self.against


class Fit(NamedTuple):
    arc_bias: Floats
    shares: Floats  # [round, constraint]: the first row has no bias, and the last has `arc_bias`


def constraints_of(wals: Mapping[str, int | None], vocabulary: Vocabulary) -> list[Constraint]:
    if all(wals.get(feature) is None for feature in _SLOPES):
        raise InputError(
            f"LagraRelax needs the target's word order. Set one or more of target.wals: {', '.join(_SLOPES)}"
        )
    if "NOUN" not in vocabulary.tags:
        raise InputError("LagraRelax's constraints are stated in UD's tags, which the source does not use")
    tags = np.array(vocabulary.tags)
    dependent, head, follows = np.broadcast_arrays(tags[:, None, None], tags[:, None], np.array([False, True]))
    left, right = np.where(follows, head, dependent), np.where(follows, dependent, head)
    constraints = [
        Constraint(
            f"{first}_before_{second}",
            (left == first) & (right == second),
            (left == second) & (right == first),
            *_PAIR_SHARES.get(value, _MIXED_SHARE),
        )
        for feature, (first, second) in _PAIRS.items()
        if (value := wals.get(feature)) is not None
    ]
    share = _INTERCEPT + sum(slope * _CODES.get(wals.get(feature), 0.5) for feature, slope in _SLOPES.items())
    nouns = dependent == "NOUN"
    return [*constraints, Constraint("NOUN_before_head", nouns & ~follows, nouns & follows, share, _NOUN_MARGIN)]


class ScoredBatch(NamedTuple):
    arc_scores: Tensor
    tags: Tensor
    mask: Tensor


@torch.inference_mode()
def relax(scored: Sequence[ScoredBatch], constraints: Sequence[Constraint], config: RelaxationConfig) -> Fit:
    """Return the bias under which the best trees meet the constraints, or the last one that was tried."""
    targets, margins = np.array([(constraint.target, constraint.margin) for constraint in constraints]).T
    biases = np.stack([constraint.bias for constraint in constraints], -1)
    multipliers = np.zeros(len(constraints))
    shares = []
    for round_ in range(config.rounds):
        arc_bias = (biases @ multipliers).astype(np.float32)
        arcs = np.zeros(arc_bias.shape, np.int64)
        for scores, tags, mask in scored:
            _count_arcs(arcs, tags.numpy(), best_trees(scores + arc_biases(arc_bias, tags), mask).numpy())
        shares.append([constraint.share(arcs) for constraint in constraints])
        gaps = targets - shares[-1]
        if (np.abs(gaps) <= margins).all():
            break
        multipliers += config.step * config.decay**round_ * gaps
    return Fit(arc_bias, np.array(shares))


def arc_biases(arc_bias: Floats, tags: Tensor) -> Tensor:
    """Return the bias of each arc, `[batch, dependent, 1 + head]`, with no bias on root arcs."""
    positions = torch.arange(tags.size(1), device=tags.device)
    table = torch.tensor(arc_bias, dtype=torch.float32, device=tags.device)
    biases = table[tags[:, :, None], tags[:, None, :], (positions[:, None] > positions).long()]
    return torch.nn.functional.pad(biases, (1, 0))


def _count_arcs(arcs: Ints, tags: Ints, heads: Ints) -> None:
    sentences, words = heads.nonzero()  # neither roots nor padding
    parents = heads[sentences, words] - 1
    np.add.at(arcs, (tags[sentences, words], tags[sentences, parents], (words > parents).astype(np.int64)), 1)
