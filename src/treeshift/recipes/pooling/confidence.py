"""Calibrate a parser's confidence, so that its mean over the text is the accuracy to expect."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from treeshift.parsing.dataset import Dataset
from treeshift.parsing.inference.calibration import Calibration, log_odds, sigmoid
from treeshift.parsing.parser import Parser
from treeshift.recipes.pooling.estimating import Estimate
from treeshift.runtime.bounds import Positive
from treeshift.treebank.sentence import Sentence


@dataclass(frozen=True, kw_only=True)
class ConfidenceConfig:
    """Fitted on the tuning languages. The four weights give the log-odds of the LAS to expect."""

    temperature: Positive = 2.0
    slope: Positive = 0.47
    intercept: float = -1.74
    sureness_weight: float = 2.06
    """For the log-odds of the mean raw confidence."""
    coverage_weight: float = 0.45
    """For the share of the text's words that have a given or listed tag."""
    corrections_weight: float = 0.17
    """For the logarithm of 1 + the corrected words in hundreds."""
    prior_words: Positive = 700.0
    """That expectation counts for this many words beside the held-out ones, which may be unlike the text."""


class Calibrated(NamedTuple):
    parser: Parser
    expected_las: float


def calibrated(
    parser: Parser, text: Dataset, corrected: Sequence[Sentence], estimate: Estimate | None, config: ConfidenceConfig
) -> Calibrated:
    """Self-training makes a parser surer without making it as much better, so this comes after it."""
    assert text.clues
    parser = replace(parser, calibration=Calibration(config.slope, temperature=config.temperature))
    raw = parser.raw_confidence(text)
    evidence = (
        config.sureness_weight * log_odds(float(raw.mean()))
        + config.coverage_weight * (text.clues.shown | text.clues.listed.any(1)).mean()
        + config.corrections_weight * np.log1p(sum(map(len, corrected)) / 100)
    )
    las = 100 * float(sigmoid(config.intercept + evidence))
    if estimate:
        las = float(np.average([las, estimate.las], weights=[config.prior_words, estimate.words]))
    return Calibrated(replace(parser, calibration=parser.calibration.with_mean(raw, las / 100)), las)
