"""Alignment error rate (Och and Ney 2003)."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel, ValidationError

from treeshift.projection.checks.link_base import rules_out_zero
from treeshift.projection.pairs import LinkLine, Links, read_links, shifted
from treeshift.runtime.errors import InputError
from treeshift.treebank.fields import error_at
from treeshift.treebank.lines import numbered_lines

_FEWEST_LINES = 5  # in fewer, two files may agree better by chance


class Unaligned(BaseModel):
    """The words that are marked as having no partner."""

    src: list[int]
    tgt: list[int]


class GoldLinks(NamedTuple):
    """One pair's right links. With `unaligned`, the annotation is partial: only the words named are scored."""

    links: Links  # the sure and the possible ones
    unaligned: Unaligned | None = None
    possible: frozenset[tuple[int, int]] = frozenset()


class LinkScores(NamedTuple):
    aer: float
    precision: float
    recall: float


def read_gold(links: Path, unaligned: Path | None = None) -> list[GoldLinks]:
    lines = list(read_links(links))
    marks = list(_read_unaligned(unaligned)) if unaligned else [None] * len(lines)
    if len(marks) != len(lines):
        raise InputError(f"{unaligned} has {len(marks)} lines, but {links} has {len(lines)}")
    return [GoldLinks(line.links, mark, line.possible) for line, mark in zip(lines, marks, strict=True)]


def score_links(gold: Iterable[GoldLinks], system: Iterable[Links]) -> LinkScores:
    """Return the error rate, precision and recall of the system's links, in percent.

    A possible link is right if it is proposed, and no loss if it is left out.
    """
    allowed = recalled = proposed = expected = 0
    for (links, unaligned, possible), found in zip(gold, system, strict=True):
        if unaligned:
            sources = {source for source, _ in links}.union(unaligned.src)
            targets = {target for _, target in links}.union(unaligned.tgt)
            found = [(source, target) for source, target in found if source in sources and target in targets]
        sure = set(links) - possible
        allowed += len(set(links).intersection(found))
        recalled += len(sure.intersection(found))
        proposed += len(found)
        expected += len(sure)
    aer = 100 * (proposed + expected - allowed - recalled) / max(proposed + expected, 1)
    return LinkScores(aer, 100 * allowed / max(proposed, 1), 100 * recalled / max(expected, 1))


def find_bases(
    gold: Sequence[GoldLinks], system: Sequence[LinkLine], gold_base: int | None, system_base: int | None
) -> tuple[int, int]:
    """Return the number that each file counts words from, unless it is given.

    A file with a 0 counts from 0, and one with many different lines and no 0 from 1. Between those cases, the reading
    in which the two files agree better decides, and a very short file is refused.
    """
    marks = [line.unaligned.src + line.unaligned.tgt for line in gold if line.unaligned]
    if gold_base is None and any(0 in words for words in marks):
        gold_base = 0
    choices = itertools.product(
        _possible_bases([line.links for line in gold], gold_base, "gold"),
        _possible_bases([line.links for line in system], system_base, "system"),
    )

    def error_rate(bases: tuple[int, int]) -> float:
        return score_links(gold, (shifted(line.links, bases[0] - bases[1]) for line in system)).aer

    plainest, *others = choices
    best = min([plainest, *others], key=error_rate) if others else plainest
    if best != plainest and sum(bool(line.links) for line in gold) < _FEWEST_LINES:
        side = "gold" if best[0] != plainest[0] else "system"
        raise InputError(f"the {side} links have no 0, and may count from 0 or from 1. Give --{side}-from 0 or 1")
    return best


def _possible_bases(lines: Sequence[Links], given: int | None, side: str) -> list[int]:
    has_zero = any(0 in link for links in lines for link in links)
    if given == 1 and has_zero:
        raise InputError(f"the {side} links have a 0, so they do not count from 1")
    if given is not None:
        return [given]
    if has_zero:
        return [0]
    return [1] if rules_out_zero(lines) else [0, 1]


def _read_unaligned(path: Path) -> Iterator[Unaligned]:
    for number, line in numbered_lines(path):
        try:
            yield Unaligned.model_validate_json(line)
        except ValidationError as error:
            raise error_at(str(path), number, None, 'not a line such as {"src": [3], "tgt": []}') from error
