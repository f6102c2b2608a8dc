"""Predict the tags that a method needs and the target's text lacks."""

from dataclasses import replace

from treeshift.experiment.jobs.trial import Trial
from treeshift.parsing import storage
from treeshift.parsing.features.clues import CluesConfig
from treeshift.parsing.features.pretrained import PretrainedConfig
from treeshift.parsing.parser import Parser
from treeshift.recipes import TargetData
from treeshift.recipes.pool import PoolConfig, pool_recipe
from treeshift.runtime.errors import InputError
from treeshift.training.context import Context
from treeshift.training.mixture import Mixture


def with_predicted_tags(trial: Trial, sources: Mixture, context: Context) -> tuple[TargetData, Parser | None]:
    """Return the target's data with a tag on every word, and the tagger if one was needed. Given tags stay."""
    target = trial.target_data
    if not trial.lacks_tags:
        return target, None
    if folder := trial.config.tagger:
        tagger, origin = storage.load(folder, str(context.device)), "the model given as tagger"
        if tagger.needs_tags:
            raise InputError(f"{folder}: this model predicts no tags. Make one that does with `treeshift build`")
    else:
        tagger, origin = pool_recipe(sources, target, _tagger_config(trial), context).parser, "a tagger of the source's"
    trial.target.note(f"The text lacks tags, so {origin} predicted them.")
    with context.cache.timed("tag"):
        tagged = [
            replace(own, upos=parse.upos) for own, parse in zip(target.text, tagger.stream(target.text), strict=True)
        ]
    return replace(target, text=tagged), tagger


def _tagger_config(trial: Trial) -> PoolConfig:
    """The tagger reads the run's own pretrained encoder if it has one, and else letters alone."""
    features, default = trial.config.features, PoolConfig().parser
    clues = CluesConfig(models=(features.model,) if isinstance(features, PretrainedConfig) else ())
    training = default.training.adjusted(epochs=trial.config.trainer.max_epochs)
    training = replace(training, optimizer=replace(training.optimizer, min_batches=trial.config.optimizer.min_batches))
    return PoolConfig(parser=replace(default, features=clues, training=training))
