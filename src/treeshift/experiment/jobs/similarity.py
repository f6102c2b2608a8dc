"""Measure Equation 3 for one source and many targets."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from treeshift.analysis.similarity import similarity
from treeshift.experiment.config.schema import Config, validate
from treeshift.experiment.context import make_context
from treeshift.experiment.jobs.trial import plan
from treeshift.training.fitting import fit_tag_model
from treeshift.treebank.arrays import TreeArrays


def similarities(composed: Mapping[str, Any]) -> dict[str, float]:
    composed = {**composed, "tuning": False}
    config = validate(composed, Config)
    measured = {}
    for trial in plan(composed, config, Path()):
        trees = trial.source.mixture.trees
        model, _ = fit_tag_model(
            TreeArrays.of_text(trial.target.text, trees.vocabulary), config.lm, make_context(config)
        )
        measured[trial.config.target.name] = similarity(model.score(trees), trees.lengths)
    return measured
