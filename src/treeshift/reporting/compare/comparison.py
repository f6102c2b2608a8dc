"""Systems against test sets: means over seeds and languages, and gains over the baseline."""

import copy
import zlib
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from statistics import fmean, stdev
from typing import Self

import numpy as np

from treeshift.analysis.significance import Difference, paired_bootstrap
from treeshift.reporting.compare import published
from treeshift.reporting.compare.corpora import Corpora
from treeshift.reporting.compare.golds import Gold, distinctions, golds_of, is_halved
from treeshift.reporting.compare.identity import DATA
from treeshift.reporting.compare.settings import differing, grouped, independent, spelled
from treeshift.reporting.compare.systems import BASELINE, System, systems_of
from treeshift.reporting.record import Record, is_under

_SOURCE_VECTORS = "features.source_vectors"
_NOT_OF_A_BASELINE = ("method", "label", "tuning", "source", DATA)  # its data is compared by content instead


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
    """Runs grouped by system and test set. Each counts with its scores on `split`: by default test, else dev."""

    def __init__(self, records: Sequence[Record], split: str | None = None) -> None:
        scored = [record for record in records if f"{split or record.split}/uas" in record.metrics]
        golds = dict(zip(map(id, scored), golds_of(scored, split), strict=True))
        self._corpora = Corpora(scored)
        self.systems = self.all_systems = systems_of(scored, self._corpora)
        self.repeats: list[Record] = []  # the same system, test set and seed as an earlier run
        self._runs: dict[tuple[System, Gold], list[Record]] = {}
        self._differences: dict[tuple[System, Gold], Difference] = {}
        for system in self.systems:
            for gold, runs in grouped(system.records, lambda one: golds[id(one)]).items():
                seeds = grouped(runs, lambda one: one.config.get("seed", 0))
                self._runs[system, gold] = [seeds[seed][0] for seed in sorted(seeds)]
                self.repeats += [run for same in seeds.values() for run in same[1:]]
        self._distinctions = distinctions({gold: runs[0] for (_, gold), runs in self._runs.items()})
        self._baselines = {system: self._nearest_baseline(system) for system in self.systems}

    def only(self, systems: Sequence[System], golds: Collection[Gold]) -> Self:
        """Return a part of the comparison, in which each system keeps its name and its baseline."""
        part = copy.copy(self)
        part.systems = list(systems)
        part._runs = {key: runs for key, runs in self._runs.items() if key[1] in golds}
        return part

    def runs(self, system: System | None, gold: Gold) -> list[Record]:
        """Return the system's runs on this test set, one for each seed."""
        return self._runs.get((system, gold), []) if system else []

    @property
    def has_several_setups(self) -> bool:
        """Whether a system's name needs its setup beside it."""
        return len({system.setup for system in self.systems if not system.is_imported}) > 1

    def baseline(self, system: System) -> System | None:
        """Return the system that this one's gains are measured against."""
        return self._baselines[system]

    def differences(self, system: System) -> list[str]:
        """Return in words what, besides the method, sets the system apart from its baseline."""
        baseline = self.baseline(system)
        if not baseline:
            return []
        found = [
            f"{key} is {spelled(system.settings.get(key))}, not {spelled(baseline.settings.get(key))}"
            for key in _differing_keys(system, baseline)
        ]
        halved = [any(map(is_halved, one.records)) for one in (system, baseline)]
        return [*found, "it had half of the text"] if halved == [True, False] else found

    def baseline_had_other_data(self, system: System) -> bool:
        """Return whether the system lacks a gain on some test set only because no baseline there had its data."""
        baselines = self._baselines_of_setup(system)
        golds = [gold for gold in self.golds(system) if any(self.runs(other, gold) for other in baselines)]
        return not all(self._can_compare(system, self.baseline(system), gold) for gold in golds)

    def golds(self, *systems: System) -> dict[Gold, str]:
        """Return the test sets of these systems, or of all, with their names, in the paper's order."""
        uses = Counter(gold for system, gold in self._runs if system in (systems or self.systems))
        ranks = {language: rank for rank, language in enumerate(published.LANGUAGES)}
        ordered = sorted(uses, key=lambda gold: (ranks.get(gold.language, len(ranks)), gold.language, -uses[gold]))
        mixed = len({gold.split for gold in ordered}) > 1
        names = {}
        for gold in ordered:
            name = f"{gold.language}†" if gold.unlike_paper else gold.language
            details = ["dev"] if mixed and gold.split == "dev" else []
            if gold in self._distinctions:
                details.append(self._distinctions[gold])
            names[gold] = f"{name} ({', '.join(details)})" if details else name
        return names

    def means(self) -> dict[str, list[Gold]]:
        """Return the sets of languages to average, by name. A language counts once, and dev never beside test."""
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
        """Return a metric's mean over seeds, then test sets, or None if one lacks it. `key` may hold `{split}`."""
        return self._mean(system, golds, lambda run, gold: run.metrics.get(key.format(split=gold.split)))

    def cost(self, system: System, golds: Sequence[Gold]) -> float | None:
        """Return the mean seconds of all of a run's stages, cached ones too."""
        return self._mean(system, golds, lambda run, _: sum(run.costs.values()) or None)

    def _mean(
        self, system: System | None, golds: Sequence[Gold], measure: Callable[[Record, Gold], float | None]
    ) -> float | None:
        found = [[measure(run, gold) for run in self.runs(system, gold)] for gold in golds]
        if not found or not all(values and None not in values for values in found):
            return None
        return float(np.mean([np.mean(np.array(values, float)) for values in found]))

    def score(self, system: System | None, golds: Sequence[Gold]) -> Score | None:
        """Return the mean scores, or None if the system lacks one of the test sets."""
        uas, las = (self.metric(system, golds, key) for key in ("{split}/uas", "{split}/las"))
        if uas is None or las is None:
            return None
        seeds = self.by_seed(system, golds)
        whole = len(seeds) > 1 and all(len(self.runs(system, gold)) == len(seeds) for gold in golds)
        return Score(uas, las, stdev(seeds.values()) if whole else None)

    def by_seed(self, system: System | None, golds: Sequence[Gold]) -> dict[int, float]:
        """Return the mean UAS of each seed that was run on all of these test sets."""
        runs = [(run, gold) for gold in golds for run in self.runs(system, gold)]
        return {
            seed: fmean(run.metrics[f"{gold.split}/uas"] for run, gold in same)
            for seed, same in grouped(runs, lambda pair: pair[0].config.get("seed", 0)).items()
            if len(same) == len(golds)
        }

    def gain(self, system: System, golds: Sequence[Gold]) -> Gain | None:
        """Return the gain in UAS over the baseline. Its interval allows only for the choice of test sentences."""
        baseline = self.baseline(system)
        ours, theirs = self.score(system, golds), self.score(baseline, golds)
        if not ours or not theirs or not all(self._can_compare(system, baseline, gold) for gold in golds):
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

    def _can_compare(self, system: System, baseline: System | None, gold: Gold) -> bool:
        """Return whether both were scored on `gold`, after learning from the same data."""
        ours, theirs = self.runs(system, gold), self.runs(baseline, gold)
        return bool(ours and theirs) and self._corpora.comparable(ours[0], theirs[0])

    def _nearest_baseline(self, system: System) -> System | None:
        """Return the baseline with the system's setup and data whose other settings differ least."""
        golds = self.golds(system)
        candidates = [
            other
            for other in self._baselines_of_setup(system)
            if other.settings.get(_SOURCE_VECTORS) == system.settings.get(_SOURCE_VECTORS)
            and any(self._can_compare(system, other, gold) for gold in golds)
        ]
        return min(candidates, key=lambda other: len(_differing_keys(system, other)), default=None)

    def _baselines_of_setup(self, system: System) -> list[System]:
        return [
            one for one in self.all_systems if one.method == BASELINE != system.method and one.setup == system.setup
        ]


def _differing_keys(system: System, baseline: System) -> list[str]:
    both = [system.settings, baseline.settings]
    keys = [key for key in differing(both) if not is_under(key, _NOT_OF_A_BASELINE)]
    return independent([key for key in keys if baseline.records[0].uses(key) or key.startswith("data.")], both)
