"""One source, one target and one config: the data and the cached stages that recipes are written with."""

import copy
import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from safetensors.torch import load_file, save_file

from treeshift import training
from treeshift.experiment import cluster
from treeshift.experiment.cache import Build, Cache
from treeshift.experiment.config import Config
from treeshift.experiment.data import Source, Target
from treeshift.hardware import pick_device
from treeshift.lm.model import TagModel
from treeshift.lm.module import TagModelModule
from treeshift.parsing import vector_files
from treeshift.parsing.corpus import Corpus, forms_of
from treeshift.parsing.embedding import Inputs
from treeshift.parsing.features import Lexicon, Role
from treeshift.parsing.module import Curriculum, ParserModule
from treeshift.parsing.network import Architecture, Network
from treeshift.parsing.parser import Member, Parser
from treeshift.parsing.storage import restore, trained_weights
from treeshift.reporting.tracking import Tracker
from treeshift.treebank.forest import Floats, Forest, Vocabulary
from treeshift.treebank.sentence import Sentence

_ARRAYS_CODE = ("treebank/forest.py", "treebank/batching.py", "hardware.py")
_LM_CODE = ("lm/*.py", "training.py", "experiment/run.py", *_ARRAYS_CODE)
_PARSER_CODE = ("parsing/**/*.py", "reordering/**/*.py", "training.py", "experiment/run.py", *_ARRAYS_CODE)
_FEATURES_CODE = ("parsing/features/*.py", "parsing/transformer.py", "parsing/word_table.py", "parsing/vector_files.py")
_WEIGHTS = "weights.safetensors"
_SAMPLE_WORDS = 25_000


class Corpora(NamedTuple):
    train: Corpus
    dev: Corpus


