"""Measure Equation 3 for one source and many targets."""

from pathlib import Path

from treeshift.analysis.similarity import similarity
from treeshift.experiment.config.request import Request
from treeshift.experiment.config.schema import Config, validate
from treeshift.experiment.context import make_context
from treeshift.experiment.jobs.trial import plan
from treeshift.training.fitting import fit_tag_model
from treeshift.treebank.arrays import TreeArrays


def similarities(request: Request) -> dict[str, float]:
    request = request.changed(tuning=False)
    config = validate(request.composed, Config)
    measured = {}
    for trial in plan(request, config, Path()):
        trees = trial.source.for_training("custom", []).mixture.trees
        model, _ = fit_tag_model(
            TreeArrays.of_text(trial.target.text, trees.vocabulary), config.lm, make_context(config)
        )
        measured[trial.config.target.name] = similarity(model.score(trees), trees.lengths)
    return measured
