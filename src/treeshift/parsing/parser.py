"""A trained parser: one network or an ensemble, with all else that its method needs."""

import copy
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from treeshift.parsing.dataset import Batch, Dataset, forms_of
from treeshift.parsing.features import WordEmbedder
from treeshift.parsing.inference.mst import best_trees
from treeshift.parsing.network import Network
from treeshift.runtime.devices import fastest_dtype, map_over_cores
from treeshift.treebank.arrays import ROOT_RELATION, Floats, Ints, TreeArrays, Vocabulary
from treeshift.treebank.batching import chunks, length_batches, padded_words
from treeshift.treebank.sentence import MAX_WORDS, Sentence

_BATCH_WORDS = {"cpu": 1500, "cuda": 20_000}


class Member(NamedTuple):
    """One network of an ensemble, and its share of the arc and label scores."""

    network: Network
    arc_weight: float = 1.0
    label_weight: float = 1.0


@dataclass(frozen=True)
class Parser:
    """`arc_bias[dependent's tag, head's tag, whether the dependent follows]` is added to the arc scores.

    `mean` is subtracted from the embedder's vectors. With `exact`, a processor that has bf16 keeps to fp32.
    """

    vocabulary: Vocabulary
    members: Sequence[Member] = field(repr=False)
    embedder: WordEmbedder | None = None
    mean: Floats | None = field(default=None, repr=False)
    arc_bias: Floats | None = field(default=None, repr=False)
    device: torch.device = field(default=torch.device("cpu"))
    exact: bool = False

    @property
    def needs_tags(self) -> bool:
        return self.members[0].network.tagger is None

    def parse(self, sentences: Iterable[Sentence]) -> list[Sentence]:
        """The sentences with new HEAD and DEPREL, and no DEPS. A parser that needs no tags also writes UPOS."""
        return list(self.stream(sentences))

    def stream(self, sentences: Iterable[Sentence]) -> Iterator[Sentence]:
        """Like `parse`, in memory that does not grow with the input."""
        for chunk in chunks(sentences):
            yield from self.annotate(chunk, self.dataset(chunk))

    def dataset(self, sentences: Sequence[Sentence]) -> Dataset:
        for sentence in sentences:  # those made in Python have not been through the reader
            if not 0 < len(sentence) <= MAX_WORDS:
                raise sentence.error(f"the sentence has {len(sentence)} words, but must have from 1 to {MAX_WORDS}")
        trees = TreeArrays.of_text(sentences, self.vocabulary, tagged=self.needs_tags)
        vectors = self.embedder.vectors([sentence.forms for sentence in sentences]) if self.embedder else None
        tuned = any(member.network.architecture.inputs.tuned for member in self.members)
        return Dataset(trees, vectors, self.mean, forms_of(sentences) if tuned else None)

    def annotate(self, sentences: Sequence[Sentence], dataset: Dataset) -> list[Sentence]:
        """Parse sentences whose features are already in `dataset`."""
        trees = self.predict(dataset).trees
        heads, offsets = trees.heads.tolist(), trees.offsets.tolist()
        deprels = np.array(self.vocabulary.relations, object)[trees.relations].tolist()
        spans = list(map(slice, offsets, offsets[1:]))
        parsed = [s.with_tree(heads[span], deprels[span]) for s, span in zip(sentences, spans, strict=True)]
        if self.needs_tags:
            return parsed
        tags = np.array(self.vocabulary.tags, object)[trees.tags]
        return [replace(sentence, upos=tuple(tags[span])) for sentence, span in zip(parsed, spans, strict=True)]

    def predict(self, dataset: Dataset) -> Dataset:
        """The dataset under this parser's trees."""
        columns = np.empty((3, len(dataset.trees.tags)), np.int64)
        batches, predict = self.batches(dataset), partial(self._predict, self._ready, dataset)
        for sentences, predicted in zip(batches, map_over_cores(predict, batches, self.device), strict=True):
            words, mask = padded_words(dataset.trees, sentences)
            columns[:, words[mask]] = predicted.cpu().numpy()[:, mask]
        tags, heads, relations = columns
        return replace(dataset, trees=replace(dataset.trees, tags=tags, heads=heads, relations=relations))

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
        scores = sum(weighted[1:], weighted[0])
        return scores if self.arc_bias is None else scores + arc_biases(self.arc_bias, batch.tags)

    @torch.inference_mode()
    def _predict(self, members: Sequence[Member], dataset: Dataset, sentences: Ints) -> Tensor:
        """Tags, heads and relations: `[3, batch, word]`."""
        first, batch = members[0].network, dataset.batch(sentences).to(self.device)
        encodings = [member.network.encode(batch) for member in members]
        if len(encodings) == 1 and self.arc_bias is None:
            heads = first.decoder.heads(encodings[0], batch.mask)
        else:
            heads = best_trees(self.arc_scores(batch, encodings), batch.mask)
        labels = [
            member.label_weight * member.network.labeler(encoded, heads)
            for member, encoded in zip(members, encodings, strict=True)
            if member.label_weight
        ]
        tags = first.tagger(encodings[0][:, 1:]).argmax(-1) if first.tagger else batch.tags
        return torch.stack([tags, heads, best_relations(sum(labels[1:], labels[0]), heads)])

    @cached_property
    def _ready(self) -> list[Member]:
        """Copies for inference, so that the members keep the weights that were trained."""
        # A GPU rounds bf16 differently in different batches, and is fast enough without it.
        dtype = torch.float32 if self.exact or self.device.type != "cpu" else fastest_dtype(self.device)
        return [m._replace(network=copy.deepcopy(m.network).to(self.device, dtype).eval()) for m in self.members]


def best_relations(scores: Tensor, heads: Tensor) -> Tensor:
    """`root` labels the word whose head is 0, and no other."""
    return torch.where(heads == 0, ROOT_RELATION, scores[..., 1:].argmax(-1) + 1)


def arc_biases(arc_bias: Floats, tags: Tensor) -> Tensor:
    """`[batch, dependent, 1 + head]`, with no bias on root arcs."""
    positions = torch.arange(tags.size(1), device=tags.device)
    table = torch.tensor(arc_bias, dtype=torch.float32, device=tags.device)
    biases = table[tags[:, :, None], tags[:, None, :], (positions[:, None] > positions).long()]
    return torch.nn.functional.pad(biases, (1, 0))
