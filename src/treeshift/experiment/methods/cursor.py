"""CURSOR (Liu et al. 2020): give each source tree the order that the target's tag model likes best."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from treeshift.analysis.similarity import similarity
from treeshift.experiment.method import Method
from treeshift.experiment.run import Run
from treeshift.reordering import genetic
from treeshift.treebank.arrays import TreeArrays


@dataclass(frozen=True, kw_only=True)
class Settings(Method):
    def reshape(self, run: Run, trees: TreeArrays) -> TreeArrays:
        model, settings = run.lm, run.config.ga
        quantised = run.device.type == "cpu" and not run.exact

        def search(folder: Path) -> TreeArrays:
            arrays, fitness = genetic.search(trees, model, settings, run.config.seed, quantised)
            before = similarity(model.score(trees), trees.lengths)
            after = similarity(fitness[-1, :, 0], trees.lengths)
            np.savez(folder / "fitness.npz", curve=fitness.mean(1), similarity=[before, after])
            return arrays

        reshaped, folder = run.reordering((model, settings, quantised), trees, search)
        if "fitness" not in run.curves:  # the training trees come first, and are the ones reported on
            with np.load(folder / "fitness.npz") as measured:
                curve, (before, after) = measured["curve"].tolist(), measured["similarity"].tolist()
            run.log_curve(
                "fitness", [{"generation": g, "best": best, "mean": mean} for g, (best, mean) in enumerate(curve)]
            )
            run.metrics |= {"similarity/before": before, "similarity/after": after}
        return reshaped
