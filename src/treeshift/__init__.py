"""A dependency parser for a language with no treebank, made by reshaping another language's."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

from treeshift.runtime.errors import InputError
from treeshift.runtime.files import user_path
from treeshift.text.reading import read
from treeshift.treebank.sentence import Sentence
from treeshift.treebank.writing import write

if TYPE_CHECKING:
    from treeshift.parsing.parser import Parser

__all__ = ["InputError", "Sentence", "load", "read", "reorder", "train", "write"]


def load(folder: str | Path, device: str = "auto") -> Parser:
    """Open a saved model, on a GPU if there is one."""
    from treeshift.parsing import storage  # torch is slow to import, and reading needs none of it

    return storage.load(user_path(folder), device)


def train(*overrides: str, output_dir: str | Path) -> dict[str, Any]:
    """Run `train.py` with these overrides, and return its metrics. The model is `output_dir/model`."""
    from treeshift.experiment import entry

    return entry.run("train", entry.compose("train", overrides), Path(output_dir))


def reorder(*overrides: str, output_dir: str | Path) -> dict[str, Any]:
    """Run `reorder.py` with these overrides. By default the treebank is `output_dir/reordered.conllu`."""
    from treeshift.experiment import entry

    return entry.run("reorder", entry.compose("reorder", overrides), Path(output_dir))
