"""The paired bootstrap (Koehn 2004) for the difference between two systems on the same sentences."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from treeshift.analysis.alignment import Alignment
from treeshift.analysis.scores import judge
from treeshift.treebank.sentence import UNSCORED_TAGS

RESAMPLES = 1000


@dataclass(frozen=True)
class Difference:
    """A gain in points, and the gain on each resampled test set."""

    gain: float
    resampled: NDArray[np.float64]

    @classmethod
    def mean(cls, differences: Sequence[Self]) -> Self:
        """Return the mean gain over several test sets. Each must have been resampled with a seed of its own."""
        gains, resampled = zip(*((one.gain, one.resampled) for one in differences), strict=True)
        return cls(float(np.mean(gains)), np.mean(resampled, axis=0))

    def interval(self, confidence: float = 0.95) -> tuple[float, float]:
        """Return the percentile interval of the gain."""
        low, high = np.quantile(self.resampled, [(1 - confidence) / 2, (1 + confidence) / 2])
        return float(low), float(high)

    @property
    def p_value(self) -> float:
        """The two-sided p-value for the hypothesis that the systems are equally good."""
        rarer_side = min(int((self.resampled <= 0).sum()), int((self.resampled >= 0).sum()))
        return min(1.0, 2 * (rarer_side + 1) / (len(self.resampled) + 1))


def paired_bootstrap(
    words: ArrayLike, baseline: ArrayLike, system: ArrayLike, *, resamples: int = RESAMPLES, seed: int = 0
) -> Difference:
    """Resample the gain in accuracy of `system` over `baseline`.

    Each argument has one entry a sentence: its scored words, and how many of them each system got right.
    """
    outcomes = np.column_stack([words, np.subtract(system, baseline, dtype=np.float64)])
    # Sentences of one length and gain are interchangeable, so a large test set costs no more than a small one.
    kinds, counts = np.unique(outcomes, axis=0, return_counts=True)
    drawn = np.random.default_rng(seed).multinomial(len(outcomes), counts / len(outcomes), resamples)
    sizes, gains = (np.vstack([counts, drawn]) @ kinds).T
    points = 100 * gains / np.maximum(sizes, 1)
    return Difference(float(points[0]), points[1:])


def compare(
    baseline: Alignment, system: Alignment, *, resamples: int = RESAMPLES, seed: int = 0
) -> dict[str, Difference]:
    """Resample the gain in `uas`, `las`, `uas_all` and `las_all` between two parses of the same gold sentences.

    Unlike in `paired_bootstrap`, each system may have its own number of words, which its F1 depends on.
    """
    counts = np.hstack([_sentence_counts(baseline), _sentence_counts(system)])  # [sentence, 2 * 6]
    rng, size = np.random.default_rng(seed), len(counts)
    drawn = (np.bincount(rng.integers(size, size=size), minlength=size) for _ in range(resamples))
    sums = np.array([counts.sum(0), *(times @ counts for times in drawn)]).reshape(-1, 2, 2, 3)
    points = 100 * sums[..., 1:] / np.maximum(sums[..., :1], 1)  # [test set, system, scored or all, UAS or LAS]
    gains = (points[:, 1] - points[:, 0]).reshape(-1, 4).T
    names = ("uas", "las", "uas_all", "las_all")
    return {name: Difference(float(gain[0]), gain[1:]) for name, gain in zip(names, gains, strict=True)}


def _sentence_counts(alignment: Alignment) -> NDArray[np.float64]:
    """Return `[sentence, 6]`: words, right heads and right arcs, first among the scored words and then among all."""
    rows = []
    for gold, parsed, system_deprels in zip(alignment.gold, alignment.parsed, alignment.system_deprels, strict=True):
        attached, labelled = judge(gold, parsed)
        scored = [tag not in UNSCORED_TAGS for tag in gold.upos]
        among_scored = sum(scored), sum(compress(attached, scored)), sum(compress(labelled, scored))
        mean_words = (len(gold) + len(system_deprels)) / 2  # what F1 divides by
        rows.append((*among_scored, mean_words, sum(attached), sum(labelled)))
    return np.array(rows, np.float64)
