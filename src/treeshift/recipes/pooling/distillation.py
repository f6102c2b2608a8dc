"""Train a student that needs no encoder on its teacher's parses."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from treeshift.parsing.clues.table import Withholding
from treeshift.parsing.ensemble import Member
from treeshift.parsing.narrowing import Widths, narrowed
from treeshift.parsing.parser import Parser
from treeshift.parsing.specialising import without_encoders
from treeshift.recipes.pooling.annotation import partial_trees
from treeshift.recipes.pooling.clues import CluedTrees, joined
from treeshift.runtime.bounds import Count, Fraction, Positive
from treeshift.text.drafts import without_guesses
from treeshift.training.context import Context
from treeshift.training.fitting import Model, fit
from treeshift.training.mixture import Mixture, Part
from treeshift.training.parser_module import OptimizerConfig, TrainingConfig
from treeshift.treebank.batching import thinned_to
from treeshift.treebank.sentence import Sentence

_CALIBRATION_WORDS = 2000


@dataclass(frozen=True, kw_only=True)
class DistillationConfig:
    widths: Widths = Widths(hidden=64, arc=64, label=24)
    """The student starts as this many units of each of its teacher's layers. Dropping a layer loses far more."""
    word_dropout: Fraction = 0.3
    """Higher than the teacher's, since many words of a new text are not in the student's."""
    optimizer: OptimizerConfig = OptimizerConfig(
        rate=0.005, betas=(0.9, 0.95), clip=2.0, batch_words=600, min_batches=1
    )
    epochs: Count = 3
    training_words: tuple[Count, Count] = (250_000, 1_500_000)
    """A short text gets more epochs and a long one fewer, so that the student reads a number of words in this range."""
    max_epochs: Count = 25
    corrected_weight: Positive = 3.0
    withholding: Withholding = Withholding(tags=0.1, word_list=0.8, statistics=0.8)

    def epochs_for(self, words: int) -> int:
        fewest, most = self.training_words
        return min(math.ceil(min(max(self.epochs * words, fewest), most) / words), self.max_epochs)


def distilled(
    teacher: Parser,
    parses: Sequence[Sentence],
    corrected: Sequence[Sentence],
    config: DistillationConfig,
    context: Context,
) -> Parser:
    """Return a student of a parser on clues, trained on that parser's `parses` and on the linguist's trees."""
    assert teacher.reader
    vocabulary, network = teacher.vocabulary, teacher.members[0].network
    reader = replace(teacher.reader, views=())
    start = narrowed(without_encoders(network, config.word_dropout, vocabulary), config.widths, vocabulary)

    kinds = [(trees, weight) for trees, weight in ((parses, 1.0), (corrected, config.corrected_weight)) if trees]
    clued = [CluedTrees(partial_trees(trees, vocabulary), reader.table(trees, vocabulary.tags)) for trees, _ in kinds]
    datasets = joined(clued, config.withholding)
    data = Mixture(tuple(Part(dataset, weight) for dataset, (_, weight) in zip(datasets, kinds, strict=True)))
    training = TrainingConfig(optimizer=config.optimizer, max_epochs=config.epochs_for(clued[0].words))
    student = fit("student", Model(start), data, training, context)
    # Rounded to 16 bits, the weights take half the space in the model's file.
    parser = replace(teacher, members=[Member(student.network.half().float())], reader=reader)
    return _as_sure_as(teacher, parser, thinned_to(parses, _CALIBRATION_WORDS))


def _as_sure_as(teacher: Parser, student: Parser, parses: Sequence[Sentence]) -> Parser:
    """On its training text the student is about as accurate as the teacher, so give it the same mean confidence."""
    text = list(map(without_guesses, parses))
    mean = float(np.concatenate(teacher.confidences(text)).mean())
    return replace(
        student, calibration=student.calibration.with_mean(student.raw_confidence(student.dataset(text)), mean)
    )
