"""Score a batch with one network, or with the weighted sum of several."""

import copy
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from treeshift.parsing.dataset import Batch
from treeshift.parsing.decoders import graph, stack
from treeshift.parsing.inference.lagrangian import arc_biases
from treeshift.parsing.inference.scores import RelationSum, Scores, scores_near
from treeshift.parsing.network import Decoder, Network
from treeshift.treebank.arrays import Floats


class Member(NamedTuple):
    """One network of an ensemble, and its share of the arc and label scores."""

    network: Network
    arc_weight: float = 1.0
    label_weight: float = 1.0


class Scorer:
    """Holds copies of the networks, on the device and in the number format for parsing."""

    def __init__(
        self, members: Sequence[Member], arc_bias: Floats | None, device: torch.device, dtype: torch.dtype
    ) -> None:
        self.networks = [copy.deepcopy(member.network).to(device, dtype).eval() for member in members]
        self.arc_weights = [member.arc_weight for member in members]
        self.label_weights = [member.label_weight for member in members]
        self.arc_bias = arc_bias

    @torch.inference_mode()
    def arc_scores(self, batch: Batch) -> Tensor:
        """Return `[batch, dependent, 1 + head]`: the members' weighted log-probabilities, plus the bias."""
        return self._arcs(batch, [network.encode(batch) for network in self.networks])

    def scores(self, batch: Batch, *, needs_arcs: bool) -> Scores:
        """Return all that decoding takes. Without `needs_arcs`, a decoder that searches by itself scores no others."""
        encodings = [network.encode(batch) for network in self.networks]
        parts = list(zip(self.networks, encodings, self.label_weights, strict=True))
        labels = [(weight, network.labeler.prepare(encoded)) for network, encoded, weight in parts if weight]
        taggings = [network.tag_scores(encoded, batch) for network, encoded, _ in parts if network.tagger]
        tags = _total(taggings) / len(taggings) if taggings else None

        decoder = self.networks[0].decoder
        if len(self.networks) > 1 or self.arc_bias is not None or _takes_best_spanning_tree(decoder):
            return Scores(batch.mask, self._arcs(batch, encodings), RelationSum(labels), tags)
        heads = decoder.heads(encodings[0], batch.mask)
        if needs_arcs and self.networks[0].architecture.decoder.scores_arcs:
            arcs = self._arcs(batch, encodings)
        elif needs_arcs and isinstance(decoder, stack.Decoder):
            arcs = decoder.arc_scores_near(encodings[0], batch.mask, heads)
        else:
            arcs = scores_near(heads, batch.mask)
        return Scores(batch.mask, arcs, RelationSum(labels), tags, heads)

    def _arcs(self, batch: Batch, encodings: Sequence[Tensor]) -> Tensor:
        parts = zip(self.networks, encodings, self.arc_weights, strict=True)
        arcs = _total(
            [weight * net.decoder.arc_scores(encoded, batch.mask) for net, encoded, weight in parts if weight]
        )
        return arcs if self.arc_bias is None else arcs + arc_biases(self.arc_bias, batch.tags)


def _takes_best_spanning_tree(decoder: Decoder) -> bool:
    """Whether it finds its trees as the graph decoder does, which `decode` can then do in its place."""
    return type(decoder).heads is graph.Decoder.heads


def _total(scores: Sequence[Tensor]) -> Tensor:
    return sum(scores[1:], scores[0])
