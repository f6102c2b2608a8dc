"""Make one tree of what was projected: the projective tree that keeps most arcs and suits the pack's word order."""

from typing import NamedTuple

import numpy as np

from treeshift.projection.config import RepairConfig
from treeshift.projection.rules.packs import Pack
from treeshift.projection.rules.words import Attachments
from treeshift.runtime.compiling import compiled
from treeshift.treebank.arrays import Floats, Ints

ROOT, UNATTACHED = -1, -2

_ALWAYS_AFTER = frozenset({"appos", "conj", "fixed", "flat"})  # UD's own rule
_MODIFIERS = frozenset({"advmod", "amod", "aux", "case", "cc", "cop", "det", "flat", "mark", "nummod"})
_MAY_SPAN_BREAKS = frozenset({"advcl", "appos", "ccomp", "conj", "parataxis"})
_BREAKS = frozenset({"CCONJ", "PUNCT", "SCONJ"})


class PartialTree(NamedTuple):
    """A target tree that is being built. Heads are 0-based, or ROOT, or UNATTACHED."""

    heads: list[int]
    deprels: list[str]
    tags: list[str]

    def set(self, word: int, head: int, deprel: str, tag: str) -> None:
        self.heads[word], self.deprels[word], self.tags[word] = head, deprel, tag


def repair(tree: PartialTree, content: list[int], listed: Attachments, pack: Pack, config: RepairConfig) -> None:
    """Make one tree of the `content` words. Arcs that already make such a tree are kept, even if they cross."""
    places = {word: place for place, word in enumerate(content)} | {ROOT: ROOT, UNATTACHED: UNATTACHED}
    projected_heads = [places[tree.heads[word]] for word in content]
    deprels = [tree.deprels[word] for word in content]
    heads = projected_heads
    if UNATTACHED in heads or heads.count(ROOT) != 1:
        heads = best_projective_tree(*_scores(np.array(heads), deprels, content, listed, pack, config)).tolist()
    for place, (word, head) in enumerate(zip(content, heads, strict=True)):
        if head == ROOT:
            tree.heads[word], tree.deprels[word] = ROOT, "root"
        else:
            is_reversed = projected_heads[head] == place  # such an arc keeps its relation
            deprel = deprels[head] if is_reversed else deprels[place]
            tree.heads[word], tree.deprels[word] = content[head], "dep" if deprel.lower() == "root" else deprel


def _scores(
    heads: Ints, deprels: list[str], content: list[int], listed: Attachments, pack: Pack, config: RepairConfig
) -> tuple[Floats, Floats]:
    """Score each arc between content words, `[dependent, head]`, and each word as the root."""
    relations = [deprel.partition(":")[0] for deprel in deprels]
    words = np.arange(len(heads))
    grandparents = np.where(heads >= 0, heads[np.maximum(heads, 0)], UNATTACHED)
    projected = heads[:, None] == words
    scores = projected + config.grandparent * (grandparents[:, None] == words) + config.reversed * projected.T

    offsets = words[:, None] - words  # positive where the dependent follows the head
    scores += config.log_distance * np.log(np.maximum(np.abs(offsets), 1))
    scores += config.adjacent * (np.abs(np.subtract.outer(content, content)) == 1)

    unlinked = heads == UNATTACHED
    usual_sides = [
        1 if relation in _ALWAYS_AFTER else pack.order.fixed_side(deprel)
        for deprel, relation in zip(deprels, relations, strict=True)
    ]
    sides = np.where(unlinked, 1 if pack.unlinked.head == "left" else -1, usual_sides)
    on_wrong_side = sides[:, None] * offsets < 0
    scores += np.where(unlinked, config.wrong_side_unlinked, config.wrong_side)[:, None] * on_wrong_side
    scores += config.modifier_as_head * np.array([relation in _MODIFIERS for relation in relations])

    breaks_before = np.cumsum([entry is not None and entry.upos in _BREAKS for entry in listed])[content]
    spans_a_break = breaks_before[:, None] != breaks_before
    is_local = np.array([relation not in _MAY_SPAN_BREAKS for relation in relations])
    scores += config.across_a_break * (is_local[:, None] & spans_a_break)
    return scores, config.projected_root * (heads == ROOT) + config.grandparent * (grandparents == ROOT)


@compiled
def best_projective_tree(arcs: Floats, roots: Floats) -> Ints:
    """Return the heads of the best tree, by Eisner's algorithm. `arcs` is `[dependent, head]`; the root gets -1."""
    length = len(roots)
    # `[head, end]`: the best span from a head to one end, and the best that ends in an arc from the head.
    # The `_split` arrays remember where each best span was joined from two.
    complete, incomplete = np.zeros((length, length)), np.zeros((length, length))
    complete_split, incomplete_split = np.zeros((length, length), np.int64), np.zeros((length, length), np.int64)
    for width in range(1, length):
        for left in range(length - width):
            right = left + width
            best, best_split = -np.inf, left
            for split in range(left, right):
                score = complete[left, split] + complete[right, split + 1]
                if score > best:
                    best, best_split = score, split
            incomplete[left, right], incomplete[right, left] = best + arcs[right, left], best + arcs[left, right]
            incomplete_split[left, right] = incomplete_split[right, left] = best_split
            for head, end, first in ((left, right, left + 1), (right, left, left)):
                best = -np.inf
                for middle in range(first, first + width):
                    score = incomplete[head, middle] + complete[middle, end]
                    if score > best:
                        best, best_split = score, middle
                complete[head, end], complete_split[head, end] = best, best_split
    heads = np.full(length, -1)
    root = int(np.argmax(roots + complete[:, 0] + complete[:, -1]))
    spans = [(root, 0), (root, length - 1)]
    while spans:
        head, end = spans.pop()
        if head != end:
            middle = complete_split[head, end]
            heads[middle] = head
            split = incomplete_split[head, middle]
            spans.extend([(middle, end), (min(head, middle), split), (max(head, middle), split + 1)])
    return heads
