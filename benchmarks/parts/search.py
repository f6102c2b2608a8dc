"""CURSOR's search against Algorithm 1 as printed, with Japanese as the target."""

import json
import sys
from functools import partial

import numpy as np
from timing import PEERS, TREESHIFT, Options, command, peer_header, peer_row, seconds

from treeshift.experiment.config.schema import Config, validate
from treeshift.experiment.context import make_context
from treeshift.experiment.entry import compose
from treeshift.experiment.jobs.trial import plan
from treeshift.reordering import genetic
from treeshift.training.fitting import fit_tag_model
from treeshift.treebank.arrays import TreeArrays


def run(options: Options) -> None:
    folder, train = options.folder, options.file("train", options.english("train"))
    overrides = ["target=ja", "trainer=cpu", "logger=none"]
    request = compose("train", [*overrides, f"source.train={train}", f"cache_dir={folder / 'cache'}"])
    (trial,) = plan(request, validate(request.composed, Config), folder)
    trees = trial.sources.mixture.trees
    text = TreeArrays.of_text(trial.target.text, trees.vocabulary)
    model, _ = fit_tag_model(text, trial.config.lm, make_context(trial.config))
    (folder / "lengths.json").write_text(json.dumps(trees.lengths.tolist()))
    peer = json.loads(command(sys.executable, PEERS, "algorithm", folder / "lengths.json").output)
    peer_header()
    for name in ("int8", "fp32"):
        search = partial(genetic.search, model=model, config=trial.config.ga, seed=1, quantised=name == "int8")
        search(trees.select(np.arange(5)))  # compiles
        results = []
        ours = seconds(lambda: results.append(search(trees)))  # noqa: B023
        peer_row(f"GA search, {name}", peer, ours, f"mean fitness {model.score(results[0].trees).mean():.2f}")
    places = (f"input={train}", f"cache_dir={folder / 'cold'}", f"output_dir={folder / 'reorder'}")
    peer_row("`treeshift reorder`, cold cache", peer, command(TREESHIFT, "reorder", *overrides, *places).seconds)
