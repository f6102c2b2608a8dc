"""Train one parser on the sources, as they are or reordered."""

from treeshift.parsing.ensemble import Member
from treeshift.recipes import Outcome, ParserConfig, Reordering, TargetData
from treeshift.recipes.common.features import WordFeatures
from treeshift.training.context import Context
from treeshift.training.fitting import fit
from treeshift.training.mixture import Mixture


def train_parser(stage: str, sources: Mixture, target: TargetData, config: ParserConfig, context: Context) -> Outcome:
    """Train a new network on `sources`, and return it as a parser of the target."""
    features = WordFeatures(config, target, context)
    model = fit(stage, features.new_model(sources.vocabulary), features.of_sources(sources), config.training, context)
    return Outcome(features.parser(sources.vocabulary, Member(model.network)), curves=model.curves)


def train_on_reordered(reordering: Reordering, target: TargetData, config: ParserConfig, context: Context) -> Outcome:
    """Like `train_parser`, but keep what the reordering found."""
    trained = train_parser("parser", reordering.sources, target, config, context)
    return Outcome(
        trained.parser,
        reordering.sources.trees,
        metrics=reordering.metrics,
        curves={**reordering.curves, **trained.curves},
        artifacts=reordering.artifacts,
        notes=reordering.notes,
        sections=reordering.sections,
    )
