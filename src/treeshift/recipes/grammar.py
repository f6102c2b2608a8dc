"""Train on random word orders, search for the target's grammar, adapt to it, and self-train. See docs/grammar.md."""

from dataclasses import dataclass, field

from treeshift.parsing.dataset import Dataset
from treeshift.recipes import Outcome, RecipeConfig, Reordering, TargetData
from treeshift.recipes.common.ensemble import EnsembleConfig, build_ensemble
from treeshift.recipes.common.features import WordFeatures
from treeshift.recipes.common.grammar_search import GrammarSearchConfig, find_grammar, read_stated
from treeshift.reordering.grammar.transforms import EstimatedGrammar, EstimationConfig, RandomOrder, RandomOrderConfig
from treeshift.runtime.bounds import Count, Natural, NonNegative, Positive
from treeshift.runtime.errors import InputError
from treeshift.training.context import Context
from treeshift.training.mixture import Mixture
from treeshift.treebank.arrays import TreeArrays


@dataclass(frozen=True, kw_only=True)
class GrammarConfig(RecipeConfig, GrammarSearchConfig):
    many_orders: bool = True
    """Start from a parser that was trained on random word orders, and not from the baseline."""
    random_orders: RandomOrderConfig = field(default_factory=RandomOrderConfig)
    adapt: bool = True
    """Fine-tune on `adapting_trees` source trees, reordered by the grammar that was found."""
    adapting_trees: Count = 5000
    self_training: Natural = 2
    """The number of rounds."""
    self_training_trees: Count = 3000
    """How many reordered source trees join the parses in each round."""
    parse_weight: NonNegative = 2.0
    """How often an epoch of self-training reads each parse of the text."""
    estimation: EstimationConfig = field(default_factory=EstimationConfig)
    fine_tuning_rate: Positive = 0.4
    """The rate in adapting and self-training, as a multiple of the rate that a new network starts with."""
    tags_parser: bool | None = None
    """Average a lexical parser with one that reads tags alone. By default, wherever that is possible."""
    ensemble: EnsembleConfig = field(default_factory=EnsembleConfig)

    def __post_init__(self) -> None:
        self.parser.require_tags("method=grammar weighs the words against them")
        if self.tags_parser:
            self.parser.require_arc_scores("method=grammar with method.tags_parser=true averages arc scores")
            if getattr(self.parser.features, "fine_tune", False):
                raise InputError("method.tags_parser is weighed by frozen vectors. To fine-tune, set it to false")

    @property
    def allows_tags_parser(self) -> bool:
        return self.parser.decoder.scores_arcs if self.tags_parser is None else self.tags_parser


def check(sources: Mixture, target: TargetData, config: GrammarConfig) -> None:
    read_stated(config, sources.vocabulary)


def grammar_recipe(sources: Mixture, target: TargetData, config: GrammarConfig, context: Context) -> Outcome:
    """Build a parser of the target from the sources' trees and the target's tagged text."""
    found = find_grammar(sources.trees, TreeArrays.of_text(target.text, sources.vocabulary), config, context)
    features = WordFeatures(config.parser, target, context)
    sources = features.of_sources(sources)
    text = features.of_target(Dataset.of_text(features.text_sample, sources.vocabulary))
    ensemble = build_ensemble(features, sources, text, config.allows_tags_parser, config.ensemble)

    # This first training sees nothing of the target, so it is cached and shared by all targets.
    if config.many_orders:
        data = sources.reorder(RandomOrder(config.random_orders, config.thin))
        ensemble = ensemble.fit("many_orders", data, config.parser.training, context)
    else:
        ensemble = ensemble.fit("baseline", sources, config.parser.training, context)

    fine_tuning = config.parser.training.adjusted(epochs=1, rate_factor=config.fine_tuning_rate)
    if config.adapt:
        data = sources.reorder(found.grammar).take(config.adapting_trees)
        ensemble = ensemble.fit("adapt", data, fine_tuning, context)

    # Self-training: the parses of the text are trained on, and also give a finer grammar to reorder the sources by.
    for number in range(1, config.self_training + 1):
        with context.cache.timed("parse"):
            parses = features.parser(sources.vocabulary, *ensemble.members).predict(text)
        refined = EstimatedGrammar(parses.trees, found.stated, found.grammar.kept_shares, config.estimation)
        reordered = sources.reorder(refined).take(config.self_training_trees)
        data = reordered + Mixture.of(parses, weight=config.parse_weight)
        ensemble = ensemble.fit(f"self_training_{number}", data, fine_tuning, context)

    return Outcome(
        features.parser(sources.vocabulary, *ensemble.members),
        reordered=found.reorder(sources.trees, context.seed),
        metrics=ensemble.metrics,
        notes=ensemble.notes,
        curves={**found.curves, **ensemble.curves},
        artifacts=found.artifacts,
        sections=found.sections,
    )


def grammar_reordering(sources: Mixture, target: TargetData, config: GrammarConfig, context: Context) -> Reordering:
    """Return the sources in the order of the grammar that is found, with no word dropped."""
    found = find_grammar(sources.trees, TreeArrays.of_text(target.text, sources.vocabulary), config, context)
    reordered = sources.map_trees(lambda trees: found.reorder(trees, context.seed))
    return Reordering(reordered, curves=found.curves, artifacts=found.artifacts, sections=found.sections)
