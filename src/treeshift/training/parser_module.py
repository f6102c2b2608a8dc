"""The LightningModule that trains a parser's network."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Literal, Self

import numpy as np
import torch
from torch import Tensor

from treeshift.parsing.dataset import Batch, merged
from treeshift.parsing.inference.decoding import best_relations
from treeshift.parsing.network import Network
from treeshift.runtime.bounds import Count, Fraction, NonNegative, Positive
from treeshift.training.mixture import Mixture
from treeshift.training.module import BatchMaker, TrainingModule
from treeshift.treebank.batching import length_batches
from treeshift.treebank.sentence import UNSCORED_TAGS


@dataclass(frozen=True, kw_only=True)
class OptimizerConfig:
    """AdamW's settings, and the size of a batch. `pretrained_rate` is for an encoder that is being fine-tuned."""

    rate: Positive = 0.004
    pretrained_rate: Positive = 0.00003
    betas: tuple[Fraction, Fraction] = (0.9, 0.9)
    weight_decay: NonNegative = 0.0
    clip: Positive = 5.0
    warmup_epochs: NonNegative = 0.1
    schedule: Literal["linear", "constant"] = "linear"
    batch_words: Count = 1500
    batch_sentences: Count | None = None
    min_batches: Count = 30
    """An epoch reads a small treebank several times, until it has this many batches. A few steps learn little."""


@dataclass(frozen=True, kw_only=True)
class TrainingConfig:
    optimizer: OptimizerConfig = OptimizerConfig()
    max_epochs: Count = 8

    def adjusted(self, *, epochs: int, rate_factor: float = 1.0) -> Self:
        """Return these settings with no more than `epochs` epochs, and with the rate multiplied."""
        optimizer = replace(self.optimizer, rate=rate_factor * self.optimizer.rate)
        return replace(self, optimizer=optimizer, max_epochs=min(epochs, self.max_epochs))


class ParserModule(TrainingModule):
    network: Network
    dev_metrics = ("dev_las", "dev_uas")

    def __init__(self, network: Network, data: Mixture, config: OptimizerConfig, seed: int) -> None:
        super().__init__(network, seed, config.clip)
        self.data = data
        self.dev = data.sample_dev(np.random.default_rng(seed))
        self.config = config
        self.is_scored: Tensor
        is_scored = torch.tensor([tag not in UNSCORED_TAGS for tag in data.vocabulary.tags])
        self.register_buffer("is_scored", is_scored, persistent=False)

    def training_batches(self, rng: np.random.Generator) -> list[BatchMaker]:
        max_words, max_sentences = self.config.batch_words, self.config.batch_sentences
        batches: list[BatchMaker] = []
        while len(batches) < self.config.min_batches:
            batches += [
                partial(dataset.batch, sentences)
                for dataset in merged(self.data.sample(rng))
                for sentences in length_batches(dataset.trees.lengths, max_words, rng, max_sentences)
            ]
        return [batches[index] for index in rng.permutation(len(batches))]

    def dev_batches(self) -> list[BatchMaker]:
        return [
            partial(dataset.batch, sentences)
            for dataset in self.dev
            for sentences in length_batches(dataset.trees.lengths, self.config.batch_words)
        ]

    def loss(self, batch: Batch) -> Tensor:
        return self.network.loss(batch)

    def dev_sums(self, batch: Batch) -> Tensor:
        encoded = self.network.encode(batch)
        with torch.autocast(self.device.type, enabled=False):
            heads = self.network.decoder.quick_heads(encoded.float(), batch.mask)
        relations = best_relations(self.network.labeler(encoded, heads), heads)
        scored = batch.mask & self.is_scored[batch.tags]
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
        """Set the rate by the share of training done. Lightning's schedulers count steps, which vary by epoch."""
        epochs = self.current_epoch + (batch_idx + 0.5) / self.trainer.num_training_batches
        factor = epochs / max(epochs, self.config.warmup_epochs)
        if self.config.schedule == "linear":
            factor *= 1 - epochs / (self.trainer.max_epochs or 1)
        for group in self.trainer.optimizers[0].param_groups:
            group["lr"] = factor * group["peak_rate"]
