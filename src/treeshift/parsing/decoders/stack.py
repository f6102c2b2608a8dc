"""A stack-pointer decoder (Ma et al. 2018): an LSTM walks down the tree, and points at each word's children."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from treeshift.parsing import network
from treeshift.parsing.dataset import Batch
from treeshift.parsing.inference.transitions import State, Steps, beam_search, oracle
from treeshift.parsing.layers import SharedDropout, projection
from treeshift.runtime.bounds import Count
from treeshift.runtime.lstm import LSTM


@dataclass(frozen=True, kw_only=True)
class StackConfig(network.DecoderConfig):
    input_size: Count
    hidden: Count
    arc_size: Count
    beam: Count
    projective: bool = False


class Decoder(network.Decoder):
    def __init__(self, input_size: int, config: StackConfig) -> None:
        super().__init__()
        self.beam, self.projective = config.beam, config.projective
        self.as_input = projection(input_size, config.input_size, config.dropout)
        self.lstm = LSTM(config.input_size, config.hidden, batch_first=True)
        self.dropout = SharedDropout(config.dropout)
        self.as_pointer = projection(config.hidden, config.arc_size, config.dropout)
        self.as_target = projection(input_size, config.arc_size, config.dropout)
        self.bilinear = nn.Linear(config.arc_size, config.arc_size + 1)  # the last output is the target's own bias
        nn.init.zeros_(self.bilinear.weight)

    def loss(self, encoded: Tensor, batch: Batch) -> Tensor:
        steps = oracle(batch.heads, batch.mask)
        scores = self._step_scores(encoded, batch.mask, steps)
        return -scores.gather(2, steps.targets[..., None])[..., 0].where(steps.mask, 0).sum()

    def heads(self, encoded: Tensor, mask: Tensor) -> Tensor:
        return self._search(encoded, mask, self.beam)

    def quick_heads(self, encoded: Tensor, mask: Tensor) -> Tensor:
        return self._search(encoded, mask, 1)

    def arc_scores_near(self, encoded: Tensor, mask: Tensor, heads: Tensor) -> Tensor:
        """Estimate log-probabilities `[batch, dependent, 1 + head]` from the steps that build the trees `heads`.

        An arc scores by the highest probability with which the head, while on top of the stack, points at the word.
        """
        steps = oracle(heads, mask)
        scores = self._step_scores(encoded, mask, steps).masked_fill(~steps.mask[..., None], -torch.inf)
        by_head = scores.new_full((len(mask), encoded.size(1), encoded.size(1)), -torch.inf)
        by_head.scatter_reduce_(1, steps.tops[..., None].expand_as(scores), scores, "amax")
        by_head.diagonal(dim1=1, dim2=2).fill_(-torch.inf)
        return by_head.mT[:, 1:].masked_fill(~mask[..., None], 0).log_softmax(-1)

    def _step_scores(self, encoded: Tensor, mask: Tensor, steps: Steps) -> Tensor:
        """Return `[batch, step, 1 + word]`: the log-probability of each target, when the given steps are taken."""
        hidden, _ = self.lstm(_summed(self.as_input(encoded), steps.tops, steps.parents))
        return self._point(self.dropout(hidden), *self._targets(encoded, mask))

    def _search(self, encoded: Tensor, mask: Tensor, beam: int) -> Tensor:
        inputs, targets = self.as_input(encoded), self._targets(encoded, mask)

        def step(tops: Tensor, parents: Tensor, state: State) -> tuple[Tensor, State]:
            # The LSTM module would prepare its weights anew for each single step.
            hidden, cell = torch.lstm_cell(_summed(inputs, tops, parents).flatten(0, 1), state, *self.lstm.parameters())
            return self._point(hidden.unflatten(0, tops.shape), *targets), (hidden, cell)

        start = inputs.new_zeros(len(mask) * beam, self.lstm.hidden_size)
        return beam_search(step, (start, start), mask, beam, self.projective)

    def _targets(self, encoded: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """Keys `[batch, size, 1 + word]` and biases `[batch, 1, 1 + word]`, which rule out the padding."""
        targets = self.bilinear(self.as_target(encoded)).mT
        if not self.training:  # bf16 scores are coarse enough to tie
            targets = targets.float()
        return targets[:, :-1], targets[:, -1:].float().masked_fill(~network.with_root(mask)[:, None], -torch.inf)

    def _point(self, hidden: Tensor, keys: Tensor, biases: Tensor) -> Tensor:
        """`[batch, step, 1 + word]`: the log-probability of pointing at each word."""
        scores: Tensor = self.as_pointer(hidden).to(keys.dtype) @ keys + biases
        return scores.log_softmax(-1)


def _summed(inputs: Tensor, tops: Tensor, parents: Tensor) -> Tensor:
    """`[batch, step, size]`: the input of the stack's top plus its parent's."""
    rows = inputs.size(1) * torch.arange(len(inputs), device=inputs.device)[:, None]
    table = inputs.flatten(0, 1)
    return nn.functional.embedding(rows + tops, table) + nn.functional.embedding(rows + parents, table)
