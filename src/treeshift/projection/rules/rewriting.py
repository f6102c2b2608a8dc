"""Apply a pack's rules and word order to English trees, which gives pseudo-English (E′)."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from treeshift.projection.pairs import Pair
from treeshift.projection.rules.format import Node, Rule
from treeshift.projection.rules.matching import Binding, Word, bindings_at, fits, words_of
from treeshift.projection.rules.packs import Order, Pack, english_pack, fold_case
from treeshift.projection.rules.pseudo_english import Application, PseudoEnglish
from treeshift.reordering.linearisation import lay_out
from treeshift.treebank.arrays import TreeArrays, Vocabulary, offsets_of
from treeshift.treebank.sentence import MAX_WORDS, Sentence

_Derivations = dict[str, dict[str, str]]  # by the name of a table, the word that each lemma gives
_Applied = list[tuple[str, list[Word]]]  # the name of a rule, and the placeholders that it added


def rewrite(pairs: Sequence[Pair], pack: Pack) -> list[PseudoEnglish]:
    """Return E′ for each pair. The translation decides which rules may apply."""
    tables = dict(english_pack().derivations)
    for name, additions in pack.derivations.items():
        tables[name] = tables.get(name, {}) | additions
    rewritten = [_apply_rules(pair, pack, tables) for pair in pairs]
    orders = _linearise([words for words, _ in rewritten], pack.order)
    return [_to_pseudo_english(words, applied) for words, (_, applied) in zip(orders, rewritten, strict=True)]


def _apply_rules(pair: Pair, pack: Pack, tables: _Derivations) -> tuple[list[Word], _Applied]:
    """Return the words that the rules leave or add. Each rule is tried once at each word, so rules cannot loop."""
    words = words_of(pair.english)
    target_classes = {name for form in pair.target.forms for name in pack.classes_of.get(fold_case(form), ())}
    applied: _Applied = []
    for name, rule in pack.active_rules.items():
        if not rule.target_classes <= target_classes:
            continue
        for word in tuple(words):
            if not word.dropped and fits(word, rule.match[0]):
                for binding in bindings_at(word, rule):
                    if (forms := _derive_forms(rule, binding, tables)) is not None:
                        new = _replace_match(rule, binding, forms)
                        words += new
                        applied.append((name, [word for word in new if word.placeholder]))
                        break
    return [word for word in words if not word.dropped], applied


def _derive_forms(rule: Rule, binding: Binding, tables: _Derivations) -> dict[str, str] | None:
    """Look up the rule's derived forms, or return None if one is missing. In a table, `*` is any other lemma."""
    forms = {}
    for node in rule.rewrite:
        if node.table and node.name in binding:
            table = tables[node.table]
            key = " ".join(binding[name].lemma for name in node.sources or [node.name])
            if key not in table and "*" not in table:
                return None
            forms[node.name] = table[key] if key in table else table["*"].replace("*", key)
    return forms


def _replace_match(rule: Rule, binding: Binding, forms: dict[str, str]) -> list[Word]:
    """Put the rewrite in the place of the match, and return the new words."""
    old_top = binding[rule.match[0].name]
    above, deprel, offset = old_top.head, old_top.deprel, old_top.offset
    origins = {name: word.origin for name, word in binding.items()}
    matched = {node.name for node in rule.match}
    nodes = [node for node in rule.rewrite if node.name in binding or node.name not in matched]
    words = {node.name: binding.get(node.name) or _new_word(node) for node in nodes}
    top = words[rule.top.name]

    _move_dependents(binding, words, top, old_top, rule.raises)
    places = {node.name: place for place, node in enumerate(nodes)}
    for node in nodes:
        word = words[node.name]
        if node.sources:
            word.origin = tuple(sorted({origin for name in node.sources for origin in origins[name]}))
        if node.name in binding and (lemma := forms.get(node.name) or next(iter(node.lemmas), None)):
            # "turns again" gives "returns": a word that keeps its tag keeps a regular ending.
            regular = not node.tags and fold_case(word.form).startswith(word.lemma)
            word.form, word.lemma = lemma + (word.form[len(word.lemma) :] if regular else ""), fold_case(lemma)
        word.upos = node.tags[0] if node.tags else word.upos
        if node.head:
            word.attach_to(words[node.head])
            if node.relations:  # a dependent that the rule merely keeps stays where it is
                word.offset = _offset(node, places[node.name] - places[node.head])
        if node.relations:
            word.deprel = node.relations[0]
        elif not node.head:
            word.deprel = deprel
    top.attach_to(above)
    top.offset = offset
    return [word for name, word in words.items() if name not in binding]


def _move_dependents(old: Binding, new: Binding, top: Word, old_top: Word, raises: Sequence[str]) -> None:
    """Drop the matched words that the rewrite leaves out, and move unnamed dependents to the phrase's new head."""
    for word in old.values():
        word.dropped = word not in new.values()
        for dependent in tuple(word.dependents) if word is not top else ():
            raised = word is old_top and (dependent.deprel in raises or dependent.deprel.partition(":")[0] in raises)
            if (word.dropped or raised) and dependent not in old.values():
                dependent.attach_to(top)
        if word.dropped:
            word.attach_to(None)


def _offset(node: Node, steps: int) -> float:
    """Return a word's offset from its head: outermost for a marker such as a preposition, else innermost."""
    return steps * (MAX_WORDS / 10 if node.relations in (("case",), ("mark",)) else 0.01)


def _new_word(node: Node) -> Word:
    form = node.lemmas[0] if node.lemmas else node.word_class or ""
    return Word(form, form, node.tags[0], "dep", (), placeholder=not node.lemmas)


def _linearise(sentences: list[list[Word]], order: Order) -> list[list[Word]]:
    """Put each sentence's words in the pack's order. Siblings that it does not rank keep their English order."""
    words = [word for sentence in sentences for word in sentence]
    heads = np.array([head for sentence in sentences for head in _heads(sentence)], np.int64)
    offsets = np.array([word.offset for word in words], float)
    listed = {deprel: order.place(deprel) for deprel in {word.deprel for word in words}}
    places = np.array([listed[word.deprel] for word in words], np.int64)
    follows = np.where(places == 0, offsets > 0, places > 0)
    ranks = np.where(places == 0, len(order.places) + 1, np.abs(places))
    bounds = offsets_of([len(sentence) for sentence in sentences])
    distances = ranks * MAX_WORDS + np.abs(offsets)  # sorts siblings by rank first, and then by offset
    trees = TreeArrays(Vocabulary((), ()), bounds, heads, heads, heads, np.arange(len(words)))  # only heads are read
    laid_out = [words[index] for index in lay_out(trees, follows, distances).tolist()]
    return [laid_out[start:end] for start, end in pairwise(bounds)]


def _heads(words: list[Word]) -> list[int]:
    """Return the HEAD column for the words in this order."""
    numbers = {word: number for number, word in enumerate(words, 1)}
    return [numbers[word.head] if word.head else 0 for word in words]


def _to_pseudo_english(words: list[Word], applied: _Applied) -> PseudoEnglish:
    tree = Sentence.of([word.form for word in words], [word.upos for word in words])
    placeholders = {word: index for index, word in enumerate(words) if word.placeholder}
    return PseudoEnglish(
        tree.with_tree(_heads(words), [word.deprel for word in words]),
        tuple(word.origin for word in words),
        frozenset(placeholders.values()),
        tuple(Application(name, tuple(placeholders[word] for word in new)) for name, new in applied),
    )
