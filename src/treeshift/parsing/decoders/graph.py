"""Deep biaffine arc scores (Dozat and Manning 2017), decoded as a spanning tree."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from treeshift.parsing import network
from treeshift.parsing.dataset import Batch
from treeshift.parsing.inference.mst import best_trees
from treeshift.parsing.layers import projection
from treeshift.runtime.bounds import Count
from treeshift.treebank.arrays import UNKNOWN


@dataclass(frozen=True, kw_only=True)
class GraphConfig(network.DecoderConfig):
    arc_size: Count
    scores_arcs = True


class Decoder(network.Decoder):
    def __init__(self, input_size: int, config: GraphConfig) -> None:
        super().__init__()
        self.as_dependent = projection(input_size, config.arc_size, config.dropout)
        self.as_head = projection(input_size, config.arc_size, config.dropout)
        self.bilinear = nn.Linear(config.arc_size, config.arc_size)
        nn.init.zeros_(self.bilinear.weight)

    def arc_scores(self, encoded: Tensor, mask: Tensor) -> Tensor:
        dependents, heads = self.bilinear(self.as_dependent(encoded)), self.as_head(encoded)
        if not self.training:  # bf16 scores are coarse enough to tie
            dependents, heads = dependents.float(), heads.float()
        scores: Tensor = (dependents @ heads.mT)[:, 1:].float()
        itself = torch.eye(encoded.size(1), dtype=torch.bool, device=mask.device)[1:]
        return scores.masked_fill(itself | ~network.with_root(mask)[:, None], -torch.inf).log_softmax(-1)

    def loss(self, encoded: Tensor, batch: Batch) -> Tensor:
        gold = self.arc_scores(encoded, batch.mask).gather(2, batch.heads.clamp(min=0)[..., None])[..., 0]
        return -gold.where(batch.mask & (batch.heads != UNKNOWN), 0).sum()

    def heads(self, encoded: Tensor, mask: Tensor) -> Tensor:
        return best_trees(self.arc_scores(encoded, mask), mask)
