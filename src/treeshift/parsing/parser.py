"""A trained parser: one network or an ensemble, with all else that its method needs."""

import copy
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import compress
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from treeshift.parsing.dataset import Batch, Dataset, forms_of
from treeshift.parsing.decoders import graph, stack
from treeshift.parsing.embedders import WordEmbedder
from treeshift.parsing.inference.annotating import annotated, gathered, partly_tagged
from treeshift.parsing.inference.calibration import Calibration
from treeshift.parsing.inference.constraints import Constraints, has_whole_tree
from treeshift.parsing.inference.decoding import decode
from treeshift.parsing.inference.lagrangian import arc_biases
from treeshift.parsing.inference.scores import Prediction, RelationSum, Scores, scores_near
from treeshift.parsing.network import Network
from treeshift.runtime.devices import inference_dtype
from treeshift.treebank.arrays import UNKNOWN, Floats, Ints, TreeArrays, Vocabulary
from treeshift.treebank.batching import chunks, length_batches, padded_words
from treeshift.treebank.sentence import MAX_WORDS, Sentence
from treeshift.treebank.validation import check_tree

_BATCH_WORDS = {"cpu": 1500, "cuda": 20_000}


class Member(NamedTuple):
    """One network of an ensemble, and its share of the arc and label scores."""

    network: Network
    arc_weight: float = 1.0
    label_weight: float = 1.0


