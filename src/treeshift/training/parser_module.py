"""The LightningModule that trains a parser's network."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np
import torch
from torch import Tensor

from treeshift.parsing.dataset import Batch, Dataset
from treeshift.parsing.inference.decoding import best_relations
from treeshift.parsing.network import Network
from treeshift.runtime.bounds import Count, Fraction, NonNegative, Positive
from treeshift.training.mixture import Curriculum
from treeshift.training.module import TrainingModule
from treeshift.treebank.batching import length_batches
from treeshift.treebank.sentence import UNSCORED_TAGS


@dataclass(frozen=True, kw_only=True)
class OptimizerConfig:
    """Adam's config. `pretrained_rate` is for an encoder that is being fine-tuned."""

    rate: Positive
    pretrained_rate: Positive
    betas: tuple[Fraction, Fraction]
    weight_decay: NonNegative
    clip: Positive
    warmup_epochs: NonNegative
    schedule: Literal["linear", "constant"]
    batch_words: Count
    batch_sentences: Count | None


class ParserModule(TrainingModule):
    network: Network
    dev_metrics = ("dev_las", "dev_uas")

    def __init__(
        self, network: Network, curriculum: Curriculum, dev: Dataset | None, optimizer: OptimizerConfig, seed: int
    ) -> None:
        super().__init__(network, seed, optimizer.clip)
        self.curriculum = curriculum
        self.dev = dev
        self.config = optimizer
        tags = dev.trees.vocabulary.tags if dev else ()
        self.scored: Tensor
        self.register_buffer("scored", torch.tensor([tag not in UNSCORED_TAGS for tag in tags]), persistent=False)

    def training_batches(self, epoch: int, rng: np.random.Generator) -> list[Callable[[], Batch]]:
        words, sentences = self.config.batch_words, self.config.batch_sentences
        batches = [
            partial(dataset.batch, batch)
            for dataset in self.curriculum(rng)
            for batch in length_batches(dataset.trees.lengths, words, rng, sentences)
        ]
        return [batches[index] for index in rng.permutation(len(batches))]

    def dev_batches(self) -> list[Callable[[], Batch]]:
        if self.dev is None:
            return []
        batches = length_batches(self.dev.trees.lengths, self.config.batch_words)
        return [partial(self.dev.batch, batch) for batch in batches]

    def loss(self, batch: Batch) -> Tensor:
        return self.network.loss(batch)

    def dev_sums(self, batch: Batch) -> Tensor:
        encoded = self.network.encode(batch)
        with torch.autocast(self.device.type, enabled=False):
            heads = self.network.decoder.quick_heads(encoded.float(), batch.mask)
        relations = best_relations(self.network.labeler(encoded, heads), heads)
        scored = batch.mask & self.scored[batch.tags]
        attached = scored & (heads == batch.heads)
        labelled = attached & (relations == batch.relations)
        return torch.stack([100 * labelled.sum(), 100 * attached.sum(), scored.sum()])

    def configure_optimizers(self) -> torch.optim.Optimizer:
        rates: dict[float, list[Tensor]] = {}
        for name, weight in self.network.named_parameters():
            if weight.requires_grad:
                pretrained = name.startswith("embedding.pretrained.")
                rates.setdefault(self.config.pretrained_rate if pretrained else self.config.rate, []).append(weight)
        groups = [{"params": weights, "peak_rate": rate} for rate, weights in rates.items()]
        return torch.optim.AdamW(groups, betas=self.config.betas, weight_decay=self.config.weight_decay, fused=True)

    def on_train_batch_start(self, batch: Batch, batch_idx: int) -> None:
        # By the share of training done, not by steps: an epoch of fresh trees may have any number of batches.
        epochs = self.current_epoch + (batch_idx + 0.5) / self.trainer.num_training_batches
        factor = epochs / max(epochs, self.config.warmup_epochs)
        if self.config.schedule == "linear":
            factor *= 1 - epochs / (self.trainer.max_epochs or 1)
        for group in self.trainer.optimizers[0].param_groups:
            group["lr"] = factor * group["peak_rate"]
