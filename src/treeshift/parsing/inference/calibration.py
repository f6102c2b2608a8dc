"""Turn a parser's raw confidence, which is far too sure, into the probability of being right."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from treeshift.treebank.arrays import Floats

_EPSILON = 1e-6  # keeps log-odds finite
_MAX_SHIFT, _BISECTIONS = 30.0, 30


@dataclass(frozen=True)
class Calibration:
    """Platt scaling: the log-odds of the raw confidence are multiplied by `slope`, and `intercept` is added."""

    slope: float = 1.0
    intercept: float = 0.0
    temperature: float = 1.0
    """Scores are divided by this before the raw confidence is taken from them. It changes no tree."""

    def __call__(self, confidence: Floats) -> Floats:
        if (self.slope, self.intercept) == (1, 0):
            return confidence
        return sigmoid(self.slope * log_odds(confidence) + self.intercept)

    def with_mean(self, confidence: Floats, mean: float) -> Self:
        """Return this calibration with the intercept that gives these raw confidences that mean."""
        low, high = -_MAX_SHIFT, _MAX_SHIFT
        for _ in range(_BISECTIONS):
            middle = (low + high) / 2
            low, high = (middle, high) if replace(self, intercept=middle)(confidence).mean() < mean else (low, middle)
        return replace(self, intercept=low)


def log_odds(probabilities: Floats | float) -> Floats:
    clipped = np.clip(np.asarray(probabilities, float), _EPSILON, 1 - _EPSILON)
    result: Floats = np.log(clipped / (1 - clipped))
    return result


def sigmoid(values: Floats) -> Floats:
    probabilities: Floats = np.exp(-np.logaddexp(0, -values))
    return probabilities
