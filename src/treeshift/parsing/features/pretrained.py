"""Word vectors from a pretrained multilingual encoder, frozen or fine-tuned."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import torch

from treeshift.parsing.embedders import Vectors, WordEmbedder
from treeshift.parsing.embedders.bert import Int8Bert, runs_in_8_bits
from treeshift.parsing.embedders.checkpoint import Checkpoint, local_files, refusing
from treeshift.parsing.embedders.int8 import weight_levels
from treeshift.parsing.embedders.transformer import WordEncoder, check_finite
from treeshift.parsing.embedding import Inputs
from treeshift.parsing.features import FeaturesConfig, Role
from treeshift.runtime.bounds import Count, Fraction
from treeshift.runtime.cache import Cache
from treeshift.runtime.devices import inference_dtype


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
    """On a CPU it runs in 8 bits where it can, and otherwise in the format for inference. `exact` keeps to fp32."""

    centred = True

    def __init__(self, checkpoint: Checkpoint, device: torch.device, exact: bool = False) -> None:
        self.checkpoint = checkpoint
        self.device = device
        self.name = Path(checkpoint.model).name
        self.size = checkpoint.size
        self.dtype = torch.float32 if exact else inference_dtype(device)
        if not exact and runs_in_8_bits(checkpoint, device):
            self.dtype = torch.int8
        self.cache_key = (checkpoint, self.dtype, self.dtype == torch.int8 and weight_levels())

    @cached_property
    def exact(self) -> "FrozenEncoder":
        return self if self.dtype == torch.float32 else FrozenEncoder(self.checkpoint, self.device, exact=True)

    @cached_property
    def encoder(self) -> Callable[[Sequence[Sequence[str]]], torch.Tensor]:
        """It is loaded at first use, which with a warm cache never comes."""
        if self.dtype == torch.int8:
            return Int8Bert(self.checkpoint)
        return partial(WordEncoder(self.checkpoint, self.dtype).to(self.device).eval(), frozen=True)

    @torch.inference_mode()
    def vectors(self, sentences: Sequence[Sequence[str]]) -> Vectors:
        vectors = self.encoder(sentences).half()
        with refusing(self.checkpoint.model):
            check_finite({"its output": vectors})
        on_cpu: Vectors = vectors.cpu().numpy()
        return on_cpu

    def save(self, folder: Path) -> dict[str, Any]:
        return {"name": "pretrained", **asdict(self.checkpoint)}

    def __getstate__(self) -> dict[str, Any]:
        """Packed weights cannot be pickled, so a copy loads them anew."""
        return {name: value for name, value in vars(self).items() if name != "encoder"}


def load(folder: Path, description: dict[str, Any], device: torch.device) -> WordEmbedder:
    return FrozenEncoder(Checkpoint.restore(description), device)
