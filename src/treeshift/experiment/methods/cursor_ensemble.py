"""CURSOR's Equation 5: average its arc scores with the baseline's, the more so for a target like the source."""

from dataclasses import dataclass

import numpy as np

from treeshift.experiment.config.schema import Config
from treeshift.experiment.methods import cursor
from treeshift.experiment.methods.baseline import baseline_network
from treeshift.experiment.run import Run
from treeshift.parsing.parser import Member, Parser
from treeshift.runtime.bounds import Probability
from treeshift.runtime.errors import InputError


@dataclass(frozen=True, kw_only=True)
class Settings(cursor.Settings):
    gamma: Probability | None

    def check(self, config: Config) -> None:
        self.require_arc_scores(config, "averages arc scores")
        if self.gamma is None and config.source.similarity_range is None:
            raise InputError(
                f"the source '{config.source.name}' has no similarity_range, which Equation 5 needs. "
                "Measure one with `treeshift similarity`, or set method.gamma"
            )

    def train(self, run: Run) -> Parser:
        reordered = super().train(run).members[0].network
        gamma = self.gamma
        if gamma is None:
            assert run.config.source.similarity_range
            gamma = float(np.interp(run.metrics["similarity/before"], run.config.source.similarity_range, [0, 0.5]))
        run.metrics["ensemble/gamma"] = gamma
        return run.parser(Member(reordered, 1 - gamma, 1 - gamma), Member(baseline_network(run), gamma, gamma))
