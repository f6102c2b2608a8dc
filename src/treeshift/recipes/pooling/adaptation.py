"""Train the pool's network further for one language: on its corrected trees, and on its own surest parses."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from treeshift.parsing.clues.table import Withholding
from treeshift.parsing.dataset import Dataset
from treeshift.parsing.parser import Parser
from treeshift.parsing.word_reader import WordReader, listed_tags
from treeshift.recipes import TargetData
from treeshift.recipes.pooling.annotation import known_from_others, partial_trees
from treeshift.recipes.pooling.clues import CluedTrees, joined
from treeshift.recipes.pooling.neighbours import Neighbour
from treeshift.reordering.grammar.classes import by_name
from treeshift.reordering.grammar.transforms import EstimatedGrammar, EstimationConfig
from treeshift.runtime.bounds import Count, Natural, Positive, Probability
from treeshift.text.word_list import WordList
from treeshift.training.context import Context, Point
from treeshift.training.fitting import Model, fit
from treeshift.training.mixture import Mixture, Part, Transform
from treeshift.training.parser_module import TrainingConfig
from treeshift.treebank.arrays import UNKNOWN, TreeArrays
from treeshift.treebank.batching import thinned_to
from treeshift.treebank.sentence import Sentence


@dataclass(frozen=True, kw_only=True)
class Stage:
    """One pass of training, and how many words it reads from each kind of data."""

    rate: Positive
    passes: Natural
    """Over the corrected trees."""
    max_corrected_words: Count
    """More trees get fewer passes, but never under `min_passes`."""
    min_passes: Natural
    neighbour_words: Natural
    parsed_words: Natural = 0
    projected_words: Natural = 0


@dataclass(frozen=True, kw_only=True)
class AdaptationConfig:
    corrected: Stage = Stage(
        rate=0.003, passes=25, max_corrected_words=30_000, min_passes=5, neighbour_words=4000, projected_words=20_000
    )
    self_training: Stage = Stage(
        rate=0.001, passes=6, max_corrected_words=8000, min_passes=1, neighbour_words=4000, parsed_words=12_000
    )
    rounds: Natural = 2
    """Of self-training."""
    sure_share: Probability = 0.6
    """The share of its own arcs, and of its own tags, that the parser learns from: those that it is surest of."""
    trusted_confidence: Probability = 0.5
    """From this confidence on, the parser's own arc is learnt in place of one that was projected from English."""
    reorder: bool = True
    """In self-training, give the neighbours the word order that the parses have."""
    estimation: EstimationConfig = field(default_factory=EstimationConfig)
    batch_words: Count = 400
    withholding: Withholding = Withholding(tags=0.1, word_list=0.8, list_sizes=(300,), encoder=0.7, letters=1.0)
    tags_if_tagged: Probability = 0.8
    """Replaces `withholding.tags` where the text has tags."""


