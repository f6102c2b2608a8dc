"""Train a parser's network or a tag model. Both are cached stages."""

import copy
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Self

from pytorch_lightning.callbacks import EarlyStopping
from safetensors.torch import load_file

from treeshift.lm.model import LMConfig, TagModel
from treeshift.parsing.dataset import Dataset
from treeshift.parsing.network import Architecture, Network
from treeshift.parsing.storage import restore, trained_weights
from treeshift.runtime.devices import own_random_state
from treeshift.runtime.tensors import save_tensors
from treeshift.training import cluster
from treeshift.training.context import Context, Point
from treeshift.training.lm_module import TagModelModule
from treeshift.training.mixture import Mixture
from treeshift.training.parser_module import ParserModule, TrainingConfig
from treeshift.training.trainer import read_history, run_trainer
from treeshift.treebank.arrays import TreeArrays, Vocabulary

_WEIGHTS = "weights.safetensors"


@dataclass(frozen=True)
class Model:
    """A network, and the curve of each training that it has been through."""

    network: Network
    curves: Mapping[str, list[Point]] = field(default_factory=dict)

    @classmethod
    def new(cls, architecture: Architecture, vocabulary: Vocabulary, seed: int) -> Self:
        with own_random_state(seed):
            return cls(Network(architecture, vocabulary))

    @property
    def is_lexical(self) -> bool:
        """Whether it reads words, and not tags alone."""
        inputs = self.network.architecture.inputs
        return bool(inputs.vector_size) or inputs.reads_clues


def fit(stage: str, model: Model, data: Mixture, config: TrainingConfig, context: Context) -> Model:
    """Return `model` after further training. `stage` names the curve and the entry in the cache."""
    if not model.is_lexical:  # so that it is trained once, whatever words come with the trees
        data = data.map(Dataset.tags_only)
    with own_random_state():  # copying a pretrained encoder loads it anew
        network = copy.deepcopy(model.network)
    folder = context.cache.folder(stage, _train_parser, stage, network, data, config, context)
    restore(network, load_file(folder / _WEIGHTS))
    return Model(network, {**model.curves, stage: read_history(folder)})


def _train_parser(
    stage: str, network: Network, data: Mixture, config: TrainingConfig, context: Context, folder: Path
) -> None:
    cluster.train(
        ParserModule(network, data, config.optimizer, context.seed), config.max_epochs, context, stage, folder
    )
    save_tensors(trained_weights(network), folder / _WEIGHTS)


def fit_tag_model(text: TreeArrays, config: LMConfig, context: Context) -> tuple[TagModel, list[Point]]:
    """Return a language model of the text's tags, and its training curve."""
    with own_random_state(context.seed):
        model = TagModel(len(text.vocabulary.tags), config)
    early_stopping = partial(EarlyStopping, TagModelModule.dev_metrics[0], patience=config.patience, mode="max")
    # The context's own callbacks and Trainer keys are for parsers. This small model trains in one process.
    alone = replace(context, trainer={}, callbacks=[partial(early_stopping, check_on_train_epoch_end=True)])
    folder = context.cache.folder("lm", _train_tag_model, model, text, config, alone)
    restore(model, load_file(folder / _WEIGHTS))
    return model.to(context.device).eval(), read_history(folder)


def _train_tag_model(model: TagModel, text: TreeArrays, config: LMConfig, context: Context, folder: Path) -> None:
    run_trainer(TagModelModule(model, text, config, context.seed), config.max_epochs, context, "lm", folder)
    save_tensors(trained_weights(model), folder / _WEIGHTS)
