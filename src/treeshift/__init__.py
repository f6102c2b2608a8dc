"""A dependency parser for a language with no treebank, made by reshaping another language's."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from treeshift.errors import InputError
from treeshift.treebank.reading import read
from treeshift.treebank.sentence import Sentence
from treeshift.treebank.writing import write

if TYPE_CHECKING:
    from treeshift.parsing.parser import Parser

__all__ = ["InputError", "Sentence", "load", "read", "write"]


def load(folder: str | Path, device: str = "auto") -> Parser:
    """Open a saved model, on a GPU if there is one."""
    from treeshift.parsing import storage  # torch is slow to import, and reading needs none of it

    return storage.load(Path(folder), device)