class Run:
    """A recipe leaves what the report should show in `reshaped`, `curves`, `metrics` and `sections`."""

    def __init__(self, config: Config, source: Source, folder: Path, tracker: Tracker, prefix: str = "") -> None:
        self.config = config
        self.source = source
        self.target = Target(config.target, config.data, bool(config.tuning))
        self.folder = folder
        self.cache = Cache(config.cache_dir)
        self.device = pick_device(config.trainer.accelerator)
        self.tracker, self.prefix = tracker, prefix
        self.reshaped: Forest | None = None
        self.curves: dict[str, list[training.Point]] = {}
        self.metrics: dict[str, Any] = {}
        self.sections: dict[str, Any] = {}

    @cached_property
    def text(self) -> Forest:
        return Forest.of_text(self.target.text, self.source.vocabulary)

    @cached_property
    def dtype(self) -> torch.dtype:
        """For scoring. A GPU rounds bf16 differently in different batches, and is fast enough without it."""
        mixed = self.device.type == "cpu" and self._trainer["precision"] == "bf16-mixed"
        return torch.bfloat16 if mixed else torch.float32

    @cached_property
    def lm(self) -> TagModel:
        """The target's tag model."""
        settings, seed = self.config.lm, self.config.seed
        torch.manual_seed(seed)
        model = TagModel(len(self.text.vocabulary.tags), settings)
        shared = {key: self._trainer[key] for key in ("accelerator", "precision", "enable_progress_bar")}
        devices = self._trainer["devices"]
        first = devices[:1] if isinstance(devices, list) else 1
        trainer = shared | {"devices": first, "max_epochs": settings.max_epochs}
        module = TagModelModule(model, self.text, settings, seed)
        self._fit("lm", module, trainer, (self.text, settings), _LM_CODE)
        return model.to(self.device).eval()

    def train(
        self,
        name: str,
        curriculum: Curriculum,
        dev: Corpus | None,
        *,
        start: Network | None = None,
        epochs: int | None = None,
        rate: float | None = None,
        inputs: Inputs | None = None,
        vocabulary: Vocabulary | None = None,
    ) -> Network:
        """Train a new network, or go on from `start`. Without `dev`, the last epoch is kept."""
        config = self.config
        torch.manual_seed(config.seed)
        architecture = Architecture(inputs or self.inputs, config.encoder, config.decoder)
        network = copy.deepcopy(start) if start else Network(architecture, vocabulary or self.source.vocabulary)
        optimizer = replace(config.optimizer, rate=rate or config.optimizer.rate)
        trainer = self._trainer | {"max_epochs": min(epochs or config.trainer.max_epochs, config.trainer.max_epochs)}
        module = ParserModule(network, curriculum, dev, optimizer, config.seed)
        key = (network.architecture, start, curriculum, dev, optimizer)
        self._fit(name, module, trainer, key, _PARSER_CODE)
        return network

    def parser(self, *members: Member, vocabulary: Vocabulary | None = None) -> Parser:
        """These networks as a parser of the target."""
        lexical = any(member.network.architecture.inputs.vector_size for member in members)
        lexicon, mean = (self._lexicons["target"], self._target_mean) if lexical else (None, None)
        exact = self.dtype == torch.float32
        return Parser(vocabulary or self.source.vocabulary, members, lexicon, mean, device=self.device, exact=exact)

    def source_corpora(self, train: Forest | None = None, dev: Forest | None = None) -> Corpora:
        """The source's train and dev trees, or reshaped versions of them, with their words' features."""
        (train_trees, dev_trees), own = self.source.trees, self.source.forests
        corpus = self.corpus("source", train_trees, train or own.train)
        return Corpora(corpus, replace(self.corpus("source", dev_trees, dev or own.dev), mean=corpus.mean))

    def target_corpus(self, sentences: Sequence[Sentence], forest: Forest) -> Corpus:
        return replace(self.corpus("target", sentences, forest), mean=self._target_mean)

    def corpus(self, role: Role, sentences: Sequence[Sentence], forest: Forest) -> Corpus:
        """`forest` with the features of `sentences`, centred on their own mean where the lexicon asks for that."""
        lexicon = self._lexicons[role]
        if lexicon is None:
            return Corpus(forest, forms=forms_of(sentences) if self.inputs.tuned else None)
        forms = "\n".join("\t".join(sentence.forms) for sentence in sentences)
        folder = self._store("features", (lexicon.identity, forms), partial(vector_files.write, lexicon, sentences))
        return vector_files.corpus(folder, forest, lexicon.centred)

    def parse(self, parser: Parser, sentences: Sequence[Sentence]) -> list[Sentence]:
        """What `parser.parse` gives, but with the features cached."""
        if parser.lexicon is None:
            with self.cache.timed("parse"):
                return parser.parse(sentences)
        forest = Forest.of_text(sentences, parser.vocabulary, tagged=parser.needs_tags)
        corpus = replace(self.corpus("target", sentences, forest), mean=parser.mean)
        with self.cache.timed("parse"):
            return parser.annotate(sentences, corpus)

    def reordering(self, inputs: object, trees: Forest, reorder: Callable[[Path], Forest]) -> tuple[Forest, Path]:
        """Cache what `reorder` makes of `trees`. It may leave more in the folder that it is given."""
        columns = ("offsets", "tags", "heads", "relations", "origins")

        def build(folder: Path) -> None:
            forest = reorder(folder)
            np.savez(folder / "forest.npz", **{column: getattr(forest, column) for column in columns})

        code = ("reordering/*.py", "lm/*.py", "experiment/methods/*.py", *_ARRAYS_CODE)
        folder = self.cache.stage("reorder", (inputs, trees, self.config.seed), build, code)
        with np.load(folder / "forest.npz") as arrays:
            return Forest(trees.vocabulary, **arrays), folder

    def log_curve(self, name: str, points: list[training.Point]) -> None:
        self.curves[name] = points
        for point in points:
            self.tracker.point(self.prefix + name, point)

    @cached_property
    def inputs(self) -> Inputs:
        return self.config.features.inputs(self._lexicons["target"])

    @cached_property
    def text_sample(self) -> list[Sentence]:
        """As much of the tagged text as is worth taking through a pretrained encoder."""
        text = self.target.text
        return text[:: math.ceil(sum(map(len, text)) / _SAMPLE_WORDS)]

    @cached_property
    def _target_mean(self) -> Floats | None:
        lexicon = self._lexicons["target"]
        if lexicon is None or not lexicon.centred:
            return None
        untagged = Forest.of_text(self.text_sample, Vocabulary((), ()), tagged=False)
        return self.corpus("target", self.text_sample, untagged).mean

    @cached_property
    def _lexicons(self) -> dict[Role, Lexicon | None]:
        roles: tuple[Role, ...] = ("source", "target")
        return {role: self.config.features.lexicon(role, self._store, self.device) for role in roles}

    @cached_property
    def _trainer(self) -> dict[str, Any]:
        return cluster.trainer_keys(self.config.trainer)

    def _store(self, name: str, inputs: object, build: Build) -> Path:
        return self.cache.stage(name, inputs, build, _FEATURES_CODE)

    def _fit(
        self,
        name: str,
        module: training.TrainingModule,
        trainer: dict[str, Any],
        inputs: object,
        code: Sequence[str],
    ) -> None:
        """Leave the module's network with its trained weights, and log its curve, from the cache or not."""
        logged_live = []

        def build(folder: Path) -> None:
            logged_live.append(name)
            cluster.fit(module, trainer, folder, partial(self.tracker.point, self.prefix + name))
            save_file(trained_weights(module.network), folder / _WEIGHTS)

        key = (inputs, trainer | {"enable_progress_bar": None}, self.config.seed)
        folder = self.cache.stage(name, key, build, code)
        restore(module.network, load_file(folder / _WEIGHTS))
        self.curves[name] = training.history(folder)
        if not logged_live:
            self.log_curve(name, self.curves[name])
