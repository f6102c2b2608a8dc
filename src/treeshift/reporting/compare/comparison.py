"""Systems against test sets: means over seeds and languages, and gains over the baseline."""

import copy
import zlib
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from statistics import fmean, stdev
from typing import NamedTuple, Self

import numpy as np

from treeshift.analysis.significance import Difference, paired_bootstrap
from treeshift.reporting.compare import published
from treeshift.reporting.compare.settings import differing, grouped
from treeshift.reporting.compare.systems import BASELINE, System, systems_of
from treeshift.reporting.record import Record

_SOURCE_FILES = ("source.train", "features.source_vectors")


class Gold(NamedTuple):
    """The trees on which runs were scored. Runs on different ones never share a cell."""

    language: str
    split: str
    digest: str
    unlike_paper: bool

    @classmethod
    def of(cls, record: Record, split: str) -> Self:
        in_paper = split == "test" and record.target in published.LANGUAGES
        digest = record.gold
        if split != record.split:  # that digest is of the test set, so add what else decides the dev set
            halved = record.metrics.get("data/text_split") == "half of dev"
            digest = f"{zlib.crc32(repr((digest, record.settings.get('target.dev'), halved)).encode()):08x}"
        return cls(record.target, split, digest, in_paper and not record.metrics.get("data/paper_test_set"))


@dataclass(frozen=True)
class Score:
    uas: float
    las: float
    spread: float | None  # the standard deviation of UAS over seeds


@dataclass(frozen=True)
class Gain:
    points: float
    interval: tuple[float, float] | None


