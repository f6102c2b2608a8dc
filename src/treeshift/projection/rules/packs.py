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
MayBeEmpty = BeforeValidator(lambda section: section or {})
"""A heading with nothing under it is an empty section."""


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
        """Each listed relation's place: -1, -2, … outward before the head, and 1, 2, … after it."""
        before = {relation: place for place, relation in enumerate(self.before, -len(self.before))}
        return before | {relation: place for place, relation in enumerate(self.after, 1)}

    def place(self, deprel: str) -> int:
        """Return the place of this subtype, else of its relation, else 0."""
        return self.places.get(deprel) or self.places.get(deprel.partition(":")[0], 0)

    def fixed_side(self, deprel: str) -> int:
        """Return -1 for a relation that stands before its head, 1 after it, and 0 if either side will do."""
        place = 0 if deprel in self.free or deprel.partition(":")[0] in self.free else self.place(deprel)
        return (place > 0) - (place < 0)

    @model_validator(mode="after")
    def _check(self) -> Self:
        listed = self.before + self.after
        if twice := [relation for relation in self.places if listed.count(relation) > 1]:
            raise ValueError(f"'{twice[0]}' is listed twice")
        return self


class Pack(Record):
    """What DUSTer knows of one language. docs/duster.md describes each field."""

    name: str
    labelled_by: str
    classes: Annotated[dict[WordClass, Words], MayBeEmpty] = Field(default_factory=dict)
    order: Annotated[Order, MayBeEmpty] = Order()
    function_words: Annotated[tuple[FunctionWords, ...], Spaced] = ()
    compound_head: Literal["first", "last"] = "last"
    unlinked: Attachment = Attachment(upos="NOUN", deprel="nmod", head="right")
    rules: Words = ()
    own_rules: Annotated[dict[str, Rule], MayBeEmpty] = Field(default_factory=dict)
    derivations: Annotated[dict[str, dict[str, str]], MayBeEmpty] = Field(default_factory=dict)

    @cached_property
    def classes_of(self) -> dict[str, frozenset[str]]:
        """The classes of each word, by its folded form."""
        classes = defaultdict(set)
        for name, words in self.classes.items():
            for word in words:
                classes[fold_case(word)].add(name)
        return {word: frozenset(names) for word, names in classes.items()}

    @cached_property
    def attachments(self) -> dict[str, Attachment]:
        """The entry of each function word, by its folded form. The first entry that lists a word decides."""
        members: dict[str, Words] = dict(self.classes.items())
        return {
            fold_case(word): entry
            for entry in reversed(self.function_words)
            for words in (entry.words, *(members.get(name, ()) for name in entry.classes))
            for word in words
        }

    @cached_property
    def phrases(self) -> dict[str, list[tuple[tuple[str, ...], Attachment]]]:
        """The phrases that start with each word, the longest first, with their entries."""
        entries = [(tuple(map(fold_case, phrase)), entry) for entry in self.function_words for phrase in entry.phrases]
        phrases: dict[str, list[tuple[tuple[str, ...], Attachment]]] = {}
        for phrase, entry in sorted(entries, key=lambda item: -len(item[0])):
            phrases.setdefault(phrase[0], []).append((phrase, entry))
        return phrases

    @cached_property
    def active_rules(self) -> dict[str, Rule]:
        """The rules that are switched on, in the order in which they apply."""
        available = universal_rules() | self.own_rules
        return {name: available[name] for name in self.rules}

    def with_fields(self, **fields: object) -> "Pack":
        """Return a validated copy with these fields replaced."""
        return Pack.model_validate({name: getattr(self, name) for name in Pack.model_fields} | fields)


EMPTY_PACK = Pack(name="none", labelled_by="nobody")


@functools.lru_cache(1 << 17)
def fold_case(form: str) -> str:
    """Return the form in NFC and lower case, so that lists match however an accent or a nukta is encoded."""
    return unicodedata.normalize("NFC", form).lower()


def bundled() -> dict[str, Path]:
    """Return the file of each bundled pack, by language code."""
    return {path.stem: path for path in sorted((_FOLDER / "languages").glob("*.yaml"))}


def pack_path(name: str) -> Path:
    """Return the file of a pack, given a bundled pack's code or a path."""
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
        tables = english_pack().derivations | pack.derivations
        for index, node in enumerate(rule.rewrite):
            if node.table and node.table not in tables:
                cause = f"there is no table '{node.table}'. There are: {' '.join(tables)}"
                raise document.error(["own_rules", name, "rewrite", index], cause)
    return pack


@functools.cache
def english_pack() -> Pack:
    return read_pack(bundled()["en"])


@functools.cache
def universal_rules() -> dict[str, Rule]:
    return Document.read(_FOLDER / "rules.yaml").parse(dict[str, Rule])
