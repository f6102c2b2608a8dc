"""MiniDiver (Wang and Eisner 2018): permute the source so that its tag bigrams become the target's."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from safetensors.torch import load_file

from treeshift.experiment.method import Method
from treeshift.experiment.run import Run
from treeshift.reordering import minidiver
from treeshift.reordering.permutations import OrderModel
from treeshift.runtime.tensors import save_tensors
from treeshift.treebank.arrays import TreeArrays

_CODE = ("reordering/minidiver.py", "reordering/permutations.py", "treebank/trees.py")
_WEIGHTS = "weights.safetensors"


@dataclass(frozen=True, kw_only=True)
class Settings(Method, minidiver.MiniDiverTraining):
    def reshape(self, run: Run, trees: TreeArrays) -> TreeArrays:
        model, rng = self._model(run), np.random.default_rng(run.config.seed)
        return run.reordering(model, trees, lambda _: trees.reordered(minidiver.sample(model, trees, rng)))[0]

    def _model(self, run: Run) -> OrderModel:
        """A stage of its own, so that one model permutes both the train and the dev trees."""
        source, seed = run.source.arrays.train, run.config.seed

        def build(folder: Path) -> None:
            model = minidiver.fit(source, run.text, self, np.random.default_rng(seed))
            save_tensors(model.state_dict(), folder / _WEIGHTS)

        folder = run.cache.stage("minidiver", (self, source, run.text, seed), build, _CODE)
        model = OrderModel(source)
        model.load_state_dict(load_file(folder / _WEIGHTS))
        return model
