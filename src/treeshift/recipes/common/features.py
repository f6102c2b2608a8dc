"""Give the sources and the target's text the word features that the parser reads."""

import math
from collections.abc import Sequence
from functools import cached_property

from treeshift.parsing.dataset import Dataset
from treeshift.parsing.embedders import WordEmbedder
from treeshift.parsing.embedders.vector_files import with_vectors
from treeshift.parsing.embedding import Inputs
from treeshift.parsing.ensemble import Member
from treeshift.parsing.network import Architecture
from treeshift.parsing.parser import Parser
from treeshift.recipes import ParserConfig, TargetData
from treeshift.runtime.errors import InputError
from treeshift.training.context import Context
from treeshift.training.fitting import Model
from treeshift.training.mixture import Mixture
from treeshift.treebank.arrays import Floats, Vocabulary
from treeshift.treebank.sentence import BLANK, Sentence


class WordFeatures:
    """The features that `config` asks for, for one target. Vectors are computed once, and cached."""

    def __init__(self, config: ParserConfig, target: TargetData, context: Context) -> None:
        self._config, self._text, self._context = config, target.text, context
        self._embedder = config.features.embedder("target", context.cache, context.device)
        self.inputs = config.features.inputs(self._embedder)

    def of_sources(self, sources: Mixture) -> Mixture:
        """Return the sources with their features. A treebank's dev trees are centred on its training trees' mean."""
        embedder = self._config.features.embedder("source", self._context.cache, self._context.device)
        return sources.map(lambda dataset: self._embed(dataset, embedder)).with_training_means()

    def of_target(self, dataset: Dataset) -> Dataset:
        """Return sentences of the target language with their features, centred on the mean of its text."""
        return self._embed(dataset, self._embedder).centred_on(self._target_mean)

    @cached_property
    def text_sample(self) -> Sequence[Sentence]:
        """As much of the text as is worth taking through a pretrained encoder, evenly spread."""
        words = sum(map(len, self._text))
        return self._text[:: math.ceil(words / self._config.features.sample_words)]

    def new_model(self, vocabulary: Vocabulary, inputs: Inputs | None = None) -> Model:
        """Return an untrained network that reads these features, or else `inputs`."""
        architecture = Architecture(inputs or self.inputs, self._config.encoder, self._config.decoder)
        return Model.new(architecture, vocabulary, self._context.seed)

    def parser(self, vocabulary: Vocabulary, *members: Member) -> Parser:
        """Return these networks as a parser of the target language."""
        lexical = any(member.network.architecture.inputs.vector_size for member in members)
        embedder, mean = (self._embedder, self._target_mean) if lexical else (None, None)
        return Parser(vocabulary, members, embedder, mean, device=self._context.device, exact=self._context.exact)

    @cached_property
    def _target_mean(self) -> Floats | None:
        if self._embedder is None or not self._embedder.centred:
            return None
        return self._embed(Dataset.of_text(self.text_sample, Vocabulary((), ()), tagged=False), self._embedder).mean

    def _embed(self, dataset: Dataset, embedder: WordEmbedder | None) -> Dataset:
        if (embedder or self.inputs.tuned) and _is_delexicalised(dataset):
            raise InputError(
                f"features={self._config.features.name} reads words, but the source or target has only '_' for them. "
                "Merge the treebank's text into it, as its README says, or use features=tags"
            )
        if embedder:
            return with_vectors(dataset, embedder.exact if self._context.exact else embedder, self._context.cache)
        return dataset if self.inputs.tuned else dataset.tags_only()  # an encoder that is fine-tuned reads the forms


def _is_delexicalised(dataset: Dataset) -> bool:
    """Whether no word has a form, as in the UD treebanks whose text has a licence of its own."""
    return dataset.forms is not None and all(form == BLANK for forms in dataset.forms.sentences for form in forms)