@dataclass(frozen=True)
class Adaptation:
    """A parser, and all that it is about to learn from."""

    parser: Parser
    text: Dataset
    corrected: Sequence[Sentence]
    listed: WordList
    """The linguist's own list."""
    corrected_trees: CluedTrees | None
    neighbours: Sequence[tuple[CluedTrees, float]]
    config: AdaptationConfig
    training: TrainingConfig
    context: Context
    projected: CluedTrees | None = None

    @classmethod
    def of(
        cls,
        parser: Parser,
        text: Sequence[Sentence],
        target: TargetData,
        neighbours: Sequence[Neighbour],
        config: AdaptationConfig,
        training: TrainingConfig,
        context: Context,
    ) -> Self:
        reader, vocabulary, corrected = _reader_of(parser), parser.vocabulary, None
        if target.corrected:
            table = reader.table(target.corrected, vocabulary.tags, context.cache)
            corrected = CluedTrees(partial_trees(target.corrected, vocabulary), table)
        embedders, weights = [view.embedder for view in reader.views], [view.weight for view in reader.views]
        encoded = []
        for _, trees, weight in neighbours:
            forms = [tree.forms for tree in trees]
            treebank = CluedTrees.of_treebank(trees, vocabulary).encoded(forms, embedders, weights, context.cache)
            encoded.append((treebank, weight))
        dataset = parser.dataset(text, context.cache)
        return cls(parser, dataset, target.corrected, target.word_list, corrected, encoded, config, training, context)

    def without_neighbours_letters(self) -> Self:
        """Hide them, so that the only letters that the network learns are the target's."""
        neighbours = [
            (CluedTrees(trees, replace(table, ngrams=np.zeros_like(table.ngrams))), weight)
            for (trees, table), weight in self.neighbours
        ]
        return replace(self, neighbours=neighbours)

    def with_projected(self, trees: Sequence[Sentence], calibrated: Parser) -> Self:
        """Add trees that were projected from English. They are learnt along with the corrected ones.

        Projection errs often, so a word keeps the `calibrated` parser's own arc wherever that is likely to be right.
        """
        if not (trees := thinned_to(trees, self.config.corrected.projected_words)):
            return self
        text = [Sentence.of(tree.forms, tree.upos if self.is_tagged else None) for tree in trees]
        dataset = calibrated.dataset(text, self.context.cache)
        own, projected = calibrated.decode(dataset), partial_trees(trees, calibrated.vocabulary)
        assert dataset.clues
        assert own.confidence is not None
        is_trusted = own.confidence >= self.config.trusted_confidence
        merged = replace(
            projected,
            tags=np.where(is_trusted, own.tags, projected.tags),
            heads=np.where(is_trusted, own.heads, projected.heads),
            relations=np.where(is_trusted, own.relations, projected.relations),
        )
        return replace(self, projected=CluedTrees(merged, dataset.clues))

    def run(self) -> tuple[Parser, Mapping[str, list[Point]]]:
        """Return the adapted parser, and the curve of each stage."""
        model = self.learn_corrected("corrected")
        for number in range(1, self.config.rounds + 1):
            model = self._self_train(f"self_training_{number}", model)
        return self.parser.with_network(model.network), model.curves

    def learn_corrected(self, name: str) -> Model:
        model = Model(self.parser.members[0].network)
        return self._train(name, model, self.config.corrected) if self.corrected or self.projected else model

    def _self_train(self, name: str, model: Model) -> Model:
        assert self.text.clues
        with self.context.cache.timed("parse"):
            tags, heads, relations, confidence, tag_probabilities = self.parser.with_network(model.network).decode(
                self.text
            )
        assert confidence is not None
        assert tag_probabilities is not None
        parses = replace(self.text.trees, tags=tags, heads=heads, relations=relations)

        def is_sure(sureness: np.ndarray) -> np.ndarray:
            sure: np.ndarray = sureness >= np.quantile(sureness, 1 - self.config.sure_share)
            return sure

        surest = replace(
            parses,
            tags=np.where(self.text.clues.shown | is_sure(tag_probabilities.max(1)), tags, UNKNOWN),
            heads=np.where(is_sure(confidence), heads, UNKNOWN),
        )
        order = self._order_of(parses) if self.config.reorder else None
        return self._train(name, model, self.config.self_training, CluedTrees(surest, self.text.clues), order)

    def _order_of(self, parses: TreeArrays) -> Transform:
        return EstimatedGrammar(parses, by_name(parses.vocabulary, {}), np.ones(1), self.config.estimation)

    def _train(
        self, name: str, model: Model, stage: Stage, parses: CluedTrees | None = None, order: Transform | None = None
    ) -> Model:
        """Train for one epoch, which holds as many words of each kind as `stage` says."""
        parts = [(trees, weight * stage.neighbour_words, order) for trees, weight in self.neighbours]
        if parses:
            parts.append((parses, min(stage.parsed_words, 2 * parses.words), None))
        if self.projected:
            parts.append((self.projected, min(stage.projected_words, 2 * self.projected.words), None))
        if self.corrected_trees:
            size = self.corrected_trees.words
            words = max(min(stage.passes * size, stage.max_corrected_words), stage.min_passes * size)
            parts.append((self._with_training_list(self.corrected_trees), words, None))
        if not (parts := [part for part in parts if part[1]]):
            return model

        datasets = joined([trees for trees, _, _ in parts], self._withholding)
        weighted = zip(datasets, parts, strict=True)
        data = Mixture(tuple(Part(dataset, words / trees.words, order) for dataset, (trees, words, order) in weighted))
        optimizer = replace(
            self.training.optimizer, rate=stage.rate, batch_words=self.config.batch_words, min_batches=1
        )
        return fit(name, model, data, TrainingConfig(optimizer=optimizer, max_epochs=1), self.context)

    def _with_training_list(self, corrected: CluedTrees) -> CluedTrees:
        forms = [form for sentence in self.corrected for form in sentence.forms]
        listed = listed_tags(forms, known_from_others(self.listed, self.corrected), self.parser.vocabulary.tags)
        return corrected._replace(table=replace(corrected.table, listed=listed))

    @property
    def is_tagged(self) -> bool:
        """Whether most words of the text have tags."""
        assert self.text.clues
        return bool(self.text.clues.shown.mean() > 0.5)

    @property
    def _withholding(self) -> Withholding:
        withholding = self.config.withholding
        return replace(withholding, tags=self.config.tags_if_tagged) if self.is_tagged else withholding


def _reader_of(parser: Parser) -> WordReader:
    assert parser.reader
    return parser.reader.exact if parser.exact else parser.reader
