"""All that reports need of a run, so that they need neither its treebanks nor its model."""

import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from treeshift.analysis import accuracy
from treeshift.analysis.accuracy import Tally
from treeshift.analysis.alignment import align
from treeshift.analysis.directionality import difference, directionality
from treeshift.reporting import examples
from treeshift.runtime.errors import InputError
from treeshift.runtime.files import write_json, write_text
from treeshift.treebank.arrays import TreeArrays
from treeshift.treebank.sentence import Sentence

METRICS = "metrics.json"
DETAILS = "details.json"
FORMAT = 2
IMPORTED = "imported"  # the method of a run that holds another parser's scores

# What the bundled methods never read, which format 1 did not record.
_NEVER_READ = {
    "baseline": ("ga", "lm", "data.text_sentences", "tuning"),
    "duster": ("ga", "lm", "source"),
    **dict.fromkeys(("grammar", "lagrarelax", "minidiver"), ("ga", "lm")),
}


@dataclass(frozen=True, kw_only=True)
class TrainingData:
    """What a run learnt from. Digests are of content, not of paths, and are empty for what the run did not read."""

    source_digest: str = ""
    text_digest: str = ""  # of the target's text
    inputs_digest: str = ""  # of the user's word list, corrected trees and parallel text
    treebanks: tuple[str, ...] = ()  # the source's, by name
    source_trees: int = 0
    source_words: int = 0
    text_sentences: int = 0
    text_words: int = 0
    listed_words: int = 0
    corrected_trees: int = 0
    tagged: bool = True  # the text had tags, so the test set was parsed with its own
    raw: bool = False  # the text was running text, so the test set was split by treeshift
    zero_shot: bool = True  # no tree of the target language was trained on


@dataclass(frozen=True)
class Record:
    """A finished run. Its breakdowns and parses are of the test set, or of dev in a run that has none."""

    config: dict[str, Any]
    metrics: dict[str, Any]
    caveats: list[str] = field(default_factory=list)
    curves: dict[str, list[dict[str, float]]] = field(default_factory=dict)  # a point's first key is the x axis
    directions: dict[str, dict[str, float]] = field(
        default_factory=dict
    )  # directionality "before", "after" and in the "target"
    gold: str = ""  # a digest of the gold trees, which tells one test set from another
    relations: dict[str, Tally] = field(default_factory=dict)
    distances: dict[str, Tally] = field(default_factory=dict)
    sentences: list[Tally] = field(default_factory=list)
    reorderings: list[examples.Reordering] = field(default_factory=list)
    parses: list[examples.Parse] = field(default_factory=list)
    sections: dict[str, Any] = field(default_factory=dict)
    trained_on: TrainingData | None = None  # format 1 did not record it
    unused: tuple[str, ...] = ()  # the dotted prefixes of the config keys that the method never read
    drafts: list[examples.Draft] = field(default_factory=list)
    confidence: float | None = None  # the mean over the words of all drafts, of which only a few are kept
    folder: Path | None = field(default=None, compare=False)

    @cached_property
    def settings(self) -> dict[str, Any]:
        """The config under dotted keys."""
        return dict(flatten(self.config))

    @cached_property
    def used_settings(self) -> dict[str, Any]:
        return {key: value for key, value in self.settings.items() if self.uses(key)}

    def uses(self, key: str) -> bool:
        """Return whether the run's method could have read this config key."""
        return not is_under(key, (*self.unused, *_NEVER_READ.get(self.method, ())))

    @property
    def method(self) -> str:
        return str(self.settings.get("method.name"))

    @property
    def is_imported(self) -> bool:
        return self.method == IMPORTED

    @property
    def target(self) -> str:
        return str(self.settings.get("target.name", ""))

    @property
    def split(self) -> str | None:
        return next((split for split in ("test", "dev") if f"{split}/uas" in self.metrics), None)

    @property
    def costs(self) -> dict[str, float]:
        """The seconds that each stage took when it was computed, in this run or in the one that cached it."""
        return {key.removeprefix("cost/"): value for key, value in self.metrics.items() if key.startswith("cost/")}

    def delta(self, when: str) -> dict[str, float]:
        """Return how far each relation's directionality is from the target's, "before" or "after" reordering."""
        return difference(self.directions.get(when, {}), self.directions.get("target", {}))


