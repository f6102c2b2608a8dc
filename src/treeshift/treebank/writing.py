"""Write CoNLL-U."""

from collections.abc import Iterable
from pathlib import Path

from treeshift.runtime.files import user_path, write_parts
from treeshift.treebank.sentence import BLANK, NO_HEAD, Sentence


def write(sentences: Iterable[Sentence], path: str | Path) -> None:
    """The file appears whole or not at all, and is compressed if its name ends in `.gz`."""
    write_parts(user_path(path), map(serialize, sentences))


def serialize(sentence: Sentence) -> str:
    columns = (
        map(str, range(1, len(sentence) + 1)),
        sentence.forms,
        sentence.lemmas,
        sentence.upos,
        sentence.xpos,
        sentence.feats,
        [BLANK if head == NO_HEAD else str(head) for head in sentence.heads],
        sentence.deprels,
        sentence.deps,
        sentence.misc,
    )
    rows = list(map("\t".join, zip(*columns, strict=True)))
    for extra in reversed(sentence.extras):
        rows.insert(extra.words_before, "\t".join(extra.fields))
    return "\n".join([*sentence.comments, *rows, "\n"])
