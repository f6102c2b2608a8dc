"""The LightningModule that trains the tag model."""

from collections.abc import Callable
from functools import partial

import numpy as np
import torch
from torch import Tensor

from treeshift.lm.model import LMConfig, TagModel, tag_batch
from treeshift.training.module import TrainingModule
from treeshift.treebank.arrays import TreeArrays
from treeshift.treebank.batching import length_batches

_CLIP = 5.0
_MIN_BATCHES = 10
_MAX_BATCHES = 200  # an epoch, so that a huge text is not read many times over before patience can run out
_MAX_HELD_BACK = 2000


class TagModelModule(TrainingModule):
    """Stops early on a held-back tenth of the text."""

    network: TagModel
    dev_metrics = ("dev_log_likelihood",)

    def __init__(self, network: TagModel, text: TreeArrays, config: LMConfig, seed: int) -> None:
        super().__init__(network, seed, _CLIP, config.patience)
        self.rate = config.rate
        # A short text still needs enough steps an epoch to learn before patience runs out.
        self.batch_words = min(config.batch_words, len(text.tags) // _MIN_BATCHES)
        shuffled = np.random.default_rng(seed).permutation(len(text))
        held_back = np.clip(len(text) // 10, 1, _MAX_HELD_BACK)
        self.dev_text = text.select(shuffled[:held_back])
        self.text = text.select(shuffled[held_back:]) if len(text) > 1 else text

    def training_batches(self, epoch: int, rng: np.random.Generator) -> list[Callable[[], object]]:
        return self._batches(self.text, rng)[:_MAX_BATCHES]

    def dev_batches(self) -> list[Callable[[], object]]:
        return self._batches(self.dev_text, None)

    def loss(self, batch: tuple[Tensor, Tensor]) -> Tensor:
        total, steps = self.dev_sums(batch).unbind()
        return -total / steps

    def dev_sums(self, batch: tuple[Tensor, Tensor]) -> Tensor:
        tags, mask = batch
        return torch.stack([self.network.log_likelihoods(tags, mask).sum(), mask.sum() + len(mask)])

    def configure_optimizers(self) -> torch.optim.Optimizer:
        return torch.optim.Adam(self.parameters(), self.rate, fused=True)

    def _batches(self, text: TreeArrays, rng: np.random.Generator | None) -> list[Callable[[], object]]:
        return [partial(tag_batch, text, batch) for batch in length_batches(text.lengths, self.batch_words, rng)]
