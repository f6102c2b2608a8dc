"""What a parser sees of a word besides its tag.

Each module defines one subclass of `FeaturesConfig`. If that makes a `WordEmbedder`, the module also has
`load(folder, description, device)`, which is the inverse of `WordEmbedder.save`.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import torch

from treeshift.parsing.embedders import WordEmbedder
from treeshift.parsing.embedding import Inputs
from treeshift.runtime.bounds import Count, Fraction, Natural
from treeshift.runtime.cache import Cache

Role = Literal["source", "target"]


@dataclass(frozen=True, kw_only=True)
class FeaturesConfig:
    name: str
    tag_size: Natural = 50
    """With 0, the parser reads no tags, and predicts them instead."""
    word_dropout: Fraction = 0.0
    sample_words: Count = 25_000
    """How much of the target's text is read for its mean vector and for self-training."""

    @property
    def files(self) -> list[Path]:
        """Files that are read, though no setting is their path. Results are made anew when these change."""
        return []

    def embedder(self, role: Role, cache: Cache, device: torch.device) -> WordEmbedder | None:
        return None

    def inputs(self, embedder: WordEmbedder | None) -> Inputs:
        return Inputs(self.tag_size, embedder.size if embedder else 0, word_dropout=self.word_dropout)
