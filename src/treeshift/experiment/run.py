"""One source, one target and one config: the data and the cached stages that recipes are written with."""

import copy
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.torch import load_file

from treeshift.experiment import cluster
from treeshift.experiment.config.schema import Config
from treeshift.experiment.corpora import Corpora
from treeshift.experiment.loading import Source, Target
from treeshift.lm.model import TagModel
from treeshift.parsing.dataset import Dataset
from treeshift.parsing.embedding import Inputs
from treeshift.parsing.network import Architecture, Network
from treeshift.parsing.parser import Member, Parser
from treeshift.parsing.storage import restore, trained_weights
from treeshift.reporting.tracking import Tracker
from treeshift.runtime.cache import Cache
from treeshift.runtime.devices import pick_device
from treeshift.runtime.tensors import save_tensors
from treeshift.training import fitting
from treeshift.training.lm_module import TagModelModule
from treeshift.training.mixture import Curriculum
from treeshift.training.module import Point, TrainingModule
from treeshift.training.parser_module import ParserModule
from treeshift.treebank.arrays import TreeArrays, Vocabulary
from treeshift.treebank.sentence import Sentence

_ARRAYS_CODE = ("treebank/arrays.py", "treebank/batching.py", "hardware.py")
_LM_CODE = ("lm/*.py", "training/*.py", "experiment/run.py", *_ARRAYS_CODE)
_PARSER_CODE = ("parsing/**/*.py", "reordering/**/*.py", "training/*.py", "experiment/run.py", *_ARRAYS_CODE)
_WEIGHTS = "weights.safetensors"


class Run:
    """A recipe leaves what the report should show in `reshaped`, `curves`, `metrics` and `sections`."""

    def __init__(self, config: Config, source: Source, folder: Path, tracker: Tracker, prefix: str = "") -> None:
        self.config = config
        self.source = source
        self.target = Target(config.target, config.data, bool(config.tuning))
        self.folder = folder
        self.cache = Cache(config.cache_dir)
        self.device = pick_device(config.trainer.accelerator)
        self.corpora = Corpora(config.features, source, self.target, self.cache, self.device)
        self.tracker, self.prefix = tracker, prefix
        self.reshaped: TreeArrays | None = None
        self.curves: dict[str, list[Point]] = {}
        self.metrics: dict[str, Any] = {}
        self.sections: dict[str, Any] = {}

    @cached_property
    def text(self) -> TreeArrays:
        return TreeArrays.of_text(self.target.text, self.source.vocabulary)

    @property
    def exact(self) -> bool:
        """Whether the user asked for fp32, which then holds for searching and parsing too."""
        return str(self.config.trainer.precision).startswith("32")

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
        dev: Dataset | None,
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
        architecture = Architecture(inputs or self.corpora.inputs, config.encoder, config.decoder)
        network = copy.deepcopy(start) if start else Network(architecture, vocabulary or self.source.vocabulary)
        optimizer = replace(config.optimizer, rate=rate or config.optimizer.rate)
        trainer = self._trainer | {"max_epochs": min(epochs or config.trainer.max_epochs, config.trainer.max_epochs)}
        module = ParserModule(network, curriculum, dev, optimizer, config.seed)
        encoder_files = config.features.files if network.architecture.inputs.tuned else []
        key = (network.architecture, encoder_files, start, curriculum, dev, optimizer)
        self._fit(name, module, trainer, key, _PARSER_CODE)
        return network

    def parser(self, *members: Member, vocabulary: Vocabulary | None = None) -> Parser:
        """These networks as a parser of the target."""
        lexical = any(member.network.architecture.inputs.vector_size for member in members)
        embedder, mean = (self.corpora.embedders["target"], self.corpora.target_mean) if lexical else (None, None)
        vocabulary = vocabulary or self.source.vocabulary
        return Parser(vocabulary, members, embedder, mean, device=self.device, exact=self.exact)

    def parse(self, parser: Parser, sentences: Sequence[Sentence]) -> list[Sentence]:
        """What `parser.parse` gives, but with the features cached."""
        if parser.embedder is None:
            with self.cache.timed("parse"):
                return parser.parse(sentences)
        arrays = TreeArrays.of_text(sentences, parser.vocabulary, tagged=parser.needs_tags)
        dataset = self.corpora.target(sentences, arrays)
        with self.cache.timed("parse"):
            return parser.annotate(sentences, dataset)

    def reordering(
        self, inputs: object, trees: TreeArrays, reorder: Callable[[Path], TreeArrays]
    ) -> tuple[TreeArrays, Path]:
        """Cache what `reorder` makes of `trees`. It may leave more in the folder that it is given."""
        columns = ("offsets", "tags", "heads", "relations", "origins")

        def build(folder: Path) -> None:
            arrays = reorder(folder)
            np.savez(folder / "trees.npz", **{column: getattr(arrays, column) for column in columns})

        code = ("reordering/*.py", "lm/*.py", "experiment/methods/*.py", *_ARRAYS_CODE)
        folder = self.cache.stage("reorder", (inputs, trees, self.config.seed), build, code)
        with np.load(folder / "trees.npz") as arrays:
            return TreeArrays(trees.vocabulary, **arrays), folder

    def log_curve(self, name: str, points: list[Point]) -> None:
        self.curves[name] = points
        for point in points:
            self.tracker.point(self.prefix + name, point)

    @cached_property
    def _trainer(self) -> dict[str, Any]:
        return cluster.trainer_keys(self.config.trainer)

    def _fit(
        self,
        name: str,
        module: TrainingModule,
        trainer: dict[str, Any],
        inputs: object,
        code: Sequence[str],
    ) -> None:
        """Leave the module's network with its trained weights, and log its curve, from the cache or not."""
        logged_live = []

        def build(folder: Path) -> None:
            logged_live.append(name)
            cluster.fit(module, trainer, folder, partial(self.tracker.point, self.prefix + name))
            save_tensors(trained_weights(module.network), folder / _WEIGHTS)

        key = (inputs, trainer | {"enable_progress_bar": None}, self.config.seed)
        folder = self.cache.stage(name, key, build, code)
        restore(module.network, load_file(folder / _WEIGHTS))
        self.curves[name] = fitting.history(folder)
        if not logged_live:
            self.log_curve(name, self.curves[name])
