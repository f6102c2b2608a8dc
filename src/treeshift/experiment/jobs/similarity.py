"""Measure Equation 3 for one source and many targets."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from treeshift.analysis.similarity import similarity
from treeshift.experiment.config.schema import Config, validate
from treeshift.experiment.jobs.train import plan
from treeshift.reporting.tracking import Tracker


def similarities(composed: Mapping[str, Any]) -> dict[str, float]:
    composed = {**composed, "tuning": False}
    config = validate(composed, Config)
    silent = Tracker(replace(config.logger, mode="none"), Path(), {})
    measured = {}
    for run, _ in plan(composed, config, Path(), silent):
        trees = run.source.arrays.train
        measured[run.config.target.name] = similarity(run.lm.score(trees), trees.lengths)
    return measured
