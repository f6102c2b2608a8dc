"""LagraRelax (Meng et al. 2019): the baseline, with its arcs biased toward the word order that WALS reports."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from treeshift.experiment.config.schema import Config
from treeshift.experiment.loading import spread
from treeshift.experiment.method import Method
from treeshift.experiment.methods.baseline import baseline_network
from treeshift.experiment.run import Run
from treeshift.parsing.inference.lagrangian import Constraint, Relaxation, constraints_of, relax
from treeshift.parsing.parser import Member, Parser
from treeshift.runtime.bounds import Count
from treeshift.treebank.arrays import TreeArrays

_CODE = ("parsing/**/*.py", "treebank/batching.py", "experiment/methods/lagrarelax.py")


@dataclass(frozen=True, kw_only=True)
class Settings(Method, Relaxation):
    sentences: Count

    def check(self, config: Config) -> None:
        self.require_arc_scores(config, "biases arc scores")

    def check_data(self, run: Run) -> None:
        super().check_data(run)
        _constraints(run)

    def train(self, run: Run) -> Parser:
        network, constraints = baseline_network(run), _constraints(run)
        parser = run.parser(Member(network))
        sentences = spread(run.target.text, self.sentences)
        text = run.corpora.target(sentences, TreeArrays.of_text(sentences, parser.vocabulary))

        def build(folder: Path) -> None:
            fit = relax(parser, text, constraints, self)
            np.savez(folder / "fit.npz", arc_bias=fit.arc_bias, shares=fit.shares)

        inputs = (self, network.architecture, network, parser.exact, text, constraints)
        with np.load(run.cache.stage("lagrarelax", inputs, build, _CODE) / "fit.npz") as fit:
            arc_bias, shares = fit["arc_bias"], fit["shares"]
        run.metrics["constraints/rounds"] = len(shares)
        for constraint, before, after in zip(constraints, shares[0].tolist(), shares[-1].tolist(), strict=True):
            key = f"constraints/{constraint.name}"
            run.metrics |= {f"{key}/target": constraint.target, f"{key}/before": before, f"{key}/after": after}
            if abs(after - constraint.target) > constraint.margin:
                run.target.note(
                    f"LagraRelax left the share {constraint.name} at {after:.2f}, "
                    f"outside {constraint.target:.3f} ± {constraint.margin}."
                )
        return replace(parser, arc_bias=arc_bias)


def _constraints(run: Run) -> list[Constraint]:
    return constraints_of(run.config.target.wals.model_dump(), run.source.vocabulary)
