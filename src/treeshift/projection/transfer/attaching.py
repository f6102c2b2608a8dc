"""Attach function words and punctuation to the tree of content words, as the pack says."""

from collections.abc import Iterable

from treeshift.projection.rules.packs import Attachment
from treeshift.projection.rules.words import FIXED, FUNCTION_RELATIONS, PUNCTUATION, Listed
from treeshift.projection.transfer.repair import LOOSE, ROOT, Draft

_MODIFIERS = frozenset({"advmod", "amod", "clf", "compound", "det", "fixed", "flat", "nmod:poss", "nummod"})
_PHRASE = _MODIFIERS | {"acl", "nmod"}
_CLAUSE = _PHRASE | {"appos", "csubj", "expl", "iobj", "nsubj", "obj", "obl", "xcomp"}
# A function word stands at the edge of its phrase. These are the relations by which its neighbour may hang from
# the head of that phrase: in "in the big house", "in" reaches "house" through an `amod`.
_INSIDE = {
    "case": _MODIFIERS,
    "det": _MODIFIERS,
    "nmod": frozenset({"amod", "compound", "nummod"}),
    "clf": _PHRASE,
    "cop": _PHRASE,
    "aux": frozenset({"advmod", "compound", "obj", "obl"}),
    "advmod": frozenset({"obl"}),
    "nsubj": _CLAUSE,
    "obj": _CLAUSE,
    "obl": _CLAUSE,
    "mark": _CLAUSE,
    "cc": _CLAUSE | {"advcl"},
}
_TRUSTED = frozenset({"aux", "cc", "cop", "mark"})  # their heads are far off, so a link says more than a neighbour


def attach_listed(draft: Draft, listed: Listed, projected: dict[int, tuple[int | None, str]]) -> None:
    """`projected` has the head and the relation that a word's link would give it."""
    words = range(len(listed))
    nearest = {"left": _nearest_hosts(draft, words), "right": _nearest_hosts(draft, reversed(words))}
    for word, entry in enumerate(listed):
        if not entry or draft.heads[word] != LOOSE:
            continue
        head, deprel = projected.get(word, (None, ""))
        if (first := _expression_start(draft, listed, word)) is not None:
            draft.set(word, first, "fixed", entry.upos)
        elif head is not None and _agrees(entry, deprel, head > word):
            draft.set(word, head, deprel, entry.upos)
        else:
            neighbour = nearest[entry.head][word]
            if neighbour is None:
                neighbour = nearest["left" if entry.head == "right" else "right"][word]
            assert neighbour is not None  # the root is a host
            draft.set(word, _head_of_phrase(draft, word, neighbour, entry), entry.deprel, entry.upos)


def _nearest_hosts(draft: Draft, words: Iterable[int]) -> dict[int, int | None]:
    """For each word, the last content word before it in this order."""
    hosts: dict[int, int | None] = {}
    last = None
    for word in words:
        hosts[word] = last
        if draft.heads[word] != LOOSE and draft.deprels[word] not in FUNCTION_RELATIONS:
            last = word
    return hosts


def _expression_start(draft: Draft, listed: Listed, word: int) -> int | None:
    """Adpositions in a row make one expression, as the words of a listed phrase do."""
    entry, before = listed[word], listed[word - 1] if word else None
    if not (entry and before):
        return None
    first = draft.heads[word - 1] if draft.deprels[word - 1] == "fixed" else word - 1
    opening = listed[first]
    adpositions = (
        opening
        and opening.upos == entry.upos == "ADP"
        and opening.head == entry.head
        and draft.deprels[first] == entry.deprel == "case"
    )
    return first if entry is FIXED or adpositions else None


def _agrees(entry: Attachment, deprel: str, head_is_right: bool) -> bool:
    both_trusted = {entry.deprel.partition(":")[0], deprel.partition(":")[0]} <= _TRUSTED
    return entry is PUNCTUATION or (both_trusted and head_is_right == (entry.head == "right"))


def _head_of_phrase(draft: Draft, word: int, head: int, entry: Attachment) -> int:
    inside = _INSIDE.get(entry.deprel.partition(":")[0], frozenset())
    while (above := draft.heads[head]) != ROOT and (above > word) == (head > word):
        if draft.deprels[head] not in inside and draft.deprels[head].partition(":")[0] not in inside:
            break
        head = above
    return head
