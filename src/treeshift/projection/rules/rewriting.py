"""Apply a pack's rules and word order to English trees, which gives pseudo-English (E′)."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from treeshift.projection.pairs import Links, Pair
from treeshift.projection.rules.format import Node, Rule
from treeshift.projection.rules.packs import Order, Pack, english, fold
from treeshift.reordering.linearisation import lay_out
from treeshift.treebank.arrays import TreeArrays, Vocabulary, offsets_of
from treeshift.treebank.sentence import BLANK, MAX_WORDS, Sentence

Tables = dict[str, dict[str, str]]


class Application(NamedTuple):
    rule: str
    placeholders: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Pseudo:
    """E′. A placeholder stands for any target word of a class, and has the name of the class as its form."""

    tree: Sentence
    origins: tuple[tuple[int, ...], ...]  # for each word, the 0-based English words that it came from
    placeholders: frozenset[int]
    applications: tuple[Application, ...]

    @property
    def twins(self) -> dict[int, int]:
        """For each placeholder that split off from a word and now heads it, as a light verb does, that word."""
        return {
            head - 1: word
            for word, head in enumerate(self.tree.heads)
            if head - 1 in self.placeholders and self.origins[word] and self.origins[word] == self.origins[head - 1]
        }

    def english_links(self, links: Links) -> Links:
        return sorted({(origin, target) for word, target in links for origin in self.origins[word]})

    def annotated(self) -> Sentence:
        """The tree, with the ids of each word's English words in MISC."""
        ids = (",".join(str(word + 1) for word in origin) or "None" for origin in self.origins)
        return replace(self.tree, misc=tuple(f"Origin={origin}" for origin in ids))


@dataclass(slots=True, eq=False)
class _Word:
    form: str
    lemma: str
    upos: str
    deprel: str
    origin: tuple[int, ...]
    offset: float = 0  # from the head: negative on its left
    placeholder: bool = False
    dropped: bool = False
    head: "_Word | None" = None
    dependents: list["_Word"] = field(default_factory=list)

    def hang(self, head: "_Word | None") -> None:
        if self.head:
            self.head.dependents.remove(self)
        self.head = head
        if head:
            head.dependents.append(self)


_Binding = dict[str, _Word]
_Applied = list[tuple[str, list[_Word]]]


def rewrite(pairs: Sequence[Pair], pack: Pack) -> list[Pseudo]:
    tables = {name: english().derivations.get(name, {}) | table for name, table in pack.derivations.items()}
    tables = english().derivations | tables
    rewritten = [_apply_rules(pair, pack, tables) for pair in pairs]
    orders = _lay_out([words for words, _ in rewritten], pack.order)
    return [_freeze(words, applied) for words, (_, applied) in zip(orders, rewritten, strict=True)]


def _apply_rules(pair: Pair, pack: Pack, tables: Tables) -> tuple[list[_Word], _Applied]:
    """Each rule is tried once at each word, so rules cannot loop."""
    words = _thaw(pair.english)
    present = {name for form in pair.target.forms for name in pack.classes_of.get(fold(form), ())}
    applied: _Applied = []
    for name, rule in pack.switched_on.items():
        if not rule.target_classes <= present:
            continue
        for word in tuple(words):
            if not word.dropped and _fits(word, rule.match[0]):
                for binding in _bindings(word, rule):
                    if (forms := _derive(rule, binding, tables)) is not None:
                        new = _replace(rule, binding, forms)
                        words += new
                        applied.append((name, [word for word in new if word.placeholder]))
                        break
    return [word for word in words if not word.dropped], applied


def _thaw(tree: Sentence) -> list[_Word]:
    words = [
        _Word(form, fold(form if lemma == BLANK else lemma), upos, deprel, (index,))
        for index, (form, lemma, upos, deprel) in enumerate(
            zip(tree.forms, tree.lemmas, tree.upos, tree.deprels, strict=True)
        )
    ]
    for number, (word, head) in enumerate(zip(words, tree.heads, strict=True), 1):
        word.offset = number - head
        word.hang(words[head - 1] if head else None)
    return words


def _fits(word: _Word, node: Node) -> bool:
    if node.tags and word.upos not in node.tags:
        return False
    if node.relations and word.deprel not in node.relations and word.deprel.partition(":")[0] not in node.relations:
        return False
    if node.lemmas and word.lemma not in node.lemmas:
        return False
    if word.placeholder:  # it can block a rule, but is never rewritten
        return node.absent and node.word_class in (None, word.form)
    return not node.word_class or node.word_class in english().classes_of.get(word.lemma, ())


def _bindings(word: _Word, rule: Rule) -> Iterable[_Binding]:
    bindings: Iterable[_Binding] = [{rule.match[0].name: word}]
    for node in rule.match[1:]:
        bindings = _extend(bindings, node)
    return bindings


def _extend(bindings: Iterable[_Binding], node: Node) -> Iterator[_Binding]:
    for binding in bindings:
        candidates = binding[node.head or ""].dependents
        fitting = [word for word in candidates if _fits(word, node) and word not in binding.values()]
        if not fitting and (node.optional or node.absent):
            yield binding
        elif not node.absent:
            yield from (binding | {node.name: word} for word in fitting)


