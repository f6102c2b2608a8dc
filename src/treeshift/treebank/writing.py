"""Write CoNLL-U."""

from collections.abc import Iterable
from pathlib import Path

from treeshift.runtime.files import user_path, write_parts
from treeshift.treebank.sentence import Sentence


def write(sentences: Iterable[Sentence], path: str | Path) -> None:
    """Write a file that appears whole or not at all, and is compressed if its name ends in `.gz`."""
    write_parts(user_path(path), map(serialize, sentences))


def serialize(sentence: Sentence) -> str:
    """Return a sentence as CoNLL-U, with the blank line that ends it."""
    return "\n".join([*sentence.comments, *map("\t".join, sentence.rows()), "\n"])
