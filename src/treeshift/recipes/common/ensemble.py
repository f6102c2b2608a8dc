"""A parser that reads words beside one that reads tags, weighed by how well the word vectors know the target."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from treeshift.parsing.dataset import Dataset
from treeshift.parsing.embedders.familiarity import familiarity
from treeshift.parsing.embedding import Inputs
from treeshift.parsing.ensemble import Member
from treeshift.recipes import Findings
from treeshift.recipes.common.features import WordFeatures
from treeshift.runtime.bounds import Count, NonNegative, Positive, Probability
from treeshift.training.context import Context
from treeshift.training.fitting import Model, fit
from treeshift.training.mixture import Mixture
from treeshift.training.parser_module import TrainingConfig


@dataclass(frozen=True, kw_only=True)
class EnsembleConfig:
    familiarity_range: tuple[float, float] = (0.3, 0.8)
    """Over this range, the lexical parser's share of the scores rises from nothing to `max_lexical_share`."""
    max_lexical_share: Probability = 0.6667
    tags_label_factor: NonNegative = 0.5
    """Scales the tags parser's share for relations, about which tags say less than about heads."""
    ridge: Positive = 1000.0
    """The penalty of the linear map from vectors to tags, whose success on the target is the familiarity."""
    words: Count = 30_000
    """How many words familiarity is measured on."""


@dataclass(frozen=True)
class Ensemble(Findings):
    """Networks that go through the same training, each with its share of the scores, and what they logged."""

    members: Sequence[Member]

    def fit(self, stage: str, data: Mixture, config: TrainingConfig, context: Context) -> Self:
        """Return the ensemble after training each network further. A lexical one's stage ends in `_words`."""
        members, curves = [], dict(self.curves)
        for member in self.members:
            model = Model(member.network)
            trained = fit(f"{stage}_words" if model.is_lexical else stage, model, data, config, context)
            members.append(member._replace(network=trained.network))
            curves |= trained.curves
        return replace(self, members=members, curves=curves)


def build_ensemble(
    features: WordFeatures, sources: Mixture, text: Dataset, with_tags_parser: bool, config: EnsembleConfig
) -> Ensemble:
    """Return untrained networks: one on the features, one on tags alone, or both."""
    on_features = features.new_model(sources.vocabulary).network
    if not with_tags_parser or text.vectors is None:
        return Ensemble([Member(on_features)])
    on_tags = features.new_model(sources.vocabulary, Inputs(features.inputs.tag_size)).network
    measured = familiarity([part.dataset for part in sources.parts], text, config.ridge, config.words)
    lexical_share = round(float(np.interp(measured, config.familiarity_range, (0, config.max_lexical_share))), 2)
    metrics = {"ensemble/familiarity": measured, "ensemble/lexical_share": lexical_share}
    if not lexical_share:
        note = "The word vectors do not know the target, so the parser reads its tags alone."
        return Ensemble([Member(on_tags)], metrics=metrics, notes=[note])
    tags_share = 1 - lexical_share
    members = [
        Member(on_features, arc_weight=lexical_share, label_weight=lexical_share),
        Member(on_tags, arc_weight=tags_share, label_weight=tags_share * config.tags_label_factor),
    ]
    return Ensemble(members, metrics=metrics)
