"""Make one tree of what was projected: the projective tree that keeps most arcs and suits the pack's word order."""

from typing import NamedTuple

import numpy as np

from treeshift.projection.config import RepairConfig
from treeshift.projection.rules.packs import Pack
from treeshift.projection.rules.words import Listed
from treeshift.runtime.compiling import compiled
from treeshift.treebank.arrays import Floats, Ints

ROOT, LOOSE = -1, -2

_ALWAYS_AFTER = frozenset({"appos", "conj", "fixed", "flat"})  # UD's own rule
_MODIFIERS = frozenset({"advmod", "amod", "aux", "case", "cc", "cop", "det", "flat", "mark", "nummod"})
_SPAN_BREAKS = frozenset({"advcl", "appos", "ccomp", "conj", "parataxis"})
_BREAKS = frozenset({"CCONJ", "PUNCT", "SCONJ"})


class Draft(NamedTuple):
    """A target tree in the making. Heads are 0-based, or ROOT, or LOOSE."""

    heads: list[int]
    deprels: list[str]
    tags: list[str]

    def set(self, word: int, head: int, deprel: str, tag: str) -> None:
        self.heads[word], self.deprels[word], self.tags[word] = head, deprel, tag


def repair(draft: Draft, content: list[int], listed: Listed, pack: Pack, config: RepairConfig) -> None:
    """Give all of `content` heads among themselves. Arcs that already make such a tree are kept, even if they cross."""
    index = {word: place for place, word in enumerate(content)} | {ROOT: ROOT, LOOSE: LOOSE}
    parents = [index[draft.heads[word]] for word in content]
    deprels = [draft.deprels[word] for word in content]
    heads = parents
    if LOOSE in parents or parents.count(ROOT) != 1:
        heads = best_projective_tree(*_scores(np.array(parents), deprels, content, listed, pack, config)).tolist()
    for place, (word, head) in enumerate(zip(content, heads, strict=True)):
        if head == ROOT:
            draft.heads[word], draft.deprels[word] = ROOT, "root"
        else:
            deprel = deprels[head] if parents[head] == place else deprels[place]  # a reversed arc keeps its relation
            draft.heads[word], draft.deprels[word] = content[head], "dep" if deprel.lower() == "root" else deprel


def _scores(
    parents: Ints, deprels: list[str], content: list[int], listed: Listed, pack: Pack, config: RepairConfig
) -> tuple[Floats, Floats]:
    """`[dependent, head]`, and each word's score as the root."""
    relations = [deprel.partition(":")[0] for deprel in deprels]
    words = np.arange(len(parents))
    grandparents = np.where(parents >= 0, parents[np.maximum(parents, 0)], LOOSE)
    projected = parents[:, None] == words
    scores = projected + config.grandparent * (grandparents[:, None] == words) + config.reversed * projected.T

    offsets = words[:, None] - words
    scores += config.log_distance * np.log(np.maximum(np.abs(offsets), 1))
    scores += config.adjacent * (np.abs(np.subtract.outer(content, content)) == 1)
    sides = [1 if r in _ALWAYS_AFTER else pack.order.fixed_side(d) for d, r in zip(deprels, relations, strict=True)]
    wanted = np.where(parents == LOOSE, 1 if pack.unlinked.head == "left" else -1, sides)
    scores += np.where(parents == LOOSE, config.wrong_side_unlinked, config.wrong_side)[:, None] * (
        wanted[:, None] * offsets < 0
    )
    scores += config.modifier_as_head * np.array([relation in _MODIFIERS for relation in relations])
    stretches = np.cumsum([entry is not None and entry.upos in _BREAKS for entry in listed])[content]
    local = np.array([relation not in _SPAN_BREAKS for relation in relations])
    scores += config.across_a_break * (local[:, None] & (stretches[:, None] != stretches))
    return scores, config.projected_root * (parents == ROOT) + config.grandparent * (grandparents == ROOT)


@compiled
def best_projective_tree(arcs: Floats, roots: Floats) -> Ints:
    """Eisner's algorithm, for one root, whose head is -1. `arcs` is `[dependent, head]`."""
    length = len(roots)
    # `[head, end]`: the best span from a head to one end, and the best that ends in an arc from the head.
    complete, open_ = np.zeros((length, length)), np.zeros((length, length))
    complete_at, open_at = np.zeros((length, length), np.int64), np.zeros((length, length), np.int64)
    for width in range(1, length):
        for left in range(length - width):
            right = left + width
            best, at = -np.inf, left
            for split in range(left, right):
                score = complete[left, split] + complete[right, split + 1]
                if score > best:
                    best, at = score, split
            open_[left, right], open_[right, left] = best + arcs[right, left], best + arcs[left, right]
            open_at[left, right] = open_at[right, left] = at
            for head, end, first in ((left, right, left + 1), (right, left, left)):
                best = -np.inf
                for middle in range(first, first + width):
                    score = open_[head, middle] + complete[middle, end]
                    if score > best:
                        best, at = score, middle
                complete[head, end], complete_at[head, end] = best, at
    heads = np.full(length, -1)
    root = int(np.argmax(roots + complete[:, 0] + complete[:, -1]))
    spans = [(root, 0), (root, length - 1)]
    while spans:
        head, end = spans.pop()
        if head != end:
            middle = complete_at[head, end]
            heads[middle] = head
            split = open_at[head, middle]
            spans.extend([(middle, end), (min(head, middle), split), (max(head, middle), split + 1)])
    return heads
