"""Score a parse against gold trees, whether or not it has the same words and sentences."""

import operator
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

from treeshift.analysis.alignment import UNMATCHED, Alignment, align, align_subset
from treeshift.treebank.relations import UD_RELATIONS, relation_of
from treeshift.treebank.schemes import UD, check_same_scheme, scheme_of
from treeshift.treebank.sentence import UNSCORED_TAGS, Sentence

# The relations that CLAS counts (Nivre and Fang 2017).
CONTENT_RELATIONS = frozenset(UD_RELATIONS) - {"aux", "case", "cc", "clf", "cop", "det", "mark", "punct"}


@dataclass(frozen=True)
class Scores:
    """In percent. The `_all` figures are CoNLL 2018's F1; the others are shares of the gold words but PUNCT and SYM."""

    uas: float
    las: float
    words: int
    uas_all: float
    las_all: float
    words_all: int


class Counts(NamedTuple):
    """How many items the gold has, how many the system has, and how many are right. Its ratios are in percent."""

    gold: int
    system: int
    right: int

    @property
    def precision(self) -> float:
        return _percent(self.right, self.system)

    @property
    def recall(self) -> float:
        return _percent(self.right, self.gold)

    @property
    def f1(self) -> float:
        return _percent(2 * self.right, self.gold + self.system)


@dataclass(frozen=True)
class Evaluation:
    """The scores, and the CoNLL 2018 shared task's metrics, which count all words."""

    scores: Scores
    sentences: Counts
    words: Counts
    upos: Counts
    uas: Counts
    las: Counts
    clas: Counts | None  # only UD says which words are content words
    relations: dict[str, Counts]  # right means head and relation; the gold's most frequent comes first
    alignment: Alignment


def score(gold: Sequence[Sentence], system: Sequence[Sentence]) -> Scores:
    """Return the attachment scores."""
    return evaluate(gold, system).scores


def evaluate(gold: Sequence[Sentence], system: Sequence[Sentence], *, subset: bool = False) -> Evaluation:
    """Return every figure. With `subset`, the system may have parsed more text than the gold has."""
    check_same_scheme(gold, system)
    alignment = align_subset(gold, system) if subset else align(gold, system)
    outcomes = _count_outcomes(gold, alignment.parsed)
    in_gold, in_system, right = Counter[str](), Counter[str](), Counter[str]()
    for outcome, count in outcomes.items():
        in_gold[outcome.relation] += count
        right[outcome.relation] += count * outcome.labelled
    for deprel, count in Counter(chain.from_iterable(alignment.system_deprels)).items():
        in_system[_scored_relation(deprel)] += count
    names = sorted(in_gold | in_system, key=lambda name: (-in_gold[name], name))
    relations = {name: Counts(in_gold[name], in_system[name], right[name]) for name in names}

    def over_all_words(is_right: str) -> Counts:
        found = sum(count for outcome, count in outcomes.items() if getattr(outcome, is_right))
        return Counts(in_gold.total(), in_system.total(), found)

    words, upos, uas, las = map(over_all_words, ("matched", "tagged", "attached", "labelled"))
    scored = [(outcome, count) for outcome, count in outcomes.items() if outcome.scored]
    total = sum(count for _, count in scored)
    attached = sum(count for outcome, count in scored if outcome.attached)
    labelled = sum(count for outcome, count in scored if outcome.labelled)
    scores = Scores(_percent(attached, total), _percent(labelled, total), total, uas.f1, las.f1, words.gold)
    content = Counts(*(sum(counts[name] for name in CONTENT_RELATIONS) for counts in (in_gold, in_system, right)))
    sentences = Counts(len(gold), alignment.system_sentences, alignment.same_sentences)
    clas = content if scheme_of(gold) == UD else None
    return Evaluation(scores, sentences, words, upos, uas, las, clas, relations, alignment)


def judge(gold: Sentence, system: Sentence) -> tuple[list[bool], list[bool]]:
    """Return for each word whether its head is right, and whether its relation is right too."""
    attached = [expected == parsed for expected, parsed in zip(gold.heads, system.heads, strict=True)]
    arcs = zip(attached, gold.deprels, system.deprels, strict=True)
    return attached, [head and (ours == theirs or _same_relation(ours, theirs)) for head, ours, theirs in arcs]


def pairs(gold: Sequence[Sentence], system: Sequence[Sentence]) -> Iterator[tuple[Sentence, Sentence]]:
    """Pair each gold sentence with the system's parse of its words, or raise an error where the texts part."""
    return zip(gold, align(gold, system).parsed, strict=True)


class _Outcome(NamedTuple):
    """What the system made of one gold word."""

    relation: str
    scored: bool
    matched: bool
    tagged: bool
    attached: bool
    labelled: bool


def _count_outcomes(gold: Sequence[Sentence], parsed: Sequence[Sentence]) -> Counter[_Outcome]:
    # Few combinations of values occur, so they are counted first, and each is judged once.
    same_heads = map(operator.eq, _column(gold, "heads"), _column(parsed, "heads"))
    labels = [_column(side, name) for name in ("upos", "deprels") for side in (gold, parsed)]
    combinations = Counter(zip(same_heads, *labels, strict=True))
    outcomes = Counter[_Outcome]()
    for (attached, tag, parsed_tag, deprel, parsed_deprel), count in combinations.items():
        outcome = _Outcome(
            relation=_scored_relation(deprel),
            scored=tag not in UNSCORED_TAGS,
            matched=parsed_tag != UNMATCHED,
            tagged=tag == parsed_tag,
            attached=attached,
            labelled=attached and _same_relation(deprel, parsed_deprel),
        )
        outcomes[outcome] += count
    return outcomes


def _column(sentences: Sequence[Sentence], name: str) -> Iterable[str]:
    return chain.from_iterable(map(operator.attrgetter(name), sentences))


def _scored_relation(deprel: str) -> str:
    return relation_of(deprel).lower()


def _same_relation(first: str, second: str) -> bool:
    return _scored_relation(first) == _scored_relation(second)


def _percent(part: int, whole: int) -> float:
    return 100 * part / max(whole, 1)
