"""Frozen word vectors from each language's `.vec` file, aligned beforehand or by a rotation."""

import itertools
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch

from treeshift.parsing.embedders import Vectors, WordEmbedder
from treeshift.parsing.embedders.word_table import WordTable, convert, shape_of
from treeshift.parsing.features import FeaturesConfig, Role
from treeshift.runtime.cache import Cache
from treeshift.runtime.errors import InputError

_TABLE = "words.safetensors"


@dataclass(frozen=True, kw_only=True)
class FastTextConfig(FeaturesConfig):
    name: str = "fasttext"
    source_vectors: Path | None = None
    target_vectors: Path | None = None
    source_rotation: Path | None = None
    target_rotation: Path | None = None

    def embedder(self, role: Role, cache: Cache, device: torch.device) -> WordEmbedder:
        source, target = self.source_vectors, self.target_vectors
        if not source or not target:
            raise InputError(
                "features=fasttext needs two .vec files: set features.source_vectors and features.target_vectors, "
                "or choose features=tags"
            )
        if (source_size := shape_of(source)[1]) != (target_size := shape_of(target)[1]):
            raise InputError(
                f"{target}: its vectors have {target_size} values, but those of {source} have {source_size}"
            )
        text, rotation = {"source": (source, self.source_rotation), "target": (target, self.target_rotation)}[role]
        return FastText(cache.folder("fasttext", _write_table, text, rotation))


def _write_table(text: Path, rotation: Path | None, folder: Path) -> None:
    convert(text, rotation, folder / _TABLE)


class FastText:
    centred = False

    def __init__(self, folder: Path) -> None:
        self.file = folder / _TABLE
        self.table = WordTable(self.file)
        self.name = "fastText"
        self.size = self.table.size
        self.cache_key = folder.name  # the cache names a folder after its inputs

    @property
    def exact(self) -> "FastText":
        return self

    def vectors(self, sentences: Sequence[Sequence[str]]) -> Vectors:
        rows: dict[str, int] = {}
        words = [rows.setdefault(form, len(rows)) for form in itertools.chain.from_iterable(sentences)]
        return self.table.look_up(list(rows))[np.array(words, np.int64)]

    def save(self, folder: Path) -> dict[str, Any]:
        """Copy the whole table, since the model will meet words that no file of its run had."""
        shutil.copyfile(self.file, folder / _TABLE)
        return {"name": "fasttext"}


def load(folder: Path, description: dict[str, Any], device: torch.device) -> WordEmbedder:
    return FastText(folder)
