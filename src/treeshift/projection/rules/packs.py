"""A language pack: word lists, word order, and the rules that are switched on."""

import functools
import unicodedata
from collections import defaultdict
from functools import cached_property
from pathlib import Path
from typing import Annotated, Literal, Self

from annotated_types import MinLen
from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from treeshift.projection.rules.documents import Document, Record, Spaced, Words
from treeshift.projection.rules.format import Relation, Relations, Rule, WordClass, known_class, known_tag
from treeshift.runtime.errors import InputError

_FOLDER = Path(__file__).parent

Side = Literal["left", "right"]
Blank = BeforeValidator(lambda section: section or {})


def _between_commas(text: object) -> object:
    return [part for part in text.split(",") if part.strip()] if isinstance(text, str) else text


class Attachment(Record):
    """What a word is, and on which side its head stands."""

    upos: Annotated[str, AfterValidator(known_tag)]
    deprel: Relation
    head: Side

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.deprel.partition(":")[0] == "root":
            raise ValueError("a word that has a head cannot be 'root'")
        return self


class FunctionWords(Attachment):
    classes: Annotated[tuple[Annotated[str, AfterValidator(known_class)], ...], Spaced] = ()
    words: Words = ()
    phrases: Annotated[tuple[Annotated[Words, MinLen(2)], ...], BeforeValidator(_between_commas)] = ()


class Order(Record):
    """Relations from left to right, on each side of the head. Others keep their English side, and stand outermost."""

    before: Relations = ()
    after: Relations = ()
    free: Relations = ()  # those that often stand on the other side too

    @cached_property
    def places(self) -> dict[str, int]:
        """Negative before the head, and larger with the distance from it."""
        before = {relation: place for place, relation in enumerate(self.before, -len(self.before))}
        return before | {relation: place for place, relation in enumerate(self.after, 1)}

    def place(self, deprel: str) -> int:
        return self.places.get(deprel) or self.places.get(deprel.partition(":")[0], 0)

    def fixed_side(self, deprel: str) -> int:
        """-1 before the head, 1 after it, and 0 if either will do."""
        place = 0 if deprel in self.free or deprel.partition(":")[0] in self.free else self.place(deprel)
        return (place > 0) - (place < 0)

    @model_validator(mode="after")
    def _check(self) -> Self:
        listed = self.before + self.after
        if twice := [relation for relation in self.places if listed.count(relation) > 1]:
            raise ValueError(f"'{twice[0]}' is listed twice")
        return self


class Pack(Record):
    name: str
    labelled_by: str
    classes: Annotated[dict[WordClass, Words], Blank] = Field(default_factory=dict)
    order: Annotated[Order, Blank] = Order()
    function_words: Annotated[tuple[FunctionWords, ...], Spaced] = ()
    compound_head: Literal["first", "last"] = "last"
    unlinked: Attachment = Attachment(upos="NOUN", deprel="nmod", head="right")
    rules: Words = ()
    own_rules: Annotated[dict[str, Rule], Blank] = Field(default_factory=dict)
    derivations: Annotated[dict[str, dict[str, str]], Blank] = Field(default_factory=dict)

    @cached_property
    def classes_of(self) -> dict[str, frozenset[str]]:
        """By folded form."""
        classes = defaultdict(set)
        for name, words in self.classes.items():
            for word in words:
                classes[fold(word)].add(name)
        return {word: frozenset(names) for word, names in classes.items()}

    @cached_property
    def attachments(self) -> dict[str, Attachment]:
        """By folded form. The first entry that lists a word decides."""
        members: dict[str, Words] = dict(self.classes.items())
        return {
            fold(word): entry
            for entry in reversed(self.function_words)
            for words in (entry.words, *(members.get(name, ()) for name in entry.classes))
            for word in words
        }

    @cached_property
    def phrases(self) -> dict[str, list[tuple[tuple[str, ...], Attachment]]]:
        """By their first word, the longest first."""
        entries = [(tuple(map(fold, phrase)), entry) for entry in self.function_words for phrase in entry.phrases]
        phrases: dict[str, list[tuple[tuple[str, ...], Attachment]]] = {}
        for phrase, entry in sorted(entries, key=lambda item: -len(item[0])):
            phrases.setdefault(phrase[0], []).append((phrase, entry))
        return phrases

    @cached_property
    def switched_on(self) -> dict[str, Rule]:
        """In the order in which they are applied."""
        available = universal_rules() | self.own_rules
        return {name: available[name] for name in self.rules}

    def changed(self, **fields: object) -> "Pack":
        return Pack.model_validate({name: getattr(self, name) for name in Pack.model_fields} | fields)


EMPTY = Pack(name="none", labelled_by="nobody")


@functools.lru_cache(1 << 17)
def fold(form: str) -> str:
    """Lists match whatever the case, and however an accent or a nukta is encoded."""
    return unicodedata.normalize("NFC", form).lower()


def bundled() -> dict[str, Path]:
    return {path.stem: path for path in sorted((_FOLDER / "languages").glob("*.yaml"))}


def pack_path(name: str) -> Path:
    """A bundled pack's code, or a file."""
    path = bundled().get(name, Path(name))
    if not path.exists():
        raise InputError(f"{name}: neither a file nor one of the bundled packs ({', '.join(bundled())})")
    return path


def read_pack(path: Path) -> Pack:
    document = Document.read(path)
    pack = document.parse(Pack)
    available = universal_rules() | pack.own_rules
    for index, name in enumerate(pack.rules):
        if name not in available:
            raise document.error(["rules", index], f"there is no rule '{name}'. There are: {' '.join(available)}")
    for name, rule in pack.own_rules.items():
        tables = english().derivations | pack.derivations
        for index, node in enumerate(rule.rewrite):
            if node.table and node.table not in tables:
                cause = f"there is no table '{node.table}'. There are: {' '.join(tables)}"
                raise document.error(["own_rules", name, "rewrite", index], cause)
    return pack


@functools.cache
def english() -> Pack:
    return read_pack(bundled()["en"])


@functools.cache
def universal_rules() -> dict[str, Rule]:
    return Document.read(_FOLDER / "rules.yaml").parse(dict[str, Rule])
