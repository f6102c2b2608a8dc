"""The LightningModule that trains the tag model."""

from functools import partial

import numpy as np
import torch
from torch import Tensor

from treeshift.lm.model import LMConfig, TagModel, tag_batch
from treeshift.training.module import BatchMaker, TrainingModule
from treeshift.treebank.arrays import TreeArrays
from treeshift.treebank.batching import length_batches


class TagModelModule(TrainingModule):
    """Holds some of the text back as its dev set."""

    network: TagModel
    dev_metrics = ("dev_log_likelihood",)

    def __init__(self, network: TagModel, text: TreeArrays, config: LMConfig, seed: int) -> None:
        super().__init__(network, seed, config.clip)
        self.config = config
        # A short text still needs enough steps an epoch to learn before patience runs out.
        self.batch_words = min(config.batch_words, len(text.tags) // config.min_batches)
        shuffled = np.random.default_rng(seed).permutation(len(text))
        held_back = np.clip(len(text) // config.hold_back_one_in, 1, config.max_held_back)
        self.dev_text = text.select(shuffled[:held_back])
        self.text = text.select(shuffled[held_back:]) if len(text) > 1 else text

    def training_batches(self, rng: np.random.Generator) -> list[BatchMaker]:
        return self._batches(self.text, rng)[: self.config.max_batches]

    def dev_batches(self) -> list[BatchMaker]:
        return self._batches(self.dev_text, None)

    def loss(self, batch: tuple[Tensor, Tensor]) -> Tensor:
        total, steps = self.dev_sums(batch).unbind()
        return -total / steps

    def dev_sums(self, batch: tuple[Tensor, Tensor]) -> Tensor:
        tags, mask = batch
        return torch.stack([self.network.log_likelihoods(tags, mask).sum(), mask.sum() + len(mask)])

    def configure_optimizers(self) -> torch.optim.Optimizer:
        return torch.optim.Adam(self.parameters(), self.config.rate, fused=True)

    def _batches(self, text: TreeArrays, rng: np.random.Generator | None) -> list[BatchMaker]:
        return [partial(tag_batch, text, batch) for batch in length_batches(text.lengths, self.batch_words, rng)]
