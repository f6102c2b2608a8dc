"""Find the subtrees that a rule matches, in a tree that can be edited in place."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from treeshift.projection.rules.format import Node, Rule
from treeshift.projection.rules.packs import english_pack, fold_case
from treeshift.treebank.sentence import BLANK, Sentence


@dataclass(slots=True, eq=False)
class Word:
    form: str
    lemma: str
    upos: str
    deprel: str
    origin: tuple[int, ...]  # the 0-based English words that it came from
    offset: float = 0  # from the head: negative on its left
    placeholder: bool = False
    dropped: bool = False
    head: "Word | None" = None
    dependents: list["Word"] = field(default_factory=list)

    def attach_to(self, head: "Word | None") -> None:
        if self.head:
            self.head.dependents.remove(self)
        self.head = head
        if head:
            head.dependents.append(self)


Binding = dict[str, Word]
"""The word that each name in a rule stands for."""


def words_of(tree: Sentence) -> list[Word]:
    """Return the tree as linked words. A word with no lemma takes its form as one."""
    columns = zip(tree.forms, tree.lemmas, tree.upos, tree.deprels, strict=True)
    words = [
        Word(form, fold_case(form if lemma == BLANK else lemma), upos, deprel, (index,))
        for index, (form, lemma, upos, deprel) in enumerate(columns)
    ]
    for number, (word, head) in enumerate(zip(words, tree.heads, strict=True), 1):
        word.offset = number - head
        word.attach_to(words[head - 1] if head else None)
    return words


def fits(word: Word, node: Node) -> bool:
    """Whether the word has the tag, relation, lemma and class that this line of a rule asks for."""
    if node.tags and word.upos not in node.tags:
        return False
    if node.relations and word.deprel not in node.relations and word.deprel.partition(":")[0] not in node.relations:
        return False
    if node.lemmas and word.lemma not in node.lemmas:
        return False
    if word.placeholder:  # it can block a rule, but is never rewritten
        return node.absent and node.word_class in (None, word.form)
    return not node.word_class or node.word_class in english_pack().classes_of.get(word.lemma, ())


def bindings_at(word: Word, rule: Rule) -> Iterable[Binding]:
    """Yield each way to match the rule's other lines, given a word that fits its first."""
    bindings: Iterable[Binding] = [{rule.match[0].name: word}]
    for node in rule.match[1:]:
        bindings = _extend(bindings, node)
    return bindings


def _extend(bindings: Iterable[Binding], node: Node) -> Iterator[Binding]:
    """Yield the bindings that also satisfy one more line of the rule."""
    for binding in bindings:
        candidates = binding[node.head or ""].dependents
        fitting = [word for word in candidates if fits(word, node) and word not in binding.values()]
        if not fitting and (node.optional or node.absent):
            yield binding
        elif not node.absent:
            yield from (binding | {node.name: word} for word in fitting)
