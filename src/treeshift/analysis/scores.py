"""Score a parse against gold trees, whether or not it has the same words and sentences."""

import operator
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple, Self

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

    @classmethod
    def total(cls, parts: Iterable[tuple[int, int, int]]) -> Self:
        return cls(*map(sum, zip((0, 0, 0), *parts, strict=True)))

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
    alignment = align_subset(gold, system) if subset else align(gold, system)
    outcomes = _count_outcomes(gold, alignment.parsed)
    relations = _count_relations(outcomes, alignment)
    all_ud = set(relations) <= set(UD_RELATIONS)  # which spares the usual case a search of every tree
    if not all_ud:
        check_same_scheme(gold, system)
    las = Counts.total(relations.values())
    clas = Counts.total(counts for name, counts in relations.items() if name in CONTENT_RELATIONS)
    matched, tagged, attached = (
        sum(count for outcome, count in outcomes.items() if getattr(outcome, name))
        for name in ("matched", "tagged", "attached")
    )
    uas = las._replace(right=attached)
    return Evaluation(
        scores=Scores(*_without_punctuation(outcomes), uas.f1, las.f1, las.gold),
        sentences=Counts(len(gold), alignment.system_sentences, alignment.same_sentences),
        words=las._replace(right=matched),
        upos=las._replace(right=tagged),
        uas=uas,
        las=las,
        clas=clas if all_ud or scheme_of(gold) == UD else None,
        relations=relations,
        alignment=alignment,
    )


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


def _count_relations(outcomes: Counter[_Outcome], alignment: Alignment) -> dict[str, Counts]:
    gold, system, right = Counter[str](), Counter[str](), Counter[str]()
    for outcome, count in outcomes.items():
        gold[outcome.relation] += count
        right[outcome.relation] += count * outcome.labelled
    for deprel, count in Counter(chain.from_iterable(alignment.system_deprels)).items():
        system[_scored_relation(deprel)] += count
    names = sorted(gold | system, key=lambda name: (-gold[name], name))
    return {name: Counts(gold[name], system[name], right[name]) for name in names}


def _without_punctuation(outcomes: Counter[_Outcome]) -> tuple[float, float, int]:
    """Return UAS, LAS and the number of words, less those that the gold tags as PUNCT or SYM."""
    scored = [(outcome, count) for outcome, count in outcomes.items() if outcome.scored]
    words = sum(count for _, count in scored)
    attached = sum(count for outcome, count in scored if outcome.attached)
    labelled = sum(count for outcome, count in scored if outcome.labelled)
    return _percent(attached, words), _percent(labelled, words), words


def _column(sentences: Sequence[Sentence], name: str) -> Iterable[str]:
    return chain.from_iterable(map(operator.attrgetter(name), sentences))


def _scored_relation(deprel: str) -> str:
    return relation_of(deprel).lower()


def _same_relation(first: str, second: str) -> bool:
    return _scored_relation(first) == _scored_relation(second)


def _percent(part: int, whole: int) -> float:
    return 100 * part / max(whole, 1)
