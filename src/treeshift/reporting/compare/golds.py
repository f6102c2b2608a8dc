"""The sets of gold trees that runs were scored on, and what to call them."""

import zlib
from collections.abc import Callable, Mapping, Sequence
from pathlib import PurePath
from typing import NamedTuple

from treeshift.reporting.compare import published
from treeshift.reporting.compare.settings import grouped, numbered
from treeshift.reporting.record import Record


class Gold(NamedTuple):
    """The trees on which runs were scored. Runs on different ones never share a cell."""

    language: str
    split: str
    digest: str
    unlike_paper: bool


def golds_of(records: Sequence[Record], split: str | None) -> list[Gold]:
    """Return what each run was scored on, in this split or else in its own."""
    keys = [(record.target, str(split or record.split), _digest(record, split)) for record in records]
    golds = {}
    for (language, name, digest), runs in grouped(zip(keys, records, strict=True), lambda run: run[0]).items():
        # Format 1 took any release for the paper's, so a newer run on the same trees knows better.
        witnesses = [record for _, record in runs if record.trained_on] or [record for _, record in runs]
        is_papers = any(record.metrics.get("data/paper_test_set") for record in witnesses)
        in_paper = name == "test" and language in published.LANGUAGES
        golds[language, name, digest] = Gold(language, name, digest, in_paper and not is_papers)
    return [golds[key] for key in keys]


def distinctions(runs: Mapping[Gold, Record]) -> dict[Gold, str]:
    """Return words that tell apart the gold sets of one language and split, given a run on each."""
    found: dict[Gold, str] = {}
    descriptions: tuple[Callable[[Gold, Record], str], ...] = (_origin, _size)
    for namesakes in grouped(runs, lambda gold: (gold.language, gold.split)).values():
        if len(namesakes) > 1:
            options = [[describe(gold, runs[gold]) for gold in namesakes] for describe in descriptions]
            clearest = max(options, key=lambda words: len(set(words)))
            found |= zip(namesakes, numbered(clearest), strict=True)
    return found


def _digest(record: Record, split: str | None) -> str:
    if split in (None, record.split):
        return record.gold
    # The run's digest is of its test set, so add what else decides the dev set.
    facts = (record.gold, record.settings.get("target.dev"), is_halved(record))
    return f"{zlib.crc32(repr(facts).encode()):08x}"


def is_halved(record: Record) -> bool:
    """Return whether half of the dev split was the run's text, and the other half was scored."""
    return record.metrics.get("data/text_split") == "half of dev"


def _origin(gold: Gold, record: Record) -> str:
    own = record.settings.get(f"target.{gold.split}")
    treebanks = record.settings.get("target.stand_ins" if record.metrics.get("data/stand_in") else "target.treebanks")
    origin = PurePath(own).name if own else " + ".join(treebanks or ["UD"])
    return f"half of {origin}" if gold.split == "dev" and is_halved(record) else origin


def _size(gold: Gold, record: Record) -> str:
    return f"{len(record.sentences):,} {record.split} sentences"
