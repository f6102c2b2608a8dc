"""The rule format: a subtree to find in English, and the subtree that takes its place in E′."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import AfterValidator, Field, PlainValidator, model_validator

from treeshift.projection.rules.documents import Record, Spaced
from treeshift.treebank.relations import UD_RELATIONS
from treeshift.treebank.sentence import UPOS

WordClass = Literal[
    "AspectV", "ChangeOfStateV", "Complement", "DirectionP", "DirectionV", "FunctionalDet", "FunctionalN", "LightVB",
    "LocationV", "ModalV", "MotionV", "Neg", "Oblique", "Pleonastic", "PsychV", "TenseV",
]  # fmt: skip
Divergence = Literal["light verb", "manner", "structural", "categorial", "head swapping", "thematic"]
CLASSES: tuple[WordClass, ...] = get_args(WordClass)
DIVERGENCES: tuple[Divergence, ...] = get_args(Divergence)
TYPE_ONE = DIVERGENCES[:3]

_ABSENT = "no"
_SHAPE = 'NAME[?] [TAG|...] [(Class)] ["lemma|..."] [relation|...] [of NAME] [from NAME+...] [as TABLE]'
_LINE = re.compile(
    r"""(?P<name>[a-z]+)(?P<optional>\?)?
    (?:\ (?P<tags>[A-Z|]+))?
    (?:\ \((?P<word_class>\w+)\))?
    (?:\ "(?P<lemmas>[^"\ ]+)")?
    (?:\ (?!(?:of|from|as)\b)(?P<relations>[a-z:|]+))?
    (?:\ of\ (?P<head>[a-z]+))?
    (?:\ from\ (?P<sources>[a-z+]+))?
    (?:\ as\ (?P<table>[a-z]+))?""",
    re.VERBOSE,
)


def known_relation(deprel: str) -> str:
    if not re.fullmatch(r"[a-z]+(:[a-z]+)?", deprel) or deprel.partition(":")[0] not in UD_RELATIONS:
        raise ValueError(f"'{deprel}' is not a UD relation")
    return deprel


def known_tag(tag: str) -> str:
    if tag not in UPOS:
        raise ValueError(f"'{tag}' is not a UD tag. They are: {' '.join(UPOS)}")
    return tag


def known_class(name: str) -> str:
    if name not in CLASSES:
        raise ValueError(f"'{name}' is not a class. They are: {' '.join(CLASSES)}")
    return name


@dataclass(frozen=True, slots=True)
class Node:
    """One line of a rule, which describes one word."""

    name: str
    optional: bool = False
    tags: tuple[str, ...] = ()
    word_class: str | None = None
    lemmas: tuple[str, ...] = ()
    relations: tuple[str, ...] = ()
    head: str | None = None
    sources: tuple[str, ...] = ()
    table: str | None = None

    @classmethod
    def parse(cls, line: Any) -> Self:
        found = _LINE.fullmatch(" ".join(line.split())) if isinstance(line, str) else None
        if not found:
            raise ValueError(f"cannot read '{line}'. A line is: {_SHAPE}")

        def parts(group: str, separator: str = "|") -> tuple[str, ...]:
            return tuple(found[group].split(separator)) if found[group] else ()

        return cls(
            found["name"],
            bool(found["optional"]),
            tuple(map(known_tag, parts("tags"))),
            found["word_class"] and known_class(found["word_class"]),
            tuple(map(str.lower, parts("lemmas"))),
            tuple(map(known_relation, parts("relations"))),
            found["head"],
            parts("sources", "+"),
            found["table"],
        )

    @property
    def absent(self) -> bool:
        """Whether the line describes a word that must not be there."""
        return self.name == _ABSENT


Relation = Annotated[str, AfterValidator(known_relation)]
Relations = Annotated[tuple[Relation, ...], Spaced]
Nodes = Annotated[tuple[Annotated[Node, PlainValidator(Node.parse)], ...], Field(min_length=1)]


class Rule(Record):
    """`match` lists heads before their dependents; `rewrite` lists words from left to right."""

    divergence: Divergence
    change: Literal["expansion", "contraction"] | None = None
    paper: str | None = None
    example: str | None = None
    match: Nodes
    rewrite: Nodes
    raises: Relations = UD_RELATIONS  # which of the old head's other dependents go to the new head; by default all

    @property
    def type(self) -> Literal["I", "II"]:
        """The paper's type: I changes the string that is aligned, and II the tree that is projected."""
        return "I" if self.divergence in TYPE_ONE else "II"

    @cached_property
    def top(self) -> Node:
        """The head of the rewrite."""
        return next(node for node in self.rewrite if not node.head)

    @cached_property
    def target_classes(self) -> frozenset[str]:
        """The classes of which the translation must have a word, for the rule to apply."""
        return frozenset(node.word_class for node in self.rewrite if node.word_class)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if (self.change is None) == (self.type == "I"):
            raise ValueError(f"'change' is needed for, and only for, these divergences: {', '.join(TYPE_ONE)}")
        _check_rewrite(self.rewrite, _check_match(self.match))
        return self


def _require(condition: object, node: Node, cause: str) -> None:
    if not condition:
        raise ValueError(f"'{node.name}' {cause}")


def _check_match(nodes: tuple[Node, ...]) -> dict[str, Node]:
    """Check a rule's `match`, and return its words by name."""
    first, *others = nodes
    _require(not (first.head or first.optional or first.absent), first, "comes first, so it is the head of the match")
    matched = {first.name: first}
    for node in others:
        _require(node.name not in matched, node, "is matched twice")
        head = matched.get(node.head or "")
        _require(head and not head.optional, node, "needs 'of' and an earlier word that is not optional")
        if not node.absent:
            matched[node.name] = node
    for node in nodes:
        _require(not (node.sources or node.table), node, "has 'from' or 'as', which belong in the rewrite")
    return matched


def _check_rewrite(nodes: tuple[Node, ...], matched: dict[str, Node]) -> None:
    heads = {node.name: node.head for node in nodes}
    old_top = next(iter(matched))
    optional = {name for name, node in matched.items() if node.optional}
    tops = [node for node in nodes if not node.head]
    if len(tops) != 1 or len(heads) < len(nodes):
        raise ValueError("the rewrite must name each word once, and have just one word without 'of'")
    for node in nodes:
        _require(not (node.optional or node.absent), node, "has '?' or 'no', which belong in the match")
        _require(
            max(map(len, (node.tags, node.lemmas, node.relations))) < 2, node, "has '|', which belongs in the match"
        )
        _require(set(node.sources) <= matched.keys() - optional, node, "can come only from words that always match")
        if node.name not in matched:
            _require(
                node.tags and (node.word_class or node.lemmas), node, "is new, so it needs a tag and a class or lemma"
            )
            _require(node.relations or not node.head, node, "is new, so it needs a relation")
            _require(not node.table, node, "is new, so it cannot be looked up in a table")
        if node.head:
            _require(node.relations or node.name != old_top, node, "was the head, so it needs a new relation")
            _require(node.head in heads.keys() - optional, node, "needs a head that is in the rewrite and not optional")
        else:
            _require(node.name not in optional, node, "is optional, so it cannot be the head of the rewrite")
        above = node.head
        for _ in nodes:  # without a cycle, this many steps climb past the top
            above = heads.get(above) if above else None
        _require(not above, node, "hangs from a cycle")
