"""Find where the two sides of a parallel text fall out of step.

Long sentences have long translations (Gale and Church 1993), in any script and with no aligner. A hidden Markov
model explains the length of each translation by that of its own English sentence, by that of a sentence some lines
away, or by none. The sides part where the best explanation first leaves the pair's own sentence.
"""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from treeshift.projection.config import StepConfig
from treeshift.projection.pairs import Pair
from treeshift.treebank.arrays import Floats
from treeshift.treebank.sentence import Sentence


class Parting(NamedTuple):
    pair: int  # the index of the first pair that is out of step
    shift: int | None  # translation i belongs to English sentence i + shift; None if no sentence nearby fits


def find_parting(pairs: Sequence[Pair], config: StepConfig) -> Parting | None:
    """Return the first place where the sides are out of step, if there is one."""
    english, target = _log_lengths([pair.english for pair in pairs]), _log_lengths([pair.target for pair in pairs])
    present = ~np.isnan(english + target)
    if not present.any():
        return None
    target -= np.mean(target[present] - english[present])
    shifts = [0, None, *(sign * size for size in range(1, config.max_shift + 1) for sign in (1, -1))]
    evidence = np.stack([_evidence(english, target, shift, config) for shift in shifts], axis=1)

    start = parted_at = 0
    for state, stretch in itertools.groupby(_best_states(evidence, config)):
        end = start + len(list(stretch))
        if state == 0:
            parted_at = end
        elif evidence[start:end, state].sum() >= config.min_evidence:
            return Parting(parted_at, shifts[state])
        elif present[parted_at:end].sum() >= config.min_unrelated:
            return Parting(parted_at, None)
        start = end
    return None


def _log_lengths(sentences: Sequence[Sentence]) -> Floats:
    """Return the mean of each sentence's log length in words and in letters, or NaN for an empty sentence."""
    words = np.array([len(sentence.forms) or np.nan for sentence in sentences])
    letters = np.array([len("".join(sentence.forms)) for sentence in sentences])
    # Short sentences vary most in translation, so the ratios between them are damped.
    lengths: Floats = (np.log(words + 2) + np.log(letters + 2 * letters.sum() / max(np.nansum(words), 1) + 1)) / 2
    return lengths


def _evidence(english: Floats, target: Floats, shift: int | None, config: StepConfig) -> Floats:
    """For each translation, how much better than chance the English sentence `shift` places on explains its length."""
    if shift is None:
        return np.zeros(len(target))
    padded = np.pad(english, config.max_shift, constant_values=np.nan)
    shifted = padded[config.max_shift + shift :][: len(target)]
    deviations = np.abs(target - np.nanmedian(target))
    chance_scale = max(float(np.nanmean(deviations)), config.scale)
    log_ratio = (
        np.log(chance_scale / config.scale) + deviations / chance_scale - np.abs(target - shifted) / config.scale
    )
    ratio = config.free_translations + (1 - config.free_translations) * np.exp(log_ratio)
    evidence: Floats = np.nan_to_num(np.log(ratio))
    return evidence


def _best_states(evidence: Floats, config: StepConfig) -> list[int]:
    """Return the Viterbi path through `evidence[pair, state]`, which starts in state 0: in step."""
    in_step = np.arange(evidence.shape[1]) == 0
    gains = evidence - config.handicap * ~in_step
    leaving_costs = np.where(in_step, config.parting_cost, config.switching_cost)
    scores = np.where(in_step, 0, -np.inf)
    choices = []
    for gain in gains:
        leaving = scores - leaving_costs
        best = leaving.argmax()
        choices.append((best, scores < leaving[best]))
        scores = np.maximum(scores, leaving[best]) + gain
    state, path = int(scores.argmax()), []
    for best, switched in reversed(choices):
        path.append(state)
        if switched[state]:
            state = int(best)
    return path[::-1]