def is_under(key: str, prefixes: Sequence[str]) -> bool:
    """Return whether a dotted key is one of `prefixes`, or lies in one."""
    return f"{key}.".startswith(tuple(f"{prefix}." for prefix in prefixes))


def flatten(config: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Yield the values of a nested config under dotted keys."""
    for key, value in config.items():
        if isinstance(value, Mapping):
            yield from flatten(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def describe(
    *,
    config: dict[str, Any],
    metrics: dict[str, Any],
    caveats: Sequence[str],
    curves: dict[str, list[dict[str, float]]],
    source: Sequence[Sentence],
    reshaped: TreeArrays | None,
    gold: Sequence[Sentence] | None,
    predicted: Sequence[Sentence] | None,
    sections: dict[str, Any],
    trained_on: TrainingData | None = None,
    unused: Sequence[str] = (),
    drafts: Sequence[Sentence] = (),
) -> Record:
    """Summarise a finished run. `drafts` are parses of the user's text with `Confidence` in MISC; a few are kept."""
    treebanks = {"before": source, "after": reshaped, "target": gold}
    record = Record(
        config,
        metrics,
        list(caveats),
        {name: points for name, points in curves.items() if points},
        {name: directionality(trees) for name, trees in treebanks.items() if trees},
        reorderings=examples.reorderings(source, reshaped) if reshaped else [],
        sections=sections,
        trained_on=trained_on,
        unused=tuple(unused),
        drafts=examples.drafts(drafts),
        confidence=examples.mean_confidence(drafts),
    )
    if not gold or not predicted:
        return record
    predicted = align(gold, predicted).parsed  # running text may have been split otherwise than the gold
    return replace(
        record,
        gold=trees_digest(gold),
        relations=accuracy.by_relation(gold, predicted),
        distances=accuracy.by_distance(gold, predicted),
        sentences=accuracy.by_sentence(gold, predicted),
        parses=examples.parses(gold, predicted),
    )


def trees_digest(trees: Sequence[Sentence]) -> str:
    """Return a short hash of the words, tags, heads and relations, which tells one set of sentences from another."""
    columns = json.dumps([(tree.forms, tree.upos, tree.heads, tree.relations) for tree in trees])
    return hashlib.sha256(columns.encode()).hexdigest()[:12]


def save(record: Record, folder: Path) -> None:
    """Write the run's files. The metrics come last, since they mark a run as finished."""
    details = {key: value for key, value in asdict(record).items() if key not in ("metrics", "folder")}
    (folder / METRICS).unlink(missing_ok=True)
    write_text(folder / DETAILS, json.dumps({"format": FORMAT, **details}, ensure_ascii=False, separators=(",", ":")))
    write_json(folder / METRICS, record.metrics)


def load(folder: Path) -> Record:
    """Read a finished run of this format or an earlier one."""
    details = _read_json(folder / DETAILS)
    if details.get("format") not in range(1, FORMAT + 1):
        raise InputError(
            f"{folder / DETAILS}: format {details.get('format')}, but this treeshift reads formats 1 to {FORMAT}. "
            "Upgrade treeshift to open a newer run"
        )
    try:
        return _schema().validate_python(details | {"metrics": _read_json(folder / METRICS), "folder": folder})
    except ValidationError as error:
        fault = error.errors()[0]
        raise InputError(f"{folder / DETAILS}: {'.'.join(map(str, fault['loc']))}: {fault['msg']}") from None


@cache
def _schema() -> TypeAdapter[Record]:
    return TypeAdapter(Record)


def _read_json(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (ValueError, TypeError) as error:
        raise InputError(f"{path}: not a JSON object: {error}") from None