@dataclass(frozen=True)
class Parser:
    """`arc_bias[dependent's tag, head's tag, whether the dependent follows]` is added to the arc scores.

    `mean` is subtracted from the embedder's vectors. With `exact`, the networks and the embedder keep to fp32.
    With `rules`, the trees obey UD's universal rules, provided that the vocabulary is UD's.
    """

    vocabulary: Vocabulary
    members: Sequence[Member] = field(repr=False)
    embedder: WordEmbedder | None = None
    mean: Floats | None = field(default=None, repr=False)
    arc_bias: Floats | None = field(default=None, repr=False)
    device: torch.device = field(default=torch.device("cpu"))
    exact: bool = False
    rules: bool = False
    calibration: Calibration = field(default=Calibration())

    @property
    def needs_tags(self) -> bool:
        return self.members[0].network.tagger is None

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
            kept = [keep and has_whole_tree(sentence) for sentence in chunk]
            for sentence in compress(chunk, kept):
                check_tree(sentence)
            others = [sentence for sentence, is_kept in zip(chunk, kept, strict=True) if not is_kept]
            parsed = iter(self.annotate(others, self.dataset(others), confidence=confidence) if others else ())
            yield from (sentence if is_kept else next(parsed) for sentence, is_kept in zip(chunk, kept, strict=True))

    def confidences(self, sentences: Iterable[Sentence]) -> list[Floats]:
        """Return, for each word of what `parse` gives, the probability that its head and relation are both right."""
        by_sentence = []
        for chunk in chunks(sentences):
            dataset = self.dataset(chunk)
            confidence = self.decode(dataset, Constraints.of(chunk, dataset.trees, self.rules)).confidence
            assert confidence is not None
            by_sentence += np.split(confidence, dataset.trees.offsets[1:-1])
        return by_sentence

    def dataset(self, sentences: Sequence[Sentence]) -> Dataset:
        """Return the sentences' tags and features. If the parser predicts tags, those that are not given are -1."""
        for sentence in sentences:  # those made in Python have not been through the reader
            if not 0 < len(sentence) <= MAX_WORDS:
                raise sentence.error(f"the sentence has {len(sentence)} words, but must have from 1 to {MAX_WORDS}")
        if self.needs_tags:
            trees = TreeArrays.of_text(sentences, self.vocabulary)
        else:
            trees = partly_tagged(sentences, self.vocabulary)
        embedder = self.embedder.exact if self.embedder and self.exact else self.embedder
        vectors = embedder.vectors([sentence.forms for sentence in sentences]) if embedder else None
        tuned = any(member.network.architecture.inputs.tuned for member in self.members)
        return Dataset(trees, vectors, self.mean, forms_of(sentences) if tuned else None)

    def annotate(self, sentences: Sequence[Sentence], dataset: Dataset, *, confidence: bool = False) -> list[Sentence]:
        """Parse sentences whose features are already in `dataset`. A tag that it hides is predicted."""
        constraints = Constraints.of(sentences, dataset.trees, self.rules)
        return annotated(sentences, self.decode(dataset, constraints, confidence=confidence), constraints.vocabulary)

    def predict(self, dataset: Dataset) -> Dataset:
        """Return the dataset under this parser's trees. Its tags are kept, and any trees that it had are ignored."""
        tags, heads, relations, *_ = self.decode(dataset, confidence=False)
        relations[relations >= len(self.vocabulary.relations)] = UNKNOWN  # the rules' last resorts
        return replace(dataset, trees=replace(dataset.trees, tags=tags, heads=heads, relations=relations))

    def decode(
        self, dataset: Dataset, constraints: Constraints | None = None, *, confidence: bool = True
    ) -> Prediction:
        """Return arrays with one entry for each word of the dataset. By default, only its tags are given."""
        constraints = constraints or Constraints.of_text(dataset.trees, self.rules)
        work = partial(self._decode_batch, self._ready, dataset, constraints, confidence)
        prediction = gathered(dataset.trees, self.batches(dataset), work, self.device)
        if prediction.confidence is None:
            return prediction
        given = (constraints.heads != UNKNOWN) & (constraints.relations != UNKNOWN)
        return prediction._replace(confidence=np.where(given, 1, self.calibration(prediction.confidence)))

    def batches(self, dataset: Dataset) -> list[Ints]:
        return length_batches(dataset.trees.lengths, _BATCH_WORDS.get(self.device.type, _BATCH_WORDS["cpu"]))

    @torch.inference_mode()
    def arc_scores(self, batch: Batch, encodings: Sequence[Tensor] | None = None) -> Tensor:
        """`[batch, dependent, 1 + head]`: the members' weighted log-probabilities, plus the bias."""
        encodings = encodings or [member.network.encode(batch) for member in self._ready]
        weighted = [
            member.arc_weight * member.network.decoder.arc_scores(encoded, batch.mask)
            for member, encoded in zip(self._ready, encodings, strict=True)
            if member.arc_weight
        ]
        scores = _total(weighted)
        return scores if self.arc_bias is None else scores + arc_biases(self.arc_bias, batch.tags)

    @torch.inference_mode()
    def _decode_batch(
        self, members: Sequence[Member], dataset: Dataset, constraints: Constraints, confidence: bool, sentences: Ints
    ) -> Prediction:
        batch = dataset.batch(sentences).to(self.device)
        given = constraints.take(padded_words(dataset.trees, sentences)[0])
        encodings = [member.network.encode(batch) for member in members]
        parts = list(zip(members, encodings, strict=True))
        labels = [(m.label_weight, m.network.labeler.prepare(encoded)) for m, encoded in parts if m.label_weight]
        taggings = [m.network.tagger(encoded[:, 1:]).float() for m, encoded in parts if m.network.tagger]
        tags = None if self.needs_tags else _total(taggings) / len(taggings)
        arcs, heads = self._arcs_and_heads(batch, encodings, needs_arcs=confidence or given.binds_arcs)
        return decode(Scores(batch.mask, arcs, RelationSum(labels), tags, heads), given, confidence=confidence)

    def _arcs_and_heads(
        self, batch: Batch, encodings: Sequence[Tensor], needs_arcs: bool
    ) -> tuple[Tensor, Tensor | None]:
        """Return the arc scores, and the trees of a lone network whose search is not for the best spanning tree."""
        network = self._ready[0].network
        decoder = network.decoder
        if len(encodings) > 1 or self.arc_bias is not None or type(decoder).heads is graph.Decoder.heads:
            return self.arc_scores(batch, encodings), None
        heads = decoder.heads(encodings[0], batch.mask)
        if needs_arcs and network.architecture.decoder.scores_arcs:
            return self.arc_scores(batch, encodings), heads
        if needs_arcs and isinstance(decoder, stack.Decoder):
            return decoder.arc_scores_near(encodings[0], batch.mask, heads), heads
        return scores_near(heads, batch.mask), heads

    @cached_property
    def _ready(self) -> list[Member]:
        """Copies for inference, so that the members keep the weights that were trained."""
        dtype = torch.float32 if self.exact else inference_dtype(self.device)
        return [m._replace(network=copy.deepcopy(m.network).to(self.device, dtype).eval()) for m in self.members]


def _total(scores: Sequence[Tensor]) -> Tensor:
    return sum(scores[1:], scores[0])