def _derive(rule: Rule, binding: _Binding, tables: Tables) -> dict[str, str] | None:
    """The words that the rule looks up, or None if a table lacks one. In a table, `*` stands for any other lemma."""
    forms = {}
    for node in rule.rewrite:
        if node.table and node.name in binding:
            table = tables[node.table]
            key = " ".join(binding[name].lemma for name in node.sources or [node.name])
            if key not in table and "*" not in table:
                return None
            forms[node.name] = table[key] if key in table else table["*"].replace("*", key)
    return forms


def _replace(rule: Rule, binding: _Binding, forms: dict[str, str]) -> list[_Word]:
    """Put the rewrite in the place of the match, and return the new words."""
    old_top = binding[rule.match[0].name]
    above, deprel, offset = old_top.head, old_top.deprel, old_top.offset
    origins = {name: word.origin for name, word in binding.items()}
    matched = {node.name for node in rule.match}
    nodes = [node for node in rule.rewrite if node.name in binding or node.name not in matched]
    words = {node.name: binding.get(node.name) or _new_word(node) for node in nodes}
    top = words[rule.top.name]

    _hand_over(binding, words, top, old_top, rule.raises)
    places = {node.name: place for place, node in enumerate(nodes)}
    for node in nodes:
        word = words[node.name]
        if node.sources:
            word.origin = tuple(sorted({origin for name in node.sources for origin in origins[name]}))
        if node.name in binding and (lemma := forms.get(node.name) or next(iter(node.lemmas), None)):
            # "turns again" gives "returns": a word that keeps its tag keeps a regular ending.
            regular = not node.tags and fold(word.form).startswith(word.lemma)
            word.form, word.lemma = lemma + (word.form[len(word.lemma) :] if regular else ""), fold(lemma)
        word.upos = node.tags[0] if node.tags else word.upos
        if node.head:
            word.hang(words[node.head])
            if node.relations:  # a dependent that the rule merely keeps stays where it is
                word.offset = _offset(node, places[node.name] - places[node.head])
        word.deprel = node.relations[0] if node.relations else word.deprel if node.head else deprel
    top.hang(above)
    top.offset = offset
    return [word for name, word in words.items() if name not in binding]


def _hand_over(old: _Binding, new: _Binding, top: _Word, old_top: _Word, raises: Sequence[str]) -> None:
    """Dependents that the rule does not name belong to the phrase, and so go to its new head."""
    for word in old.values():
        word.dropped = word not in new.values()
        for dependent in tuple(word.dependents) if word is not top else ():
            raised = word is old_top and (dependent.deprel in raises or dependent.deprel.partition(":")[0] in raises)
            if (word.dropped or raised) and dependent not in old.values():
                dependent.hang(top)
        if word.dropped:
            word.hang(None)


def _offset(node: Node, steps: int) -> float:
    """A marker encloses its phrase, as a preposition does; any other word stands next to its head."""
    return steps * (MAX_WORDS / 10 if node.relations in (("case",), ("mark",)) else 0.01)


def _new_word(node: Node) -> _Word:
    form = node.lemmas[0] if node.lemmas else node.word_class or ""
    return _Word(form, form, node.tags[0], "dep", (), placeholder=not node.lemmas)


def _lay_out(sentences: list[list[_Word]], order: Order) -> list[list[_Word]]:
    words = [word for sentence in sentences for word in sentence]
    heads = np.array([head for sentence in sentences for head in _heads(sentence)], np.int64)
    offsets = np.array([word.offset for word in words], float)
    listed = {deprel: order.place(deprel) for deprel in {word.deprel for word in words}}
    places = np.array([listed[word.deprel] for word in words], np.int64)
    follows = np.where(places == 0, offsets > 0, places > 0)
    ranks = np.where(places == 0, len(order.places) + 1, np.abs(places))
    bounds = offsets_of([len(sentence) for sentence in sentences])
    trees = TreeArrays(Vocabulary((), ()), bounds, heads, heads, heads, np.arange(len(words)))  # only heads are read
    laid_out = [words[index] for index in lay_out(trees, follows, ranks * MAX_WORDS + np.abs(offsets)).tolist()]
    return [laid_out[span] for span in map(slice, bounds[:-1], bounds[1:])]


def _heads(words: list[_Word]) -> list[int]:
    numbers = {word: number for number, word in enumerate(words, 1)}
    return [numbers[word.head] if word.head else 0 for word in words]


def _freeze(words: list[_Word], applied: _Applied) -> Pseudo:
    tree = Sentence.of([word.form for word in words], [word.upos for word in words])
    placeholders = {word: index for index, word in enumerate(words) if word.placeholder}
    return Pseudo(
        tree.with_tree(_heads(words), [word.deprel for word in words]),
        tuple(word.origin for word in words),
        frozenset(placeholders.values()),
        tuple(Application(name, tuple(placeholders[word] for word in new)) for name, new in applied),
    )
