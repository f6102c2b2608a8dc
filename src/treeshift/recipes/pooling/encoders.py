"""Find the encoders that know a language, from its text alone."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from treeshift.parsing.clues.statistics import TextStatistics
from treeshift.parsing.dataset import Forms
from treeshift.parsing.embedders.vector_files import cached_vectors
from treeshift.parsing.ensemble import Member
from treeshift.parsing.parser import Parser
from treeshift.parsing.specialising import specialised
from treeshift.parsing.word_reader import View, WordReader, with_glosses
from treeshift.recipes.pooling.annotation import glosses_only
from treeshift.recipes.pooling.clues import mean_of
from treeshift.runtime.bounds import Count, Positive, Probability
from treeshift.runtime.cache import Cache
from treeshift.text.word_list import WordList
from treeshift.treebank.arrays import Vocabulary
from treeshift.treebank.batching import thinned_to
from treeshift.treebank.sentence import BLANK, Sentence


@dataclass(frozen=True, kw_only=True)
class WeighingConfig:
    words: Count = 1500
    """How much of the text each encoder is tried on."""
    temperature: Positive = 0.05
    """An encoder that makes the parser this much less sure gets 1/e of the weight."""
    min_weight: Probability = 0.15
    """An encoder with less is not run."""


class Candidate(NamedTuple):
    encoder: int
    reads_glosses: bool


class Weighing(NamedTuple):
    parser: Parser
    sureness: float
    """The mean raw confidence with the best encoder, or with none if there is none."""
    metrics: dict[str, float]


def weigh_encoders(
    base: Parser,
    text: Sequence[Sentence],
    word_list: WordList,
    vocabulary: Vocabulary,
    config: WeighingConfig,
    cache: Cache,
) -> Weighing:
    """Return the base as a parser of this text. An encoder weighs more the surer the parser is with it alone."""
    assert base.reader
    embedders = [view.embedder for view in (base.reader.exact if base.exact else base.reader).views]
    statistics = TextStatistics.of([sentence.forms for sentence in text])

    def parser_with(
        weights: dict[Candidate, float], sentences: Sequence[Sentence], word_list: WordList, vocabulary: Vocabulary
    ) -> Parser:
        views = []
        for (encoder, reads_glosses), weight in weights.items():
            forms = with_glosses(sentences, word_list) if reads_glosses else [sentence.forms for sentence in sentences]
            mean = mean_of(cached_vectors(embedders[encoder], Forms(forms), cache))
            views.append(View(embedders[encoder], mean, weight, reads_glosses))
        network = specialised(base.members[0].network, [one.encoder for one in weights], base.vocabulary, vocabulary)
        return replace(
            base, vocabulary=vocabulary, members=[Member(network)], reader=WordReader(views, statistics, word_list)
        )

    # Given or listed tags would make the parser sure with any encoder, and the linguist's subtypes unsure.
    sample = [replace(sentence, upos=(BLANK,) * len(sentence)) for sentence in thinned_to(text, config.words)]

    def confidence(weights: dict[Candidate, float]) -> float:
        parser = parser_with(weights, sample, glosses_only(word_list), base.vocabulary)
        return float(parser.raw_confidence(parser.dataset(sample, cache)).mean())

    has_glosses = with_glosses(sample, word_list) != [sentence.forms for sentence in sample]
    candidates = [
        Candidate(encoder, glosses) for glosses in sorted({False, has_glosses}) for encoder in range(len(embedders))
    ]
    confidences = np.array([confidence({candidate: 1.0}) for candidate in candidates])
    weights = np.exp((confidences - confidences.max(initial=0)) / config.temperature)
    weights[(weights < config.min_weight * weights.sum()) & (weights < 1)] = 0
    weights /= weights.sum() or 1

    with_none = confidence({})
    metrics = {"encoders/none/confidence": with_none}
    for candidate, sureness, weight in zip(candidates, confidences.tolist(), weights.tolist(), strict=True):
        name = embedders[candidate.encoder].name + " on glosses" * candidate.reads_glosses
        metrics |= {f"encoders/{name}/confidence": sureness, f"encoders/{name}/weight": weight}
    chosen = {candidate: weight for candidate, weight in zip(candidates, weights.tolist(), strict=True) if weight}
    return Weighing(parser_with(chosen, text, word_list, vocabulary), max(confidences.tolist() or [with_none]), metrics)
