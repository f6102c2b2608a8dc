"""Attach function words and punctuation to the tree of content words, as the pack says."""

from collections.abc import Iterable

from treeshift.projection.rules.packs import Attachment
from treeshift.projection.rules.words import FIXED, FUNCTION_RELATIONS, PUNCTUATION, Attachments
from treeshift.projection.transfer.repair import ROOT, UNATTACHED, PartialTree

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


def attach_function_words(tree: PartialTree, listed: Attachments, projected: dict[int, tuple[int | None, str]]) -> None:
    """Attach each listed word that has no head yet. `projected` has the head and relation that its link suggests."""
    words = range(len(listed))
    nearest = {"left": _nearest_content_words(tree, words), "right": _nearest_content_words(tree, reversed(words))}
    for word, entry in enumerate(listed):
        if not entry or tree.heads[word] != UNATTACHED:
            continue
        head, deprel = projected.get(word, (None, ""))
        if (first := _expression_start(tree, listed, word)) is not None:
            tree.set(word, first, "fixed", entry.upos)
        elif head is not None and _trusts_link(entry, deprel, head > word):
            tree.set(word, head, deprel, entry.upos)
        else:
            neighbour = nearest[entry.head][word]
            if neighbour is None:
                neighbour = nearest["left" if entry.head == "right" else "right"][word]
            assert neighbour is not None  # there is at least the root
            tree.set(word, _head_of_phrase(tree, word, neighbour, entry), entry.deprel, entry.upos)


def _nearest_content_words(tree: PartialTree, words: Iterable[int]) -> dict[int, int | None]:
    """Map each word to the last content word that comes before it in `words`."""
    nearest: dict[int, int | None] = {}
    last = None
    for word in words:
        nearest[word] = last
        if tree.heads[word] != UNATTACHED and tree.deprels[word] not in FUNCTION_RELATIONS:
            last = word
    return nearest


def _expression_start(tree: PartialTree, listed: Attachments, word: int) -> int | None:
    """Return the first word of the fixed expression that `word` continues: a phrase, or a run of adpositions."""
    entry, before = listed[word], listed[word - 1] if word else None
    if not (entry and before):
        return None
    first = tree.heads[word - 1] if tree.deprels[word - 1] == "fixed" else word - 1
    opening = listed[first]
    adpositions = (
        opening
        and opening.upos == entry.upos == "ADP"
        and opening.head == entry.head
        and tree.deprels[first] == entry.deprel == "case"
    )
    return first if entry is FIXED or adpositions else None


def _trusts_link(entry: Attachment, deprel: str, head_is_right: bool) -> bool:
    """Whether a function word takes the arc that its link suggests, rather than attaching to a neighbour."""
    both_trusted = {entry.deprel.partition(":")[0], deprel.partition(":")[0]} <= _TRUSTED
    return entry is PUNCTUATION or (both_trusted and head_is_right == (entry.head == "right"))


def _head_of_phrase(tree: PartialTree, word: int, head: int, entry: Attachment) -> int:
    """Climb from the neighbour `head` to the head of the phrase at whose edge `word` stands."""
    inside = _INSIDE.get(entry.deprel.partition(":")[0], frozenset())
    while (above := tree.heads[head]) != ROOT and (above > word) == (head > word):
        if tree.deprels[head] not in inside and tree.deprels[head].partition(":")[0] not in inside:
            break
        head = above
    return head
