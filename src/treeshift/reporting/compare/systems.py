"""Which runs are the same system on another language or seed, and what to call it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePath

from treeshift.reporting.compare import published
from treeshift.reporting.compare.corpora import Corpora
from treeshift.reporting.compare.identity import DATA, system_settings
from treeshift.reporting.compare.settings import Settings, differing, grouped, spelled
from treeshift.reporting.record import IMPORTED, Record

BASELINE = "baseline"
TITLES = {
    "baseline": "Baseline",
    "cursor": "CURSOR",
    "cursor_ensemble": "Ensemble",
    "minidiver": "MiniDiver",
    "lagrarelax": "LagraRelax",
    "grammar": "Grammar",
    "duster": "DUSTer",
    "pool": "Pool",
}
# The papers write α for both the mutation rate and MiniDiver's weight.
SHORT_NAMES = {
    "ga.population": "Np",
    "ga.generations": "Ng",
    "ga.mutation_rate": "mutation rate",
    "ga.top_k": "k",
    "method.alpha": "KL weight",
}
PAPER_SEARCH = {"ga.population": 10, "ga.generations": 10, "ga.mutation_rate": 0.5, "ga.top_k": 1}

_PARTS = {"rnn": "RNN", "selfatt": "SelfAtt", "graph": "Graph", "stack": "Stack"}
_SETUP = ("source.name", "encoder.name", "decoder.name", "features.name", "features.model", "features.fine_tune")


@dataclass(frozen=True, eq=False)
class System:
    """The runs that differ only in their language and seed."""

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
    def is_imported(self) -> bool:
        return self.method == IMPORTED

    @property
    def parser(self) -> str:
        return f"{self.settings.get('encoder.name')}-{self.settings.get('decoder.name')}"

    @property
    def has_paper_source(self) -> bool:
        return self.settings.get("source.name") == published.SOURCE


def systems_of(records: Sequence[Record], corpora: Corpora | None = None) -> list[System]:
    """Group runs into systems. The setup with the most runs comes first, and within each setup the baseline."""
    runs = zip(system_settings(records, corpora or Corpora(records)), records, strict=True)
    groups = list(grouped(runs, lambda run: spelled(run[0])).values())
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
        for members in sorted(by_setup, key=_prominence, reverse=True)
        for system in sorted(members, key=lambda system: ranks.get(system.method, len(ranks)))
    ]


def parser_title(parser: str) -> str:
    """Return a parser's name as the paper writes it: `rnn-graph` is RNN-Graph."""
    return "-".join(_PARTS.get(part, part) for part in parser.split("-"))


def short_name(key: str) -> str:
    """Return what a setting is called in labels and headings."""
    short = key.removeprefix("method.").removeprefix("data.").removeprefix(f"{DATA}.").removesuffix(".name")
    return SHORT_NAMES.get(key, short)


def _prominence(setup: Sequence[System]) -> int:
    return sum(len(system.records) for system in setup if not system.is_imported)


def _setup(settings: Settings, every: Sequence[Settings]) -> str:
    if settings.get("method.name") == IMPORTED:
        return "another parser"
    source, encoder, decoder, features, model, fine_tune = (settings.get(key) for key in _SETUP)
    parts = [parser_title(f"{encoder}-{decoder}")]
    if model:
        others = {str(one.get("features.model", model)) for one in every} - {model}
        short = PurePath(model).name
        features = model if any(PurePath(other).name == short for other in others) else short
    parts.append(f"{features}{' fine-tuned' if fine_tune else ''}")
    if source not in (None, published.SOURCE):
        parts.append(f"from {source}")
    return ", ".join(parts)


def _telling_keys(family: Sequence[Settings]) -> list[str]:
    """Return a few keys that tell these apart: `size.name` will do, without every width that follows from it."""
    chosen: list[str] = []

    def kinds(keys: Sequence[str]) -> int:
        return len({spelled([settings.get(key) for key in keys]) for settings in family})

    def clarity(key: str) -> tuple[bool, ...]:
        return key.startswith(DATA), key in SHORT_NAMES, key.endswith(".name")

    for key in sorted(differing(family), key=clarity, reverse=True):
        if kinds([*chosen, key]) > kinds(chosen):
            chosen.append(key)
    return chosen


def _name(settings: Settings, keys: Sequence[str]) -> str:
    method = str(settings.get("method.name"))
    words = [str(settings.get("label") or TITLES.get(method, method))]
    stated = [key for key in keys if key in settings and settings[key] != PAPER_SEARCH.get(key)]
    words += [f"{short_name(key)}={spelled(settings[key])}" for key in stated if not key.startswith(DATA)]
    data = "; ".join(settings[key] for key in stated if key.startswith(DATA))
    return " ".join([*words, f"({data})"] if data else words)
