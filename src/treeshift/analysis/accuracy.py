"""Accuracy broken down by relation (Figure 4), by arc distance (Figure 5) and by sentence.

Like the headline scores, all three leave out the words whose gold tag is PUNCT or SYM. They count
gold words, so a word that the system split otherwise counts as wrong.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, Self

from treeshift.analysis.scores import judge, pairs
from treeshift.treebank.sentence import UNSCORED_TAGS, Sentence

ROOT = "root"
FARTHEST = 10


class Tally(NamedTuple):
    """How many gold words there are, how many have the right head, and how many the right relation too."""

    words: int
    attached: int
    labelled: int

    @classmethod
    def total(cls, tallies: Iterable[tuple[int, int, int]]) -> Self:
        return cls(*map(sum, zip((0, 0, 0), *tallies, strict=True)))

    @property
    def uas(self) -> float:
        return 100 * self.attached / self.words

    @property
    def las(self) -> float:
        return 100 * self.labelled / self.words


def by_relation(gold: Sequence[Sentence], system: Sequence[Sentence]) -> dict[str, Tally]:
    """Return the tally of each gold relation, the most frequent first."""
    tallies = _grouped(gold, system, lambda tree: tree.relations)
    return dict(sorted(tallies.items(), key=lambda item: (-item[1].words, item[0])))


def by_distance(gold: Sequence[Sentence], system: Sequence[Sentence], farthest: int = FARTHEST) -> dict[str, Tally]:
    """Tally by the number of words between a word and its gold head: "0", "1", … "10+", and then "root"."""
    names = [*map(str, range(farthest)), f"{farthest}+"]

    def distances(tree: Sentence) -> list[str]:
        return [names[min(abs(head - word) - 1, farthest)] if head else ROOT for word, head in enumerate(tree.heads, 1)]

    tallies = _grouped(gold, system, distances)
    return {name: tallies[name] for name in [*names, ROOT] if name in tallies}


def by_sentence(gold: Sequence[Sentence], system: Sequence[Sentence]) -> list[Tally]:
    """Return the tally of each gold sentence."""
    return [Tally.total(_scored(expected, parsed).values()) for expected, parsed in pairs(gold, system)]


def _scored(gold: Sentence, system: Sentence) -> dict[int, tuple[int, int, int]]:
    """Return the tally of each scored word, by its index."""
    words = enumerate(zip(gold.upos, *judge(gold, system), strict=True))
    return {word: (1, attached, labelled) for word, (tag, attached, labelled) in words if tag not in UNSCORED_TAGS}


def _grouped(
    gold: Sequence[Sentence], system: Sequence[Sentence], groups_of: Callable[[Sentence], Sequence[str]]
) -> dict[str, Tally]:
    outcomes = defaultdict(list)
    for expected, parsed in pairs(gold, system):
        groups = groups_of(expected)
        for word, outcome in _scored(expected, parsed).items():
            outcomes[groups[word]].append(outcome)
    return {group: Tally.total(found) for group, found in outcomes.items()}
