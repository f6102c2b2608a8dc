"""Which runs are the same system on another language or seed, and what to call it."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePath

from treeshift.reporting.compare import published
from treeshift.reporting.compare.settings import Settings, differing, grouped, spelled
from treeshift.reporting.record import Record

BASELINE = "baseline"
TITLES = {
    "baseline": "Baseline",
    "cursor": "CURSOR",
    "cursor_ensemble": "Ensemble",
    "minidiver": "MiniDiver",
    "lagrarelax": "LagraRelax",
    "grammar": "Grammar",
    "duster": "DUSTer",
}
SYMBOLS = {"ga.population": "Np", "ga.generations": "Ng", "ga.mutation_rate": "α", "ga.top_k": "k"}
PAPER_SEARCH = {"ga.population": 10, "ga.generations": 10, "ga.mutation_rate": 0.5, "ga.top_k": 1}

_PARTS = {"rnn": "RNN", "selfatt": "SelfAtt", "graph": "Graph", "stack": "Stack"}
_SETUP = ("source.name", "encoder.name", "decoder.name", "features.name", "features.model", "features.fine_tune")
# Where and how a run was carried out, and what it was scored on.
_INCIDENTAL = (
    "seed", "output_dir", "cache_dir", "data.root", "logger", "targets",
    "target.name", "target.dev", "target.test", "target.similarity_range", "source.similarity_range",
    "trainer.accelerator", "trainer.devices", "trainer.strategy", "trainer.num_nodes", "trainer.enable_progress_bar",
)  # fmt: skip
_OF_TARGET = ("target.", "features.target_")
_UNUSED_BY_BASELINE = ("ga", "lm", "data", "tuning")


@dataclass(frozen=True, eq=False)
class System:
    name: str  # unique within the setup
    setup: str  # the source, parser and features, as far as they tell the systems at hand apart
    settings: Settings
    records: list[Record]

    @property
    def title(self) -> str:
        return f"{self.name}, {self.setup}"

    @property
    def method(self) -> str:
        return str(self.settings.get("method.name"))

    @property
    def parser(self) -> str:
        return f"{self.settings.get('encoder.name')}-{self.settings.get('decoder.name')}"

    @property
    def has_paper_source(self) -> bool:
        return self.settings.get("source.name") == published.SOURCE


def systems_of(records: Sequence[Record]) -> list[System]:
    """By setup, the one with the most runs first, and within it the baseline first."""
    groups = list(grouped(zip(_system_settings(records), records, strict=True), lambda run: spelled(run[0])).values())
    every = [group[0][0] for group in groups]
    setups = [_setup(settings, every) for settings in every]
    families = [(setup, _name(settings, [])) for setup, settings in zip(setups, every, strict=True)]
    telling = {
        family: _telling_keys([every[index] for index in members])
        for family, members in grouped(range(len(every)), families.__getitem__).items()
    }
    systems = [
        System(_name(settings, telling[family]), family[0], settings, [record for _, record in group])
        for settings, family, group in zip(every, families, groups, strict=True)
    ]
    ranks = {method: rank for rank, method in enumerate(TITLES)}
    by_setup = grouped(systems, lambda system: system.setup).values()
    return [
        system
        for members in sorted(by_setup, key=lambda members: -sum(len(system.records) for system in members))
        for system in sorted(members, key=lambda system: ranks.get(system.method, len(ranks)))
    ]


def parser_title(parser: str) -> str:
    return "-".join(_PARTS.get(part, part) for part in parser.split("-"))


def _system_settings(records: Sequence[Record]) -> list[Settings]:
    """What describes a target, such as its files, counts only where it is not the usual for that language."""
    seen: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for record in records:
        for key, value in record.settings.items():
            if key.startswith(_OF_TARGET):
                seen[record.target, key][spelled(value)] += 1

    def counts(record: Record, key: str, value: object) -> bool:
        unused = _UNUSED_BY_BASELINE if record.settings.get("method.name") == BASELINE else ()
        if value is None or (key, value) == ("tuning", False) or {key, key.partition(".")[0]} & {*_INCIDENTAL, *unused}:
            return False
        return not key.startswith(_OF_TARGET) or spelled(value) != seen[record.target, key].most_common(1)[0][0]

    return [{key: value for key, value in one.settings.items() if counts(one, key, value)} for one in records]


def _setup(settings: Settings, every: Sequence[Settings]) -> str:
    source, encoder, decoder, features, model, fine_tune = (settings.get(key) for key in _SETUP)
    parts = [parser_title(f"{encoder}-{decoder}")]
    if model:
        others = {str(one.get("features.model", model)) for one in every} - {model}
        short = PurePath(model).name
        features = model if any(PurePath(other).name == short for other in others) else short
    parts.append(f"{features}{' fine-tuned' if fine_tune else ''}")
    if source != published.SOURCE:
        parts.append(f"from {source}")
    return ", ".join(parts)


def _telling_keys(family: Sequence[Settings]) -> list[str]:
    """A few keys that tell these apart: `size.name` will do, without every width that follows from it."""
    chosen: list[str] = []

    def kinds(keys: Sequence[str]) -> int:
        return len({spelled([settings.get(key) for key in keys]) for settings in family})

    for key in sorted(differing(family), key=lambda key: (key not in SYMBOLS, not key.endswith(".name"))):
        if kinds([*chosen, key]) > kinds(chosen):
            chosen.append(key)
    return chosen


def _name(settings: Settings, keys: Sequence[str]) -> str:
    method = str(settings.get("method.name"))
    words = [str(settings.get("label") or TITLES.get(method, method))]
    for key in keys:
        if key in settings and settings[key] != PAPER_SEARCH.get(key):  # the paper's search goes without saying
            short = SYMBOLS.get(key) or key.removeprefix("method.").removeprefix("data.").removesuffix(".name")
            words.append(f"{short}={spelled(settings[key])}")
    return " ".join(words)
