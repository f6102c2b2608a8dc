"""A parser for any language, with or without tags: train once on a pool of treebanks, then adapt. See docs/pool.md."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from treeshift.parsing.decoders.graph import GraphConfig
from treeshift.parsing.encoders.rnn import RNNConfig
from treeshift.parsing.features.clues import CluesConfig
from treeshift.parsing.parser import Parser
from treeshift.parsing.specialising import without_ngrams
from treeshift.recipes import Outcome, ParserConfig, RecipeConfig, TargetData
from treeshift.recipes.pooling.adaptation import Adaptation, AdaptationConfig
from treeshift.recipes.pooling.annotation import with_subtypes, word_list_of
from treeshift.recipes.pooling.base import Base, credits_of, trained_base
from treeshift.recipes.pooling.confidence import ConfidenceConfig, calibrated, expected_las
from treeshift.recipes.pooling.encoders import WeighingConfig, weigh_encoders
from treeshift.recipes.pooling.estimating import EstimateConfig, estimate_accuracy
from treeshift.recipes.pooling.neighbours import NeighboursConfig, nearest_treebanks
from treeshift.recipes.pooling.pretraining import PretrainingConfig
from treeshift.recipes.pooling.translations import check_in_step, project_english
from treeshift.runtime.bounds import Probability
from treeshift.runtime.errors import InputError
from treeshift.training.context import Context
from treeshift.training.mixture import Mixture
from treeshift.training.parser_module import OptimizerConfig, TrainingConfig
from treeshift.treebank.batching import thinned_to

_PARSER = ParserConfig(
    features=CluesConfig(),
    encoder=RNNConfig(name="rnn", hidden=160, layers=3, dropout=0.25),
    decoder=GraphConfig(name="graph", arc_size=128, label_size=48, dropout=0.25),
    training=TrainingConfig(
        optimizer=OptimizerConfig(rate=0.003, betas=(0.9, 0.95), weight_decay=0.05, clip=2.0, batch_words=1000),
        max_epochs=9,
    ),
)


@dataclass(frozen=True, kw_only=True)
class PoolConfig(RecipeConfig):
    parser: ParserConfig = _PARSER
    base: Path | None = None
    """A folder for what is trained before any target. If it holds a base, that is used and no source is read."""
    like: tuple[str, ...] = ()
    """The codes of related languages in the pool."""
    english: Path | None = None
    """The text in English, line for line. Its trees are projected onto the text, and learnt from."""
    min_coverage: Probability = 0.5
    """A projected tree is learnt from if this share of its arcs came from English."""
    pool_letters: bool | None = None
    """Keep what the pool's letters taught. They mislead in another language, even a related one, so by default they
    are kept only for a language of the pool, and by a network that has no encoder."""
    pretraining: PretrainingConfig = field(default_factory=PretrainingConfig)
    weighing: WeighingConfig = field(default_factory=WeighingConfig)
    neighbours: NeighboursConfig = field(default_factory=NeighboursConfig)
    adaptation: AdaptationConfig = field(default_factory=AdaptationConfig)
    estimate: EstimateConfig = field(default_factory=EstimateConfig)
    confidence: ConfidenceConfig = field(default_factory=ConfidenceConfig)

    def __post_init__(self) -> None:
        self.parser.require_arc_scores("method=pool weighs encoders by their arc scores")

    @property
    def reads_annotation(self) -> bool:
        return True

    @property
    def reads_parallel_text(self) -> bool:
        return self.english is not None

    @property
    def needs_tags(self) -> bool:
        return False


def check(sources: Mixture, target: TargetData, config: PoolConfig) -> None:
    if not isinstance(config.parser.features, CluesConfig):
        raise InputError("method=pool needs features=clues, which experiment=pool sets")
    languages = sorted({credit.language for credit in credits_of(sources)})
    if unknown := [code for code in config.like if code not in languages]:
        raise InputError(f"method.like: '{unknown[0]}' is not in the pool, which has {' '.join(languages)}")
    if config.base and config.base.exists() and not Base.is_in(config.base) and not _is_empty(config.base):
        raise InputError(f"{config.base}: this is no base, and saving one here would replace it")
    if config.english:
        check_in_step(config.english, target)


def pool_recipe(sources: Mixture, target: TargetData, config: PoolConfig, context: Context) -> Outcome:
    base = _base(sources, config, context)
    pretrained = replace(base.parser(context.device), exact=context.exact)
    text = thinned_to(target.text, config.parser.features.sample_words)

    vocabulary = with_subtypes(pretrained.vocabulary, target.corrected)
    word_list = word_list_of(target.word_list, text, target.corrected)
    keeps_letters = _keeps_letters(base, pretrained, target, config)
    start = pretrained if keeps_letters else pretrained.with_network(without_ngrams(pretrained.members[0].network))
    parser, sureness, metrics = weigh_encoders(start, text, word_list, vocabulary, config.weighing, context.cache)
    neighbours = nearest_treebanks(base, parser, text, (*config.like, target.name), config.neighbours, context.cache)

    adaptation = Adaptation.of(parser, text, target, neighbours, config.adaptation, config.parser.training, context)
    if not keeps_letters:
        adaptation = adaptation.without_neighbours_letters()
    if config.english:
        projected, summary = project_english(
            config.english, target, pretrained, parser, config.min_coverage, context.cache
        )
        las = expected_las(sureness, adaptation.text, None, config.confidence)
        adaptation = adaptation.with_projected(projected, calibrated(parser, adaptation.text, las, config.confidence))
        metrics |= {f"projection/{name}": summary[name] for name in ("pairs", "kept", "coverage")}
    if estimate := estimate_accuracy(adaptation, config.estimate):
        metrics |= {"estimate/uas": estimate.uas, "estimate/las": estimate.las, "estimate/trees": estimate.trees}
    parser, curves = adaptation.run()
    metrics["expected/las"] = expected_las(sureness, adaptation.text, estimate, config.confidence)
    parser = calibrated(parser, adaptation.text, metrics["expected/las"], config.confidence)
    metrics |= {f"neighbours/{one.name}": one.weight for one in neighbours}
    return Outcome(parser, metrics=metrics, curves={**base.curves, **curves})


def _base(sources: Mixture, config: PoolConfig, context: Context) -> Base:
    if config.base and Base.is_in(config.base):
        return Base(config.base)
    base = trained_base(sources, config.parser, config.pretraining, context)
    if config.base:
        base.copy_to(config.base)
    return base


def _keeps_letters(base: Base, pretrained: Parser, target: TargetData, config: PoolConfig) -> bool:
    if config.pool_letters is not None:
        return config.pool_letters
    assert pretrained.reader
    return not pretrained.reader.views or target.name in {credit.language for credit in base.credits}


def _is_empty(folder: Path) -> bool:
    return folder.is_dir() and not any(folder.iterdir())
