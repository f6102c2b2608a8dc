"""The paired bootstrap (Koehn 2004) for the difference between two systems on the same sentences."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

RESAMPLES = 1000


@dataclass(frozen=True)
class Difference:
    """A gain in points, and the gain on each resampled test set."""

    gain: float
    resampled: NDArray[np.float64]

    @classmethod
    def mean(cls, differences: Sequence[Self]) -> Self:
        """The mean gain over several test sets. Each must have been resampled with a seed of its own."""
        gains, resampled = zip(*((one.gain, one.resampled) for one in differences), strict=True)
        return cls(float(np.mean(gains)), np.mean(resampled, axis=0))

    def interval(self, confidence: float = 0.95) -> tuple[float, float]:
        low, high = np.quantile(self.resampled, [(1 - confidence) / 2, (1 + confidence) / 2])
        return float(low), float(high)

    @property
    def p_value(self) -> float:
        """Two-sided, for the hypothesis that the systems are equally good."""
        rarer_side = min(int((self.resampled <= 0).sum()), int((self.resampled >= 0).sum()))
        return min(1.0, 2 * (rarer_side + 1) / (len(self.resampled) + 1))


def paired_bootstrap(
    words: ArrayLike, baseline: ArrayLike, system: ArrayLike, *, resamples: int = RESAMPLES, seed: int = 0
) -> Difference:
    """Each argument has one entry a sentence: its scored words, and how many of them each system got right."""
    outcomes = np.column_stack([words, np.subtract(system, baseline, dtype=np.float64)])
    # Sentences of one length and gain are interchangeable, so a large test set costs no more than a small one.
    kinds, counts = np.unique(outcomes, axis=0, return_counts=True)
    drawn = np.random.default_rng(seed).multinomial(len(outcomes), counts / len(outcomes), resamples)
    sizes, gains = (np.vstack([counts, drawn]) @ kinds).T
    points = 100 * gains / np.maximum(sizes, 1)
    return Difference(float(points[0]), points[1:])
