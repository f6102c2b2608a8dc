"""Write CoNLL-U."""

import re
from collections.abc import Iterable
from pathlib import Path

from conllu.parser import DEFAULT_FIELDS

from treeshift.runtime.errors import InputError
from treeshift.runtime.files import user_path, write_parts
from treeshift.treebank.sentence import Sentence

_COMMENT = re.compile(r"#[^\0\n\r\ud800-\udfff]*")
_CELL = re.compile(r"(?! )[^\0\t\n\r\ud800-\udfff]+(?<! )")
_ROW = b"\t" * 9 + b"\n"
_ORDINARY_BYTES = bytes(set(range(256)) - set(b"\0\t\n\r"))


def write(sentences: Iterable[Sentence], path: str | Path) -> None:
    """Write a file that appears whole or not at all, and is compressed if its name ends in `.gz`."""
    write_parts(user_path(path), map(serialize, sentences))


def serialize(sentence: Sentence) -> str:
    """Return a sentence as CoNLL-U, with the blank line that ends it. Values that CoNLL-U cannot hold are refused."""
    text = "\n".join([*sentence.comments, *map("\t".join, sentence.rows()), "\n"])
    if not _is_plainly_sound(text, sentence):
        _check_values(sentence)
    return text


def _is_plainly_sound(text: str, sentence: Sentence) -> bool:
    """Return True for most sound sentences and for no other, far sooner than a look at each value could."""
    try:
        raw = text.encode()
    except UnicodeEncodeError:
        return False
    separators = b"\n" * len(sentence.comments) + _ROW * (len(sentence) + len(sentence.extras)) + b"\n"
    return (
        raw.translate(None, _ORDINARY_BYTES) == separators
        and "\t\t" not in text
        and "\t\n" not in text
        and text.find(" ", text.find("\t")) < 0
        and all(comment.startswith("#") for comment in sentence.comments)
    )


def _check_values(sentence: Sentence) -> None:
    for comment in sentence.comments:
        if not _COMMENT.fullmatch(comment):
            raise InputError(f"the comment {comment!r} cannot be written: it must start with # and be one line of text")
    for row in sentence.rows():
        for column, cell in zip(DEFAULT_FIELDS, row, strict=True):
            if not _CELL.fullmatch(cell):
                cause = "CoNLL-U holds no empty value, tab, line break or NUL, and no space at either end of a value"
                where = f" of sentence {sentence.sent_id}" if sentence.sent_id else ""
                raise InputError(f"word {row[0]}{where}: the {column.upper()} {cell!r} cannot be written. {cause}")
