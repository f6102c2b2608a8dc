"""Give a run's trees and text their words' features, which are computed once and cached."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import NamedTuple

import torch

from treeshift.experiment.loading import Source, Target
from treeshift.parsing.dataset import Dataset, forms_of
from treeshift.parsing.embedders import vector_files
from treeshift.parsing.embedding import Inputs
from treeshift.parsing.features import FeaturesConfig, Role, WordEmbedder
from treeshift.runtime.cache import Cache
from treeshift.treebank.arrays import Floats, TreeArrays, Vocabulary
from treeshift.treebank.sentence import Sentence

_CODE = ("parsing/features/*.py", "parsing/transformer.py", "parsing/word_table.py", "parsing/vector_files.py")
_SAMPLE_WORDS = 25_000


class TrainAndDev(NamedTuple):
    train: Dataset
    dev: Dataset


class Corpora:
    def __init__(
        self, features: FeaturesConfig, source: Source, target: Target, cache: Cache, device: torch.device
    ) -> None:
        self._features, self._source, self._target, self._device = features, source, target, device
        self._store = partial(cache.stage, code=_CODE)

    def source(self, train: TreeArrays | None = None, dev: TreeArrays | None = None) -> TrainAndDev:
        """The source's train and dev trees, or reshaped versions of them."""
        (train_trees, dev_trees), own = self._source.trees, self._source.arrays
        dataset = self._corpus("source", train_trees, train or own.train)
        return TrainAndDev(dataset, replace(self._corpus("source", dev_trees, dev or own.dev), mean=dataset.mean))

    def target(self, sentences: Sequence[Sentence], arrays: TreeArrays) -> Dataset:
        return replace(self._corpus("target", sentences, arrays), mean=self.target_mean)

    @cached_property
    def inputs(self) -> Inputs:
        return self._features.inputs(self.embedders["target"])

    @cached_property
    def embedders(self) -> dict[Role, WordEmbedder | None]:
        roles: tuple[Role, ...] = ("source", "target")
        return {role: self._features.embedder(role, self._store, self._device) for role in roles}

    @cached_property
    def text_sample(self) -> list[Sentence]:
        """As much of the tagged text as is worth taking through a pretrained encoder."""
        text = self._target.text
        return text[:: math.ceil(sum(map(len, text)) / _SAMPLE_WORDS)]

    @cached_property
    def target_mean(self) -> Floats | None:
        embedder = self.embedders["target"]
        if embedder is None or not embedder.centred:
            return None
        untagged = TreeArrays.of_text(self.text_sample, Vocabulary((), ()), tagged=False)
        return self._corpus("target", self.text_sample, untagged).mean

    def _corpus(self, role: Role, sentences: Sequence[Sentence], arrays: TreeArrays) -> Dataset:
        """`arrays` with the features of `sentences`, centred on their own mean where the embedder asks for that."""
        embedder = self.embedders[role]
        if embedder is None:
            return Dataset(arrays, forms=forms_of(sentences) if self.inputs.tuned else None)
        forms = "\n".join("\t".join(sentence.forms) for sentence in sentences)
        folder = self._store("features", (embedder.identity, forms), partial(vector_files.write, embedder, sentences))
        return vector_files.dataset(folder, arrays, embedder.centred)
