"""Turn a parser's raw confidence, which is far too sure, into the probability of being right."""

from dataclasses import dataclass

import numpy as np

from treeshift.treebank.arrays import Bools, Floats

_EPSILON = 1e-6  # keeps log-odds finite
_MIN_SLOPE = 0.01  # so that calibration never turns the order of two words round
_PRIOR_PRECISION = (16.0, 1.0)  # of slope and intercept, whose standard deviations are thus 0.25 and 1
_NEWTON_STEPS = 50


@dataclass(frozen=True)
class Calibration:
    """Platt scaling: the log-odds of the raw confidence are multiplied by `slope`, and `intercept` is added."""

    slope: float = 1.0
    intercept: float = 0.0

    def __call__(self, confidence: Floats) -> Floats:
        if self == Calibration():
            return confidence
        return _sigmoid(self.slope * _log_odds(confidence) + self.intercept)


def fit_calibration(confidence: Floats, right: Bools, prior: Calibration | None = None) -> Calibration:
    """Return the most probable calibration for words with this raw confidence, of which some were `right`.

    This is logistic regression with a Gaussian prior around `prior`, so that a few words move it only a little.
    """
    prior = prior or Calibration()
    features = np.stack([_log_odds(confidence), np.ones(len(confidence))], 1)
    outcomes, precision = np.asarray(right, float), np.array(_PRIOR_PRECISION)
    weights = centre = np.array([prior.slope, prior.intercept])

    def cost(weights: Floats) -> float:
        log_odds = features @ weights
        return float((np.logaddexp(0, log_odds) - outcomes * log_odds).sum() + precision @ (weights - centre) ** 2 / 2)

    for _ in range(_NEWTON_STEPS):
        predicted = _sigmoid(features @ weights)
        gradient = features.T @ (predicted - outcomes) + precision * (weights - centre)
        hessian = features.T * (predicted * (1 - predicted)) @ features + np.diag(precision)
        step = np.linalg.solve(hessian, gradient)
        # A full step overshoots when the raw confidence is very wrong, so shorter ones are tried too.
        best = min((weights - step / 4**shortening for shortening in range(6)), key=cost)
        if cost(best) > cost(weights) - _EPSILON:
            break
        weights = best
    return Calibration(max(float(weights[0]), _MIN_SLOPE), float(weights[1]))


def _log_odds(probabilities: Floats) -> Floats:
    clipped = np.asarray(probabilities, float).clip(_EPSILON, 1 - _EPSILON)
    log_odds: Floats = np.log(clipped / (1 - clipped))
    return log_odds


def _sigmoid(log_odds: Floats) -> Floats:
    probabilities: Floats = np.exp(-np.logaddexp(0, -log_odds))
    return probabilities
