"""An LSTM language model over tags."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from treeshift.runtime.bounds import Count, Fraction, Positive
from treeshift.treebank.arrays import Floats, Ints, TreeArrays
from treeshift.treebank.batching import length_batches, padded_words

State = tuple[Tensor, Tensor]


@dataclass(frozen=True, kw_only=True)
class LMConfig:
    tag_size: Count
    hidden: Count
    layers: Count
    dropout: Fraction
    rate: Positive
    batch_words: Count
    max_epochs: Count
    patience: Count


class TagModel(nn.Module):
    """One more symbol, `boundary`, opens each sentence and is predicted at its end."""

    __call__: Callable[..., tuple[Tensor, State]]

    def __init__(self, tags: int, config: LMConfig) -> None:
        super().__init__()
        self.boundary = tags
        self.embedding = nn.Embedding(tags + 1, config.tag_size)
        self.lstm = nn.LSTM(config.tag_size, config.hidden, config.layers)
        self.dropout = nn.Dropout(config.dropout)
        self.output = nn.Linear(config.hidden, tags + 1)

    def forward(self, tags: Tensor, state: State | None = None) -> tuple[Tensor, State]:
        """Tags `[position, batch]` give the next tag's log-probabilities, `[position, batch, tag]`."""
        hidden, after = self.lstm(self.embedding(tags), state)
        return self.output(self.dropout(hidden)).float().log_softmax(-1), after

    def log_likelihoods(self, tags: Tensor, mask: Tensor) -> Tensor:
        """Equation 1 with an end-of-sentence term: `[batch, word]` gives `[batch]`."""
        framed = nn.functional.pad(tags.where(mask, self.boundary), (1, 1), value=self.boundary).T
        steps = self(framed[:-1])[0].gather(2, framed[1:, :, None])[..., 0].T
        return steps.where(nn.functional.pad(mask, (1, 0), value=True), 0).sum(1)

    @torch.inference_mode()
    def score(self, trees: TreeArrays) -> Floats:
        """Each sentence's log-likelihood."""
        scores = np.empty(len(trees))
        for sentences in length_batches(trees.lengths, 4000):
            tags, mask = (part.to(self.output.weight.device) for part in tag_batch(trees, sentences))
            scores[sentences] = self.log_likelihoods(tags, mask).cpu().numpy()
        return scores


def tag_batch(trees: TreeArrays, sentences: Ints) -> tuple[Tensor, Tensor]:
    words, mask = padded_words(trees, sentences)
    return torch.from_numpy(trees.tags[words]), torch.from_numpy(mask)
