"""CURSOR (Liu et al. 2020): give each source tree the order that the target's tag model likes best."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from treeshift.analysis.similarity import similarity
from treeshift.lm.model import LMConfig, TagModel
from treeshift.recipes import Outcome, RecipeConfig, Reordering, TargetData
from treeshift.recipes.common.steps import train_on_reordered
from treeshift.reordering import genetic
from treeshift.reordering.genetic import GeneticConfig
from treeshift.training.context import Context
from treeshift.training.fitting import fit_tag_model
from treeshift.training.mixture import Mixture
from treeshift.treebank.arrays import Floats, Ints, TreeArrays


@dataclass(frozen=True, kw_only=True)
class CursorConfig(RecipeConfig):
    lm: LMConfig = field(default_factory=LMConfig)
    ga: GeneticConfig = field(default_factory=GeneticConfig)


def cursor_recipe(sources: Mixture, target: TargetData, config: CursorConfig, context: Context) -> Outcome:
    return train_on_reordered(cursor_reordering(sources, target, config, context), target, config.parser, context)


def cursor_reordering(sources: Mixture, target: TargetData, config: CursorConfig, context: Context) -> Reordering:
    """Train a tag model on the text, and search for each tree's likeliest orders under it."""
    model, lm_curve = fit_tag_model(TreeArrays.of_text(target.text, sources.vocabulary), config.lm, context)
    quantised = context.device.type == "cpu" and not context.exact
    searches = []

    def reorder(trees: TreeArrays) -> TreeArrays:
        found = context.cache("reorder", _search, trees, model, config.ga, context.seed, quantised)
        searches.append(found)
        return trees.select(found.sentences).reordered(found.order)

    reordered = sources.map_trees(reorder)
    of_training, sizes = searches[: len(sources.parts)], [len(part.dataset) for part in sources.parts]
    before, after = np.average([found.similarity for found in of_training], 0, sizes).tolist()
    fitness = np.average([found.fitness for found in of_training], 0, sizes).tolist()
    curve = [{"generation": generation, "best": best, "mean": mean} for generation, (best, mean) in enumerate(fitness)]
    return Reordering(
        reordered,
        metrics={"similarity/before": before, "similarity/after": after},
        curves={"lm": lm_curve, "fitness": curve},
    )


class _Search(NamedTuple):
    sentences: Ints
    """Each tree's index, once for each of its orders."""
    order: Ints
    fitness: Floats
    """`[generation, 2]`: the means over sentences of the best fitness, and of the population's."""
    similarity: Floats
    """Equation 3, before and after."""


def _search(trees: TreeArrays, model: TagModel, config: GeneticConfig, seed: int, quantised: bool) -> _Search:
    trees = replace(trees, origins=np.arange(len(trees.tags)))  # so that origins point into these very trees
    found = genetic.search(trees, model, config, seed, quantised)
    before, after = similarity(model.score(trees), trees.lengths), similarity(found.fitness[-1, :, 0], trees.lengths)
    sentences = found.trees.sources(trees.offsets)
    order = found.trees.starts + found.trees.origins - trees.starts[found.trees.origins]
    return _Search(sentences, order, found.fitness.mean(1), np.array([before, after]))
