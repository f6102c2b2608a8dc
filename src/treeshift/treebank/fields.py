"""The values that CoNLL-U's columns and comments hold, and errors that point to a line."""

from collections.abc import Sequence
from typing import NamedTuple

from conllu.parser import parse_pair_value

from treeshift.runtime.errors import InputError

UPOS = (
    "ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM",
    "PART", "PRON", "PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "X",
)  # fmt: skip
UNSCORED_TAGS = ("PUNCT", "SYM")
BLANK = "_"
NO_HEAD = -1
MAX_WORDS = 2000
MAX_WORD_LENGTH = 10_000  # characters


class Extra(NamedTuple):
    """A range line or an empty node: kept in files, never counted as a word."""

    words_before: int
    fields: tuple[str, ...]


def comment_pair(comment: str) -> tuple[str, str | None]:
    """Return the key and the value of a comment such as `# sent_id = 1`."""
    return parse_pair_value(comment.removeprefix("#"))


def sent_id_in(lines: Sequence[str]) -> str | None:
    return next((value for key, value in map(comment_pair, lines) if key == "sent_id"), None)


def error_at(file: str, line: int, sent_id: str | None, cause: str) -> InputError:
    """Return an error that names the file, the line and, if it has an id, the sentence."""
    sentence = f" (sent_id {sent_id})" if sent_id else ""
    return InputError(f"{file}, line {line}{sentence}: {cause}")
