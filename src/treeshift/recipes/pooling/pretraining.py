"""Train one network on the whole pool. It sees no target, so it is trained once for all of them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import NamedTuple

import numpy as np
from tqdm import tqdm

from treeshift.parsing.clues.spelling import ngram_hashes
from treeshift.parsing.clues.statistics import TextStatistics
from treeshift.parsing.clues.table import Withholding
from treeshift.parsing.embedders import WordEmbedder
from treeshift.parsing.features.clues import CluesConfig
from treeshift.parsing.network import Architecture
from treeshift.recipes import ParserConfig
from treeshift.recipes.pooling.ciphers import CipherConfig, enciphered
from treeshift.recipes.pooling.clues import CluedTrees, joined
from treeshift.reordering.grammar.transforms import RandomOrder, RandomOrderConfig
from treeshift.runtime.bounds import Count, Natural, NonNegative, Probability
from treeshift.runtime.cache import Cache
from treeshift.training.context import Context
from treeshift.training.fitting import Model, fit
from treeshift.training.mixture import Mixture, Part
from treeshift.treebank.arrays import Vocabulary
from treeshift.treebank.batching import chunks
from treeshift.treebank.pool import first_words
from treeshift.treebank.sentence import Sentence


@dataclass(frozen=True, kw_only=True)
class Share:
    """How an epoch reads one kind of copy of the pool."""

    weight: NonNegative
    reordered: Probability
    """The share that it reads in a random word order."""


@dataclass(frozen=True, kw_only=True)
class PretrainingConfig:
    encoded_words: Count = 280_000
    """Shared evenly among the treebanks. Encoding is slow, so their other words are read with no vectors."""
    enciphered_words: Natural = 90_000
    passage_words: Count = 400
    """Each passage has a cipher of its own, so that no enciphered word can be learnt by heart."""
    short_text_one_in: Count = 5
    """One passage in so many has statistics from itself alone, as a very short text would."""
    plain: Share = Share(weight=1.0, reordered=0.1)
    enciphered: Share = Share(weight=1.5, reordered=0.5)
    unencoded: Share = Share(weight=0.25, reordered=0.5)
    ciphers: CipherConfig = field(default_factory=CipherConfig)
    random_orders: RandomOrderConfig = field(default_factory=RandomOrderConfig)
    withholding: Withholding = field(default_factory=Withholding)


def pretrain(sources: Mixture, parser: ParserConfig, config: PretrainingConfig, context: Context) -> Model:
    """Train a new network on each treebank as it is, enciphered, and with no vectors, each partly reordered."""
    assert isinstance(parser.features, CluesConfig)
    data = _training_data(_all_copies(sources, parser.features, config, context), config)
    architecture = Architecture(parser.features.inputs(), parser.encoder, parser.decoder)
    return fit("pretraining", Model.new(architecture, sources.vocabulary, context.seed), data, parser.training, context)


class _Copy(NamedTuple):
    share: Share
    trees: CluedTrees
    weight: float
    """Of the treebank that it is a copy of."""


def _all_copies(sources: Mixture, features: CluesConfig, config: PretrainingConfig, context: Context) -> list[_Copy]:
    """The encoders take gigabytes, and are let go when this returns."""
    embedders, rng = features.embedders(context.device, context.exact), np.random.default_rng(context.seed)
    return [
        _Copy(share, trees, part.weight)
        for part in tqdm(sources.parts, "Encoding the pool", unit=" treebanks", leave=False, disable=None, smoothing=0)
        for share, trees in _copies(part.dataset.sentences(), sources, embedders, config, context.cache, rng)
    ]


def _training_data(copies: list[_Copy], config: PretrainingConfig) -> Mixture:
    copies.sort(key=lambda copy: copy.share is config.unencoded)  # words with no vectors come last in the table
    datasets = joined([copy.trees for copy in copies], config.withholding)
    parts = []
    for (share, _, weight), dataset in zip(copies, datasets, strict=True):
        parts.append(Part(dataset, weight * share.weight * (1 - share.reordered)))
        parts.append(Part(dataset, weight * share.weight * share.reordered, RandomOrder(config.random_orders)))
    return Mixture(tuple(parts))


def _copies(
    sentences: Sequence[Sentence],
    sources: Mixture,
    embedders: Sequence[WordEmbedder],
    config: PretrainingConfig,
    cache: Cache,
    rng: np.random.Generator,
) -> Iterator[tuple[Share, CluedTrees]]:
    """Yield a treebank's first sentences encoded, its last ones enciphered, and all but the first with no vectors."""
    treebank = _with_short_texts(sentences, sources.vocabulary, config)
    weights, numbers = [1.0] * len(embedders), np.arange(len(sentences))

    plain = [sentence.forms for sentence in first_words(sentences, config.encoded_words // len(sources.parts))]
    yield config.plain, treebank.select(numbers[: len(plain)]).encoded(plain, embedders, weights, cache)

    if config.enciphered_words:
        last = list(first_words(reversed(sentences), config.enciphered_words // len(sources.parts)))[::-1]
        counts = Counter(form.lower() for sentence in sentences for form in sentence.forms)
        passages = chunks(last, config.passage_words)
        forms = [words for passage in passages for words in enciphered(passage, counts, config.ciphers, rng)]
        trees, table = treebank.select(numbers[-len(last) :]).encoded(forms, embedders, weights, cache)
        ngrams = ngram_hashes(chain.from_iterable(forms))
        yield config.enciphered, CluedTrees(trees, replace(table, ngrams=ngrams))

    if len(plain) < len(sentences):
        trees, table = treebank.select(numbers[len(plain) :])
        no_vectors = tuple(np.empty((0, embedder.size), np.float16) for embedder in embedders)
        yield config.unencoded, CluedTrees(trees, replace(table, vectors=no_vectors, weights=tuple(weights)))


def _with_short_texts(sentences: Sequence[Sentence], vocabulary: Vocabulary, config: PretrainingConfig) -> CluedTrees:
    treebank, start = CluedTrees.of_treebank(sentences, vocabulary), 0
    for number, passage in enumerate(chunks([sentence.forms for sentence in sentences], config.passage_words)):
        end = start + sum(map(len, passage))
        if number % config.short_text_one_in == 0:
            treebank.table.statistics[start:end] = TextStatistics.of(passage).features(passage)
        start = end
    return treebank
