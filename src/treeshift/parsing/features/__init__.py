"""What a parser sees of a word besides its tag.

Each module defines one subclass of `FeaturesConfig`. If that makes a `WordEmbedder`, the module also has `load`,
the inverse of `WordEmbedder.save`.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Protocol

import numpy as np
import torch
from numpy.typing import NDArray

from treeshift.parsing.embedding import Inputs
from treeshift.runtime.bounds import Count, Fraction

Role = Literal["source", "target"]
Vectors = NDArray[np.float16]

Store = Callable[[str, object, Callable[[Path], None]], Path]
"""`store(name, inputs, build)` gives the folder that `build` filled, building once for these inputs."""


class WordEmbedder(Protocol):
    """Frozen word vectors for one language."""

    size: int
    centred: bool
    """Whether the language's mean vector should be subtracted."""
    identity: object
    """Plain data that differs whenever the vectors would."""

    def vectors(self, sentences: Sequence[Sequence[str]]) -> Vectors:
        """`[word, size]`, the sentences end to end."""

    def save(self, folder: Path) -> dict[str, Any]:
        """Put any files in a model's folder, and return JSON with the module's `name` in it."""


@dataclass(frozen=True, kw_only=True)
class FeaturesConfig:
    name: str
    tag_size: Count = 50
    word_dropout: Fraction = 0.0

    @property
    def files(self) -> list[Path]:
        """Files that are read, though no setting is their path. Results are made anew when these change."""
        return []

    def embedder(self, role: Role, store: Store, device: torch.device) -> WordEmbedder | None:
        return None

    def inputs(self, embedder: WordEmbedder | None) -> Inputs:
        return Inputs(self.tag_size, embedder.size if embedder else 0, word_dropout=self.word_dropout)
