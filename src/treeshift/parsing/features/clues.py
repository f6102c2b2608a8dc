"""Features for a language with no tags: several frozen encoders, letters, and how the text uses each word."""

from dataclasses import dataclass
from pathlib import Path

import torch

from treeshift.parsing.embedders import WordEmbedder
from treeshift.parsing.embedders.checkpoint import Checkpoint, local_files
from treeshift.parsing.embedding import Inputs
from treeshift.parsing.features import FeaturesConfig
from treeshift.parsing.features.pretrained import FrozenEncoder
from treeshift.runtime.bounds import Count, Fraction

ENCODERS = ("sentence-transformers/LaBSE", "FacebookAI/xlm-roberta-base", "google-bert/bert-base-multilingual-cased")


@dataclass(frozen=True, kw_only=True)
class CluesConfig(FeaturesConfig):
    name: str = "clues"
    models: tuple[str, ...] = ENCODERS
    layers: Count = 3
    """How many layers are averaged. The last of them is two thirds of the way up."""
    projection: Count = 256
    tag_size: Count = 64
    letter_size: Count = 64
    ngram_buckets: Count = 32_768
    word_dropout: Fraction = 0.1
    feature_dropout: Fraction = 0.2
    sample_words: Count = 12_000

    @property
    def checkpoints(self) -> list[Checkpoint]:
        tops = {model: Checkpoint.of(model).layers[0] for model in self.models}
        return [Checkpoint.of(model, range(max(1, top + 1 - self.layers), top + 1)) for model, top in tops.items()]

    @property
    def files(self) -> list[Path]:
        return [file for model in self.models for file in local_files(model)]

    def embedders(self, device: torch.device, exact: bool) -> list[WordEmbedder]:
        return [FrozenEncoder(checkpoint, device, exact) for checkpoint in self.checkpoints]

    def inputs(self, embedder: WordEmbedder | None = None) -> Inputs:
        return Inputs(
            self.tag_size,
            projection=self.projection if self.models else 0,
            word_dropout=self.word_dropout,
            letter_size=self.letter_size,
            ngram_buckets=self.ngram_buckets + 1,  # one is for padding
            encoder_sizes=tuple(checkpoint.size for checkpoint in self.checkpoints),
            feature_dropout=self.feature_dropout,
        )
