"""Word vectors: from a pretrained encoder or a table, and stored on disk."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float16]


class WordEmbedder(Protocol):
    """Frozen word vectors for one language."""

    name: str
    size: int
    centred: bool
    """Whether the language's mean vector should be subtracted."""

    @property
    def cache_key(self) -> object:
        """Plain data that differs whenever the vectors would."""

    @property
    def exact(self) -> "WordEmbedder":
        """The same vectors, computed in fp32 throughout."""

    def vectors(self, sentences: Sequence[Sequence[str]]) -> Vectors:
        """Return `[word, size]`, with the sentences end to end."""

    def save(self, folder: Path) -> dict[str, Any]:
        """Put any files in a model's folder, and return JSON that has the `name` of the features' module."""
