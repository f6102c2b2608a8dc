"""Alignment error rate (Och and Ney 2003), where every gold link is sure."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel, ValidationError

from treeshift.projection.pairs import Links, read_links
from treeshift.runtime.errors import InputError
from treeshift.treebank.reading import numbered_lines
from treeshift.treebank.sentence import error_at


class Unaligned(BaseModel):
    """The words that are marked as having no partner."""

    src: list[int]
    tgt: list[int]


class GoldLinks(NamedTuple):
    """One pair's right links. With `unaligned`, the annotation is partial: only the words named are scored."""

    links: Links
    unaligned: Unaligned | None = None


class LinkScores(NamedTuple):
    aer: float
    precision: float
    recall: float


def read_gold(links: Path, unaligned: Path | None = None) -> list[GoldLinks]:
    lines = [line.links for line in read_links(links)]
    marks = list(_read_unaligned(unaligned)) if unaligned else [None] * len(lines)
    if len(marks) != len(lines):
        raise InputError(f"{unaligned} has {len(marks)} lines, but {links} has {len(lines)}")
    return list(map(GoldLinks, lines, marks))


def score_links(gold: Iterable[GoldLinks], system: Iterable[Links]) -> LinkScores:
    """Return the error rate, precision and recall of the system's links, in percent."""
    right = proposed = expected = 0
    for (links, unaligned), found in zip(gold, system, strict=True):
        if unaligned:
            sources = {source for source, _ in links}.union(unaligned.src)
            targets = {target for _, target in links}.union(unaligned.tgt)
            found = [(source, target) for source, target in found if source in sources and target in targets]
        right += len(set(found).intersection(links))
        proposed += len(found)
        expected += len(links)
    aer = 100 * (proposed + expected - 2 * right) / max(proposed + expected, 1)
    return LinkScores(aer, 100 * right / max(proposed, 1), 100 * right / max(expected, 1))


def _read_unaligned(path: Path) -> Iterator[Unaligned]:
    for number, line in numbered_lines(path):
        try:
            yield Unaligned.model_validate_json(line)
        except ValidationError as error:
            raise error_at(str(path), number, None, 'not a line such as {"src": [3], "tgt": []}') from error