class Comparison:
    """Each run counts with its scores on `split`: by default its test set, or dev where it has none."""

    def __init__(self, records: Sequence[Record], split: str | None = None) -> None:
        self.systems = systems_of([one for one in records if f"{split or one.split}/uas" in one.metrics])
        self.repeats: list[Record] = []  # the same system, test set and seed as an earlier run
        self._runs: dict[tuple[System, Gold], list[Record]] = {}
        self._differences: dict[tuple[System, Gold], Difference] = {}
        for system in self.systems:
            for gold, runs in grouped(system.records, lambda one: Gold.of(one, str(split or one.split))).items():
                seeds = grouped(runs, lambda one: one.config.get("seed", 0))
                self._runs[system, gold] = [seeds[seed][0] for seed in sorted(seeds)]
                self.repeats += [run for same in seeds.values() for run in same[1:]]
        self._baselines = {system: self._nearest_baseline(system) for system in self.systems}

    def only(self, systems: Sequence[System], golds: Collection[Gold]) -> Self:
        """A part of the comparison, in which each system keeps its name and its baseline."""
        part = copy.copy(self)
        part.systems = list(systems)
        part._runs = {key: runs for key, runs in self._runs.items() if key[1] in golds}
        return part

    def runs(self, system: System | None, gold: Gold) -> list[Record]:
        """One a seed."""
        return self._runs.get((system, gold), []) if system else []

    def baseline(self, system: System) -> System | None:
        return self._baselines[system]

    def golds(self, *systems: System) -> dict[Gold, str]:
        """The test sets of these systems, or of all, with their names. They come in the paper's order."""
        uses = Counter(gold for system, gold in self._runs if system in (systems or self.systems))
        ranks = {language: rank for rank, language in enumerate(published.LANGUAGES)}
        ordered = sorted(uses, key=lambda gold: (ranks.get(gold.language, len(ranks)), gold.language, -uses[gold]))
        namesakes = Counter((gold.language, gold.split) for gold in ordered)
        mixed = len({gold.split for gold in ordered}) > 1
        return {
            gold: gold.language
            + "†" * gold.unlike_paper
            + " (dev)" * (mixed and gold.split == "dev")
            + f" #{gold.digest[:6]}" * (namesakes[gold.language, gold.split] > 1)
            for gold in ordered
        }

    def means(self) -> dict[str, list[Gold]]:
        """The sets of languages worth a mean, by name. A language counts once, and dev never beside test."""
        golds = list(self.golds())
        golds = [gold for gold in golds if gold.split == "test"] or golds
        chosen = {language: same[0] for language, same in grouped(golds, lambda gold: gold.language).items()}
        means = {f"Mean of {len(chosen)}": list(chosen.values())} if len(chosen) > 1 else {}
        if set(published.HELD_OUT) <= set(chosen):
            roles = {"Mean, 5 tuning": published.TUNING, "Mean, 25 held-out": published.HELD_OUT}
            means = {
                name: [chosen[code] for code in codes] for name, codes in roles.items() if set(codes) <= set(chosen)
            }
            alike = [chosen[code] for code in published.HELD_OUT if not chosen[code].unlike_paper]
            if 0 < len(alike) < len(published.HELD_OUT):
                means[f"Mean, {len(alike)} held-out as in the paper"] = alike
        return {name + "†" * any(gold.unlike_paper for gold in golds): golds for name, golds in means.items()}

    def metric(self, system: System | None, golds: Sequence[Gold], key: str) -> float | None:
        """The mean over seeds, then over test sets. None unless the system has it on all of them."""
        found = [[run.metrics.get(key.format(split=gold.split)) for run in self.runs(system, gold)] for gold in golds]
        if not found or not all(values and None not in values for values in found):
            return None
        return float(np.mean([np.mean(np.array(values, float)) for values in found]))

    def score(self, system: System | None, golds: Sequence[Gold]) -> Score | None:
        uas, las = (self.metric(system, golds, key) for key in ("{split}/uas", "{split}/las"))
        if uas is None or las is None:
            return None
        seeds = self.by_seed(system, golds)
        whole = len(seeds) > 1 and all(len(self.runs(system, gold)) == len(seeds) for gold in golds)
        return Score(uas, las, stdev(seeds.values()) if whole else None)

    def by_seed(self, system: System | None, golds: Sequence[Gold]) -> dict[int, float]:
        """Mean UAS for each seed that was run on all of these test sets."""
        runs = [(run, gold) for gold in golds for run in self.runs(system, gold)]
        return {
            seed: fmean(run.metrics[f"{gold.split}/uas"] for run, gold in same)
            for seed, same in grouped(runs, lambda pair: pair[0].config.get("seed", 0)).items()
            if len(same) == len(golds)
        }

    def gain(self, system: System, golds: Sequence[Gold]) -> Gain | None:
        """In UAS. The interval allows for the choice of test sentences, and not of seeds or languages."""
        baseline = self.baseline(system)
        ours, theirs = self.score(system, golds), self.score(baseline, golds)
        if not ours or not theirs:
            return None
        runs = [(run, gold) for one in (system, baseline) for gold in golds for run in self.runs(one, gold)]
        if not all(run.sentences and run.split == gold.split for run, gold in runs):
            return Gain(ours.uas - theirs.uas, None)
        return Gain(ours.uas - theirs.uas, Difference.mean([self._resample(system, gold) for gold in golds]).interval())

    def _resample(self, system: System, gold: Gold) -> Difference:
        if (system, gold) not in self._differences:
            theirs, ours = (
                np.mean([run.sentences for run in self.runs(one, gold)], axis=0)
                for one in (self.baseline(system), system)
            )
            seed = zlib.crc32(gold.digest.encode())
            self._differences[system, gold] = paired_bootstrap(ours[:, 0], theirs[:, 1], ours[:, 1], seed=seed)
        return self._differences[system, gold]

    def _nearest_baseline(self, system: System) -> System | None:
        """Of the baselines with the same source, parser and features, the one whose other settings differ least."""
        golds = self.golds(system).keys()
        candidates = [
            other
            for other in self.systems
            if other.method == BASELINE != system.method
            and other.setup == system.setup
            and all(other.settings.get(key) == system.settings.get(key) for key in _SOURCE_FILES)
            and golds & self.golds(other).keys()
        ]
        return min(
            candidates, key=lambda one: len(differing([system.settings, one.settings], shared=True)), default=None
        )
