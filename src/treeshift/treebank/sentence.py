"""A CoNLL-U sentence, held as columns."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Self

from conllu.models import TokenList
from conllu.parser import DEFAULT_FIELDS, parse_token_and_metadata
from conllu.serializer import serialize_field

from treeshift.runtime.errors import InputError
from treeshift.treebank.fields import (
    BLANK,
    MAX_WORDS,
    NO_HEAD,
    UNSCORED_TAGS,
    UPOS,
    Extra,
    comment_pair,
    error_at,
    sent_id_in,
)
from treeshift.treebank.relations import relation_of
from treeshift.treebank.rows import parse_columns

__all__ = [
    "BLANK", "MAX_WORDS", "NO_HEAD", "UNSCORED_TAGS", "UPOS", "Extra", "Sentence", "comment_pair", "error_at",
]  # fmt: skip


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
        """Return a sentence with no tree yet."""
        if isinstance(forms, str):
            raise InputError(f"a sentence is a list of words, not one string: {forms!r}")
        if upos is not None and len(upos) != len(forms):
            raise InputError(f"{len(forms)} words but {len(upos)} tags")
        blanks = (BLANK,) * len(forms)
        tags = blanks if upos is None else tuple(upos)
        return cls(tuple(forms), blanks, tags, blanks, blanks, (NO_HEAD,) * len(forms), blanks, blanks, blanks)

    @classmethod
    def from_lines(cls, lines: list[str], file: str, start: int) -> Self:
        """Read a sentence's comments and rows, which begin at line `start` of `file`."""
        return cls(*parse_columns(lines, file, start), file, start)

    @classmethod
    def from_tokenlist(cls, tokens: TokenList) -> Self:
        """Convert from the `conllu` library, with the checks that a file gets. A missing column is blank."""
        comments = [f"# {key}" if value is None else f"# {key} = {value}" for key, value in tokens.metadata.items()]
        rows = ["\t".join(serialize_field(token.get(column)) for column in DEFAULT_FIELDS) for token in tokens]
        return cls.from_lines([*comments, *rows], "<TokenList>", 1)

    def to_tokenlist(self) -> TokenList:
        """Convert to what `conllu.parse` would give, but keep the comments that have no value."""
        text = "\n".join([*self.comments, *map("\t".join, self.rows())])
        return parse_token_and_metadata(text, metadata_parsers={"__fallback__": lambda *pair: pair})

    def rows(self) -> Iterable[tuple[str, ...]]:
        """Return the ten cells of each row, ranges and empty nodes included."""
        ids, heads = map(_cell_of, range(1, len(self) + 1)), map(_cell_of, self.heads)
        columns = ids, self.forms, self.lemmas, self.upos, self.xpos, self.feats, heads, self.deprels, self.deps
        words = zip(*columns, self.misc, strict=True)
        if not self.extras:
            return words
        rows: list[tuple[str, ...]] = list(words)
        for extra in reversed(self.extras):
            rows.insert(extra.words_before, extra.fields)
        return rows

    def __len__(self) -> int:
        return len(self.forms)

    @property
    def relations(self) -> tuple[str, ...]:
        """Each DEPREL without its subtype, as it is trained on and scored."""
        return tuple(map(relation_of, self.deprels))

    @property
    def sent_id(self) -> str | None:
        return sent_id_in(self.comments)

    def with_tree(self, heads: Sequence[int], deprels: Sequence[str]) -> Self:
        """Return the same words under another tree, without the DEPS and empty nodes that described the old one."""
        ranges = (extra for extra in self.extras if "." not in extra.fields[0])
        extras = tuple(Extra(before, (*fields[:8], BLANK, fields[9])) for before, fields in ranges)
        return replace(self, heads=tuple(heads), deprels=tuple(deprels), deps=(BLANK,) * len(self), extras=extras)

    def with_comments(self, comments: Sequence[str]) -> Self:
        """Return the sentence under other comments. An error still names the line that its word was read from."""
        line = self.line if self.one_line else self.line + len(self.comments) - len(comments)
        return replace(self, comments=tuple(comments), line=line)

    def error(self, cause: str, word: int = 0) -> InputError:
        """Return an error at the line of the word with this 0-based index."""
        rows_before = word + sum(extra.words_before <= word for extra in self.extras)
        line = self.line if self.one_line else self.line + len(self.comments) + rows_before
        return error_at(self.file, line, self.sent_id, cause)


@cache
def _cell_of(number: int) -> str:
    return BLANK if number == NO_HEAD else str(number)
