"""Which runs learnt from the same data, whatever their files were called."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from treeshift.reporting.compare.settings import Settings, grouped, spelled
from treeshift.reporting.record import Record, TrainingData


@dataclass(frozen=True)
class Part:
    """One part of a run's data."""

    name: str
    files: tuple[str, ...]  # the config keys that name its files
    choices: tuple[str, ...]  # the other keys that decide its content
    digest: Callable[[TrainingData], str]
    size: Callable[[TrainingData], str]

    def config(self, record: Record) -> Settings:
        """Return what the run's config says of this part."""
        used = record.used_settings
        told = {key: used[key] for key in (*self.files, *self.choices) if used.get(key)}
        if self.files[0] in told or not told:  # the user's own file is not looked for under the root
            told.pop("data.root", None)
        return told


SOURCE = Part(
    "source",
    files=("source.train", "source.treebanks", "source.stand_ins"),
    choices=("source.name", "data.root"),
    digest=lambda data: data.source_digest,
    size=lambda data: f"{data.source_trees:,} source trees",
)
TEXT = Part(
    "text",
    files=("target.text",),
    choices=("target.treebanks", "data.root", "data.text_sentences", "tuning"),
    digest=lambda data: data.text_digest,
    size=lambda data: f"text of {data.text_sentences:,} sentences",
)
INPUTS = Part(
    "inputs",
    files=("method.english", "target.words", "target.corrected"),
    choices=(),
    digest=lambda data: data.inputs_digest,
    size=lambda data: "own inputs",
)
PARTS = (SOURCE, TEXT, INPUTS)


class Corpora:
    """Identifies each part of these runs' data by its digest.

    A run of format 1 has no digests. It takes that of the newer runs with the same config, if they agree on one,
    and is otherwise identified by its config.
    """

    def __init__(self, records: Sequence[Record]) -> None:
        self._identities: dict[tuple[Part, int], str] = {}
        self._first: dict[tuple[Part, str], Record] = {}
        for part in PARTS:
            self._identify(part, records)

    def _identify(self, part: Part, records: Sequence[Record]) -> None:
        for alike in grouped(records, lambda record: (record.target, spelled(part.config(record)))).values():
            digests = {part.digest(record.trained_on) for record in alike if record.trained_on}
            config = part.config(alike[0])
            assumed = spelled(config) if config else ""
            if len(digests) == 1:
                (assumed,) = digests
            for record in alike:
                identity = part.digest(record.trained_on) if record.trained_on else assumed
                self._identities[part, id(record)] = identity
                self._first.setdefault((part, identity), record)

    def identity(self, part: Part, record: Record) -> str:
        """Return a value that is equal for runs on the same data, and empty if the run did not read this part."""
        return self._identities[part, id(record)]

    def files(self, part: Part, record: Record) -> Settings:
        """Return the keys that name this part's files, as the first run on the same content has them."""
        identity = self.identity(part, record)
        first = self._first[part, identity] if identity else record
        return {key: first.settings.get(key) for key in part.files if key in record.used_settings}

    def comparable(self, run: Record, baseline: Record) -> bool:
        """Return whether both learnt from the same trees and inputs, and were given the test set in the same form."""
        forms = {(data.tagged, data.raw) for data in (one.trained_on or TrainingData() for one in (run, baseline))}
        same = (self.identity(part, run) == self.identity(part, baseline) for part in (SOURCE, INPUTS))
        return len(forms) == 1 and all(same)
