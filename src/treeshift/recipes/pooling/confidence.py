"""Calibrate a parser's confidence, so that its mean over the text is the accuracy to expect."""

from dataclasses import dataclass, replace

import numpy as np

from treeshift.parsing.dataset import Dataset
from treeshift.parsing.inference.calibration import Calibration, log_odds, sigmoid
from treeshift.parsing.parser import Parser
from treeshift.recipes.pooling.estimating import Estimate
from treeshift.runtime.bounds import Positive, Probability


@dataclass(frozen=True, kw_only=True)
class ConfidenceConfig:
    """Fitted on the tuning languages."""

    temperature: Positive = 2.0
    slope: Positive = 0.47
    intercept: float = -0.72
    """The log-odds that a word with no tag is parsed rightly, where the sureness is one half."""
    sureness_weight: float = 1.3
    """How they grow with the log-odds of the sureness."""
    tagged_log_odds: float = 1.23
    """The same for a word that has a given or listed tag."""
    max_tagged_share: Probability = 0.65
    """Tags for the commonest words help most, so no greater share counts."""
    prior_words: Positive = 350.0
    """That expectation counts for this many words beside the held-out ones, which may be unlike the text."""


def expected_las(sureness: float, text: Dataset, estimate: Estimate | None, config: ConfidenceConfig) -> float:
    """Return the percentage of the text's words that are likely to be right.

    `sureness` is the mean raw confidence before adapting. Self-training raises that with the length of the text,
    far more than it raises the accuracy.
    """
    assert text.clues
    tagged = min(float((text.clues.shown | text.clues.listed.any(1)).mean()), config.max_tagged_share)
    untagged_log_odds = config.intercept + config.sureness_weight * log_odds(sureness)
    las = 100 * float(sigmoid(tagged * config.tagged_log_odds + (1 - tagged) * untagged_log_odds))
    return float(np.average([las, estimate.las], weights=[config.prior_words, estimate.words])) if estimate else las


def calibrated(parser: Parser, text: Dataset, las: float, config: ConfidenceConfig) -> Parser:
    """Return the parser with a mean confidence over the text of `las` percent."""
    parser = replace(parser, calibration=Calibration(config.slope, temperature=config.temperature))
    return replace(parser, calibration=parser.calibration.with_mean(parser.raw_confidence(text), las / 100))
