"""Attachment scores."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from treeshift.treebank.sentence import UNSCORED_TAGS, Sentence


@dataclass(frozen=True)
class Scores:
    """In percent. The `_all` figures are CoNLL 2018's; the others leave out gold PUNCT and SYM."""

    uas: float
    las: float
    words: int
    uas_all: float
    las_all: float
    words_all: int


def score(gold: Sequence[Sentence], system: Sequence[Sentence]) -> Scores:
    outcomes: Counter[tuple[str, bool, bool]] = Counter()
    for expected, parsed in pairs(gold, system):
        outcomes.update(zip(expected.upos, *judge(expected, parsed), strict=True))

    def totals(left_out: Sequence[str]) -> tuple[float, float, int]:
        kept = [(head, label, count) for (tag, head, label), count in outcomes.items() if tag not in left_out]
        words = sum(count for _, _, count in kept)
        attached = sum(count for head, _, count in kept if head)
        labelled = sum(count for _, label, count in kept if label)
        return 100 * attached / max(words, 1), 100 * labelled / max(words, 1), words

    return Scores(*totals(UNSCORED_TAGS), *totals(()))


def judge(gold: Sentence, system: Sentence) -> tuple[list[bool], list[bool]]:
    """For each word, whether its head is right, and whether its relation is right too."""
    attached = [expected == parsed for expected, parsed in zip(gold.heads, system.heads, strict=True)]
    relations = zip(attached, gold.relations, system.relations, strict=True)
    return attached, [head and expected == parsed for head, expected, parsed in relations]


def pairs(gold: Sequence[Sentence], system: Sequence[Sentence]) -> Iterator[tuple[Sentence, Sentence]]:
    """Matching sentences, or an error where the two sides part."""
    for expected, parsed in zip(gold, system, strict=False):
        if expected.forms != parsed.forms:
            same = [ours == theirs for ours, theirs in zip(expected.forms, parsed.forms, strict=False)]
            word = [*same[:-1], False].index(False)
            raise parsed.error(f"the words differ from those at {expected.file}, line {expected.line}", word)
        yield expected, parsed
    if len(gold) != len(system):
        surplus = max(gold, system, key=len)[min(len(gold), len(system))]
        raise surplus.error(f"the gold side has {len(gold)} sentences, but the parsed side has {len(system)}")
