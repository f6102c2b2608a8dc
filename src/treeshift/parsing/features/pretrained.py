"""Word vectors from a pretrained multilingual encoder, frozen or fine-tuned."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import torch

from treeshift.parsing.embedders import Vectors, WordEmbedder
from treeshift.parsing.embedders.transformer import Checkpoint, WordEncoder, local_files
from treeshift.parsing.embedding import Inputs
from treeshift.parsing.features import FeaturesConfig, Role
from treeshift.runtime.bounds import Count, Fraction
from treeshift.runtime.cache import Cache
from treeshift.runtime.devices import fastest_dtype


@dataclass(frozen=True, kw_only=True)
class PretrainedConfig(FeaturesConfig):
    name: str = "pretrained"
    word_dropout: Fraction = 0.2
    model: str = "FacebookAI/xlm-roberta-base"
    layers: tuple[Count, ...] | None = None
    projection: Count = 192
    fine_tune: bool = False

    @property
    def checkpoint(self) -> Checkpoint:
        return Checkpoint.of(self.model, self.layers)

    @property
    def files(self) -> list[Path]:
        return local_files(self.model)

    def embedder(self, role: Role, cache: Cache, device: torch.device) -> WordEmbedder | None:
        return None if self.fine_tune else FrozenEncoder(self.checkpoint, device)

    def inputs(self, embedder: WordEmbedder | None) -> Inputs:
        checkpoint = self.checkpoint
        tuned = checkpoint if self.fine_tune else None
        return Inputs(self.tag_size, checkpoint.size, self.projection, self.word_dropout, tuned)


class FrozenEncoder:
    centred = True

    def __init__(self, checkpoint: Checkpoint, device: torch.device) -> None:
        self.checkpoint = checkpoint
        self.device = device
        self.size = checkpoint.size
        self.cache_key = (checkpoint, fastest_dtype(device), local_files(checkpoint.model))

    @cached_property
    def encoder(self) -> WordEncoder:
        """It is loaded at first use, which with a warm cache never comes."""
        return WordEncoder(self.checkpoint, fastest_dtype(self.device)).to(self.device).eval()

    @torch.inference_mode()
    def vectors(self, sentences: Sequence[Sequence[str]]) -> Vectors:
        vectors: Vectors = self.encoder(sentences, frozen=True).half().cpu().numpy()
        return vectors

    def save(self, folder: Path) -> dict[str, Any]:
        return {"name": "pretrained", "model": self.checkpoint.model, "layers": self.checkpoint.layers}


def load(folder: Path, description: dict[str, Any], device: torch.device) -> WordEmbedder:
    return FrozenEncoder(Checkpoint.of(description["model"], description["layers"]), device)
