"""The paired bootstrap (Koehn 2004) for the difference between two systems on the same sentences."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

RESAMPLES = 1000
_DRAWS_AT_ONCE = 2_000_000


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
    sizes, gains = np.asarray(words, np.float64), np.subtract(system, baseline, dtype=np.float64)
    rng = np.random.default_rng(seed)
    step = max(1, _DRAWS_AT_ONCE // len(sizes))
    resampled = []
    for done in range(0, resamples, step):
        drawn = rng.integers(len(sizes), size=(min(step, resamples - done), len(sizes)))
        resampled.append(100 * gains[drawn].sum(1) / np.maximum(sizes[drawn].sum(1), 1))
    return Difference(float(100 * gains.sum() / max(sizes.sum(), 1)), np.concatenate(resampled))
