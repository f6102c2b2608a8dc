"""An LSTM language model over tags."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from treeshift.runtime.bounds import Count, Fraction, Positive
from treeshift.runtime.lstm import LSTM
from treeshift.treebank.arrays import Floats, Ints, TreeArrays
from treeshift.treebank.batching import length_batches, padded_words

State = tuple[Tensor, Tensor]


@dataclass(frozen=True, kw_only=True)
class LMConfig:
    """The tag model's sizes, and how it is trained."""

    tag_size: Count = 50
    hidden: Count = 100
    layers: Count = 2
    dropout: Fraction = 0.2
    rate: Positive = 0.01
    clip: Positive = 5.0
    batch_words: Count = 1000
    min_batches: Count = 10
    max_batches: Count = 200  # in an epoch, so that a huge text is not read many times before patience can run out
    max_epochs: Count = 40
    patience: Count = 3
    hold_back_one_in: Count = 10
    max_held_back: Count = 2000


class TagModel(nn.Module):
    """Predicts the next tag. One more symbol, `boundary`, opens each sentence and is predicted at its end."""

    __call__: Callable[..., tuple[Tensor, State]]

    def __init__(self, tags: int, config: LMConfig) -> None:
        super().__init__()
        self.boundary = tags
        self.embedding = nn.Embedding(tags + 1, config.tag_size)
        self.lstm = LSTM(config.tag_size, config.hidden, config.layers)
        self.dropout = nn.Dropout(config.dropout)
        self.output = nn.Linear(config.hidden, tags + 1)

    def forward(self, tags: Tensor, state: State | None = None) -> tuple[Tensor, State]:
        """Map tags `[position, batch]` to the next tag's log-probabilities `[position, batch, tag]`."""
        hidden, after = self.lstm(self.embedding(tags), state)
        return self.output(self.dropout(hidden)).float().log_softmax(-1), after

    def log_likelihoods(self, tags: Tensor, mask: Tensor) -> Tensor:
        """Return CURSOR's Equation 1 with an end-of-sentence term, `[batch]`, for tags `[batch, word]`."""
        framed = nn.functional.pad(tags.where(mask, self.boundary), (1, 1), value=self.boundary).T
        log_probabilities, _ = self(framed[:-1])
        steps = log_probabilities.gather(2, framed[1:, :, None])[..., 0].T
        counted = nn.functional.pad(mask, (1, 0), value=True)  # one step for each word, and one for the end
        return steps.where(counted, 0).sum(1)

    @torch.inference_mode()
    def score(self, trees: TreeArrays) -> Floats:
        """Return each sentence's log-likelihood."""
        scores = np.empty(len(trees))
        for sentences in length_batches(trees.lengths, 4000):
            tags, mask = (part.to(self.output.weight.device) for part in tag_batch(trees, sentences))
            scores[sentences] = self.log_likelihoods(tags, mask).cpu().numpy()
        return scores


def tag_batch(trees: TreeArrays, sentences: Ints) -> tuple[Tensor, Tensor]:
    words, mask = padded_words(trees, sentences)
    return torch.from_numpy(trees.tags[words]), torch.from_numpy(mask)
