"""A CoNLL-U sentence, held as columns."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from conllu.models import TokenList
from conllu.parser import DEFAULT_FIELDS, parse_pair_value, parse_token_and_metadata
from conllu.serializer import serialize_field

from treeshift.runtime.errors import InputError
from treeshift.treebank.relations import relation_of

UPOS = (
    "ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM",
    "PART", "PRON", "PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "X",
)  # fmt: skip
UNSCORED_TAGS = ("PUNCT", "SYM")
BLANK = "_"
NO_HEAD = -1
MAX_WORDS = 2000


class Extra(NamedTuple):
    """A range line or an empty node: kept in files, never counted as a word."""

    words_before: int
    fields: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Sentence:
    """Each column has one entry a word. Heads count from 1, as in the file, and 0 is the root."""

    forms: tuple[str, ...]
    lemmas: tuple[str, ...]
    upos: tuple[str, ...]
    xpos: tuple[str, ...]
    feats: tuple[str, ...]
    heads: tuple[int, ...]
    deprels: tuple[str, ...]
    deps: tuple[str, ...]
    misc: tuple[str, ...]
    comments: tuple[str, ...] = ()
    extras: tuple[Extra, ...] = ()
    file: str = field(default="<input>", compare=False)
    line: int = field(default=1, compare=False)
    one_line: bool = field(default=False, compare=False)

    @classmethod
    def of(cls, forms: Sequence[str], upos: Sequence[str] | None = None) -> Self:
        """A sentence with no tree yet."""
        if upos is not None and len(upos) != len(forms):
            raise InputError(f"{len(forms)} words but {len(upos)} tags")
        blanks = (BLANK,) * len(forms)
        tags = blanks if upos is None else tuple(upos)
        return cls(tuple(forms), blanks, tags, blanks, blanks, (NO_HEAD,) * len(forms), blanks, blanks, blanks)

    @staticmethod
    def from_tokenlist(tokens: TokenList) -> "Sentence":
        """Checked like a sentence in a file. A column that the tokens lack is blank."""
        from treeshift.treebank.rows import sentence_of  # which imports this module

        comments = [f"# {key}" if value is None else f"# {key} = {value}" for key, value in tokens.metadata.items()]
        rows = ["\t".join(serialize_field(token.get(column)) for column in DEFAULT_FIELDS) for token in tokens]
        return sentence_of("<TokenList>", 1, [*comments, *rows])

    def to_tokenlist(self) -> TokenList:
        """As `conllu.parse` gives it, but comments without a value are kept."""
        from treeshift.treebank.writing import serialize  # which imports this module

        return parse_token_and_metadata(serialize(self), metadata_parsers={"__fallback__": lambda *pair: pair})

    def __len__(self) -> int:
        return len(self.forms)

    @property
    def relations(self) -> tuple[str, ...]:
        """DEPREL without subtypes, as it is trained on and scored."""
        return tuple(map(relation_of, self.deprels))

    @property
    def sent_id(self) -> str | None:
        return sent_id_in(self.comments)

    def with_tree(self, heads: Sequence[int], deprels: Sequence[str]) -> Self:
        """The same words under another tree. DEPS described the old one, so it is cleared."""
        extras = tuple(Extra(before, (*fields[:8], BLANK, fields[9])) for before, fields in self.extras)
        return replace(self, heads=tuple(heads), deprels=tuple(deprels), deps=(BLANK,) * len(self), extras=extras)

    def error(self, cause: str, word: int = 0) -> InputError:
        """An error at the line of the word with this 0-based index."""
        rows_before = word + sum(extra.words_before <= word for extra in self.extras)
        line = self.line if self.one_line else self.line + len(self.comments) + rows_before
        return error_at(self.file, line, self.sent_id, cause)


def comment_pair(comment: str) -> tuple[str, str | None]:
    return parse_pair_value(comment.removeprefix("#"))


def sent_id_in(lines: Sequence[str]) -> str | None:
    return next((value for key, value in map(comment_pair, lines) if key == "sent_id"), None)


def error_at(file: str, line: int, sent_id: str | None, cause: str) -> InputError:
    return InputError(f"{file}, line {line}{f' (sent_id {sent_id})' if sent_id else ''}: {cause}")
