"""The methods. The module NAME.py has a config class and these functions:

- `NAME_recipe(sources, target, config, context) -> Outcome` builds a parser.
- `NAME_reordering(sources, target, config, context) -> Reordering` is there if the method can write a treebank.
- `check(sources, target, config)` is there if the method can refuse its inputs before any work starts.

`sources` is a `Mixture`, `target` is `TargetData`, and `context` is a `Context`.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from treeshift.parsing.decoders.graph import GraphConfig
from treeshift.parsing.encoders.rnn import RNNConfig
from treeshift.parsing.features import FeaturesConfig
from treeshift.parsing.features.tags import TagsConfig
from treeshift.parsing.network import DecoderConfig, EncoderConfig
from treeshift.parsing.parser import Parser
from treeshift.runtime.errors import InputError
from treeshift.text.word_list import WordList
from treeshift.training.context import Point
from treeshift.training.mixture import Mixture
from treeshift.training.parser_module import TrainingConfig
from treeshift.treebank.arrays import TreeArrays
from treeshift.treebank.sentence import Sentence

_RNN = RNNConfig(name="rnn", hidden=128, layers=2, dropout=0.2)
_GRAPH = GraphConfig(name="graph", arc_size=128, label_size=48, dropout=0.2)


@dataclass(frozen=True)
class TargetData:
    """All that a method may know of the target language. Evaluation trees are never part of it."""

    text: Sequence[Sentence]
    """Words, with any tags and glosses that they came with, and no trees."""
    name: str = "custom"
    parallel: Sequence[Sentence] = ()
    """The text in step with its English original: a line that is empty or held out is a sentence of no words."""
    wals: Mapping[str, int | None] = field(default_factory=dict)
    corrected: Sequence[Sentence] = ()
    """The sentences that the linguist has checked. Some may be only partly annotated."""
    word_list: WordList = field(default_factory=WordList)


@dataclass(frozen=True, kw_only=True)
class ParserConfig:
    """Which parser is trained, and how."""

    features: FeaturesConfig = field(default_factory=TagsConfig)
    encoder: EncoderConfig = _RNN
    decoder: DecoderConfig = _GRAPH
    training: TrainingConfig = field(default_factory=TrainingConfig)

    def __post_init__(self) -> None:
        if isinstance(self.features, TagsConfig):
            self.require_tags("features=tags gives the parser nothing else to read")

    def require_tags(self, reason: str) -> None:
        if not self.features.tag_size:
            raise InputError(f"features.tag_size=0 hides the tags, but {reason}")

    def require_arc_scores(self, reason: str) -> None:
        if not self.decoder.scores_arcs:
            raise InputError(f"{reason}, and decoder={self.decoder.name} has none. Use decoder=graph")


@dataclass(frozen=True, kw_only=True)
class RecipeConfig:
    """A subclass's fields are keys under `method`, but for `lm` and `ga`, which come from the groups of those names."""

    parser: ParserConfig = field(default_factory=ParserConfig)

    @property
    def reads_sources(self) -> bool:
        return True

    @property
    def reads_text(self) -> bool:
        return True

    @property
    def reads_parallel_text(self) -> bool:
        """If so, each line of the text is one sentence, even an empty one."""
        return False

    @property
    def reads_annotation(self) -> bool:
        """Whether it learns from the linguist's word list and corrected trees."""
        return False

    @property
    def needs_tags(self) -> bool:
        """If so, a text that lacks tags is given predicted ones first."""
        return True


@dataclass(frozen=True, kw_only=True)
class Findings:
    """What a method has to show, besides its result."""

    metrics: Mapping[str, float] = field(default_factory=dict)
    curves: Mapping[str, list[Point]] = field(default_factory=dict)
    artifacts: Mapping[str, str] = field(default_factory=dict)
    """The text of files for the run's folder, by name."""
    notes: Sequence[str] = ()
    """What a reader of the scores should know."""
    sections: Mapping[str, Any] = field(default_factory=dict)
    """JSON for the report, by the name of the module in `reporting.sections` that draws it."""


@dataclass(frozen=True)
class Reordering(Findings):
    sources: Mixture
    """The sources in the target's order, with all their words and relations."""


@dataclass(frozen=True)
class Outcome(Findings):
    parser: Parser
    reordered: TreeArrays | None = None
    """The source trees in the target's order, for the report."""
