"""MiniDiver (Wang and Eisner 2018): permute the source so that its tag bigrams become the target's."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors.torch import load_file

from treeshift.recipes import Outcome, RecipeConfig, Reordering, TargetData
from treeshift.recipes.common.steps import train_on_reordered
from treeshift.reordering import minidiver
from treeshift.reordering.minidiver import MiniDiverTraining
from treeshift.reordering.permutations import OrderModel
from treeshift.runtime.tensors import save_tensors
from treeshift.training.context import Context
from treeshift.training.mixture import Mixture
from treeshift.treebank.arrays import Ints, TreeArrays

_WEIGHTS = "weights.safetensors"


@dataclass(frozen=True, kw_only=True)
class MiniDiverConfig(RecipeConfig, MiniDiverTraining):
    pass


def minidiver_recipe(sources: Mixture, target: TargetData, config: MiniDiverConfig, context: Context) -> Outcome:
    return train_on_reordered(minidiver_reordering(sources, target, config, context), target, config.parser, context)


def minidiver_reordering(sources: Mixture, target: TargetData, config: MiniDiverConfig, context: Context) -> Reordering:
    """Fit one model of orders, and draw an order for each source tree from it."""
    text = TreeArrays.of_text(target.text, sources.vocabulary)
    # Without the parser's settings, so that one fit serves every parser.
    training = MiniDiverTraining(**{key: value for key, value in vars(config).items() if key != "parser"})
    folder = context.cache.folder("minidiver", _fit, sources.trees, text, training, context.seed)
    model = OrderModel(sources.trees)
    model.load_state_dict(load_file(folder / _WEIGHTS))

    def reorder(trees: TreeArrays) -> TreeArrays:
        return trees.reordered(context.cache("reorder", _draw, model, trees, context.seed).order)

    return Reordering(sources.map_trees(reorder))


def _fit(source: TreeArrays, text: TreeArrays, config: MiniDiverTraining, seed: int, folder: Path) -> None:
    save_tensors(minidiver.fit(source, text, config, np.random.default_rng(seed)).state_dict(), folder / _WEIGHTS)


class _Draw(NamedTuple):
    order: Ints


def _draw(model: OrderModel, trees: TreeArrays, seed: int) -> _Draw:
    return _Draw(minidiver.sample(model, trees, np.random.default_rng(seed)))
