"""CURSOR's Equation 5: average its arc scores with the baseline's, the more so for a target like the source."""

from dataclasses import dataclass, field, replace

import numpy as np

from treeshift.parsing.ensemble import Member
from treeshift.recipes import Outcome, TargetData
from treeshift.recipes.common.steps import train_parser
from treeshift.recipes.cursor import CursorConfig, cursor_recipe
from treeshift.reordering.genetic import GeneticConfig
from treeshift.runtime.bounds import Probability
from treeshift.runtime.errors import InputError
from treeshift.training.context import Context
from treeshift.training.mixture import Mixture


@dataclass(frozen=True, kw_only=True)
class CursorEnsembleConfig(CursorConfig):
    ga: GeneticConfig = field(default=GeneticConfig(top_k=3))
    gamma: Probability | None = None
    """The baseline's weight. By default Equation 5 sets it."""
    max_gamma: Probability = 0.5
    similarity_range: tuple[float, float] | None = None
    """The source's lowest and highest similarity to any language, which Equation 5 needs."""

    def __post_init__(self) -> None:
        self.parser.require_arc_scores("method=cursor_ensemble averages arc scores")
        if self.gamma is None and self.similarity_range is None:
            raise InputError(
                "the source has no similarity_range, which Equation 5 needs. "
                "Measure one with `treeshift similarity`, or set method.gamma"
            )


def cursor_ensemble_recipe(
    sources: Mixture, target: TargetData, config: CursorEnsembleConfig, context: Context
) -> Outcome:
    cursor = cursor_recipe(sources, target, config, context)
    baseline = train_parser("baseline", sources, target, config.parser, context)
    gamma = config.gamma
    if gamma is None:
        assert config.similarity_range
        gamma = float(np.interp(cursor.metrics["similarity/before"], config.similarity_range, [0, config.max_gamma]))
    members = [
        Member(outcome.parser.members[0].network, arc_weight=weight, label_weight=weight)
        for outcome, weight in ((cursor, 1 - gamma), (baseline, gamma))
    ]
    return replace(
        cursor,
        parser=replace(cursor.parser, members=members),
        metrics={**cursor.metrics, "ensemble/gamma": gamma},
        curves={**cursor.curves, **baseline.curves},
    )
