"""A trained parser: one network or an ensemble, with all else that its method needs."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Self

import numpy as np
import torch

from treeshift.parsing.dataset import Dataset, forms_of
from treeshift.parsing.embedders import WordEmbedder
from treeshift.parsing.embedders.vector_files import cached_vectors
from treeshift.parsing.ensemble import Member, Scorer
from treeshift.parsing.inference.annotating import annotated, gathered, partly_tagged
from treeshift.parsing.inference.calibration import Calibration
from treeshift.parsing.inference.constraints import Constraints, has_whole_tree
from treeshift.parsing.inference.decoding import decode
from treeshift.parsing.inference.scores import Prediction
from treeshift.parsing.network import Network
from treeshift.parsing.word_reader import WordReader
from treeshift.runtime.cache import Cache
from treeshift.runtime.devices import inference_dtype
from treeshift.text.drafts import as_draft, was_draft, without_guesses
from treeshift.text.splitter import Splitter
from treeshift.treebank.arrays import UNKNOWN, Floats, Ints, TreeArrays, Vocabulary
from treeshift.treebank.batching import chunks, length_batches, padded_words
from treeshift.treebank.sentence import BLANK, MAX_WORDS, Sentence
from treeshift.treebank.validation import check_tree

_CPU_BATCH_WORDS, _GPU_BATCH_WORDS = 1500, 20_000
_SMALL_PARSERS_BATCH_WORDS = 3000  # much of its time is a fixed cost for each batch
_SMALL_PARSERS_WEIGHTS = 2_000_000


@dataclass(frozen=True)
class Parser:
    """Networks, with all else that they need to parse one language.

    Users call `parse`, `stream` and `confidences`, on sentences. Recipes call `dataset` to get the features once, and
    then `predict` or `decode`, on arrays.
    """

    vocabulary: Vocabulary
    members: Sequence[Member] = field(repr=False)
    embedder: WordEmbedder | None = None
    mean: Floats | None = field(default=None, repr=False)
    """The language's mean word vector, which is subtracted from the embedder's."""
    arc_bias: Floats | None = field(default=None, repr=False)
    """`[dependent's tag, head's tag, whether the dependent follows]`, which is added to the arc scores."""
    device: torch.device = field(default=torch.device("cpu"))
    exact: bool = False
    """Whether the networks and the encoders keep to fp32, where a faster format could be had."""
    rules: bool = False
    """Whether the trees obey UD's universal rules, provided that the vocabulary is UD's."""
    calibration: Calibration = field(default=Calibration())
    reader: WordReader | None = field(default=None, repr=False)
    """What a network on clues has in place of an embedder."""
    tagger: "Parser | None" = None
    """Predicts the missing tags for networks that need them all."""
    splitter: Splitter | None = field(default=None, repr=False)
    """How the language's running text is split, if the parser was built on some."""

    @property
    def needs_tags(self) -> bool:
        return self.members[0].network.tagger is None and self.tagger is None

    @property
    def reads_tags(self) -> bool:
        return bool(self.members[0].network.architecture.inputs.tag_size)

    @property
    def reads_vectors(self) -> bool:
        """Whether it has an encoder or a table of word vectors. These take much memory, and much of the time."""
        return bool(self.embedder or (self.reader and self.reader.views) or self.tagger or self._has_own_encoder)

    @property
    def is_small(self) -> bool:
        """Whether it does so little arithmetic that Python's share of the time counts."""
        weights = sum(weight.numel() for member in self.members for weight in member.network.encoder.parameters())
        return weights < _SMALL_PARSERS_WEIGHTS and not self.reads_vectors

    @property
    def _has_own_encoder(self) -> bool:
        return any(member.network.architecture.inputs.tuned for member in self.members)

    def with_network(self, network: Network) -> Self:
        """Return the same parser with this one network in place of its own."""
        return replace(self, members=[Member(network)])

    def parse(self, sentences: Iterable[Sentence], *, keep: bool = False, confidence: bool = False) -> list[Sentence]:
        """Return the sentences with trees, and with tags if the parser predicts them.

        Given tags always stay, and so do the heads and relations of a partly annotated sentence. A sentence with a
        whole tree is parsed anew, or returned untouched with `keep`. `confidence` writes `Confidence=0.87` in MISC.
        """
        return list(self.stream(sentences, keep=keep, confidence=confidence))

    def stream(
        self, sentences: Iterable[Sentence], *, keep: bool = False, confidence: bool = False
    ) -> Iterator[Sentence]:
        """Yield what `parse` returns, in memory that does not grow with the input."""
        for chunk in chunks(sentences):
            is_kept = [keep and has_whole_tree(sentence) for sentence in chunk]
            to_parse = [sentence for sentence, kept in zip(chunk, is_kept, strict=True) if not kept]
            parses = iter(self.parse_chunk(to_parse, confidence=confidence) if to_parse else ())
            for sentence, kept in zip(chunk, is_kept, strict=True):
                if kept:
                    check_tree(sentence)
                yield sentence if kept else next(parses)

    def parse_chunk(
        self, sentences: Sequence[Sentence], *, confidence: bool = False, cache: Cache | None = None
    ) -> list[Sentence]:
        """Parse sentences all at once. With `cache`, their word vectors are kept.

        A parser on clues marks each parse as a draft, which is not learnt from until somebody has changed it. What
        came as a draft stays one with any parser.
        """
        given = self._as_given(sentences)
        dataset = self.dataset(given, cache)
        constraints = Constraints.of(given, dataset.trees, self.rules)
        parses = annotated(given, self.decode(dataset, constraints, confidence=confidence), constraints.vocabulary)
        return [
            as_draft(parse, tags_given=BLANK not in text.upos) if self.reader or was_draft(sentence) else parse
            for sentence, text, parse in zip(sentences, given, parses, strict=True)
        ]

    def confidences(self, sentences: Iterable[Sentence]) -> list[Floats]:
        """Return, for each word of what `parse` gives, the probability that its head and relation are both right."""
        by_sentence = []
        for chunk in map(self._as_given, chunks(sentences)):
            dataset = self.dataset(chunk)
            confidence = self.decode(dataset, Constraints.of(chunk, dataset.trees, self.rules)).confidence
            assert confidence is not None
            by_sentence += np.split(confidence, dataset.trees.offsets[1:-1])
        return by_sentence

    def dataset(self, sentences: Sequence[Sentence], cache: Cache | None = None) -> Dataset:
        """Return the sentences' tags and features. If the parser predicts tags, those that are not given are -1."""
        _check_lengths(sentences)
        if self.needs_tags:
            trees = TreeArrays.of_text(sentences, self.vocabulary)
        else:
            trees = partly_tagged(sentences, self.vocabulary)
        if self.tagger and (trees.tags == UNKNOWN).any():
            tagger = replace(self.tagger, exact=True) if self.exact else self.tagger
            trees = TreeArrays.of_text(tagger.parse_chunk(sentences, cache=cache), self.vocabulary)
        if self.reader:
            reader = self.reader.exact if self.exact else self.reader
            return Dataset(trees, clues=reader.table(sentences, self.vocabulary.tags, cache))
        if self.embedder:
            embedder, forms = self.embedder.exact if self.exact else self.embedder, forms_of(sentences)
            vectors = cached_vectors(embedder, forms, cache) if cache else embedder.vectors(forms.sentences)
            return Dataset(trees, vectors, self.mean)
        return Dataset(trees, forms=forms_of(sentences) if self._has_own_encoder else None)

    def predict(self, dataset: Dataset) -> Dataset:
        """Return the dataset under this parser's trees. Its tags are kept, and any trees that it had are ignored."""
        tags, heads, relations, *_ = self.decode(dataset, confidence=False)
        # UD's rules may fall back on `dep` or `punct`, even where the vocabulary lacks them.
        relations[relations >= len(self.vocabulary.relations)] = UNKNOWN
        return replace(dataset, trees=replace(dataset.trees, tags=tags, heads=heads, relations=relations))

    def decode(
        self, dataset: Dataset, constraints: Constraints | None = None, *, confidence: bool = True
    ) -> Prediction:
        """Return arrays with one entry for each word of the dataset. By default, only its tags are given."""
        constraints = constraints or Constraints.of_text(dataset.trees, self.rules)
        work = partial(self._decode_batch, self.scorer, dataset, constraints, confidence)
        prediction = gathered(dataset.trees, self.batches(dataset), work, self.device)
        if prediction.confidence is None:
            return prediction
        given = (constraints.heads != UNKNOWN) & (constraints.relations != UNKNOWN)
        return prediction._replace(confidence=np.where(given, 1, self.calibration(prediction.confidence)))

    def raw_confidence(self, dataset: Dataset) -> Floats:
        """Return each word's confidence before the calibration's slope and intercept."""
        confidence = (
            replace(self, calibration=Calibration(temperature=self.calibration.temperature)).decode(dataset).confidence
        )
        assert confidence is not None
        return confidence

    def batches(self, dataset: Dataset) -> list[Ints]:
        on_cpu = _SMALL_PARSERS_BATCH_WORDS if self.is_small else _CPU_BATCH_WORDS
        return length_batches(dataset.trees.lengths, on_cpu if self.device.type == "cpu" else _GPU_BATCH_WORDS)

    @cached_property
    def scorer(self) -> Scorer:
        dtype = torch.float32 if self.exact else inference_dtype(self.device)
        return Scorer(self.members, self.arc_bias, self.device, dtype)

    @torch.inference_mode()
    def _decode_batch(
        self, scorer: Scorer, dataset: Dataset, constraints: Constraints, confidence: bool, sentences: Ints
    ) -> Prediction:
        """Several threads run this at once, so they are handed a scorer that is already made."""
        given = constraints.take(padded_words(dataset.trees, sentences)[0])
        scores = scorer.scores(dataset.batch(sentences).to(self.device), needs_arcs=confidence or given.binds_arcs)
        return decode(scores, given, confidence=confidence, temperature=self.calibration.temperature)

    def _as_given(self, sentences: Sequence[Sentence]) -> Sequence[Sentence]:
        """Drop what an earlier parser only guessed, unless this one cannot do without those tags."""
        return sentences if self.needs_tags else list(map(without_guesses, sentences))


def _check_lengths(sentences: Sequence[Sentence]) -> None:
    """Sentences that were made in Python have not been through the reader's checks."""
    for sentence in sentences:
        if not 0 < len(sentence) <= MAX_WORDS:
            raise sentence.error(f"the sentence has {len(sentence)} words, but must have from 1 to {MAX_WORDS}")
