"""Train on the source as it is."""

from dataclasses import dataclass

from treeshift.parsing.features.tags import TagsConfig
from treeshift.recipes import Outcome, RecipeConfig, TargetData
from treeshift.recipes.common.steps import train_parser
from treeshift.training.context import Context
from treeshift.training.mixture import Mixture


@dataclass(frozen=True, kw_only=True)
class BaselineConfig(RecipeConfig):
    @property
    def reads_text(self) -> bool:
        """Word vectors are centred on the text. A parser on tags needs none."""
        return not isinstance(self.parser.features, TagsConfig)


def baseline_recipe(sources: Mixture, target: TargetData, config: BaselineConfig, context: Context) -> Outcome:
    """Train a parser on the source trees. The network is cached, and shared by all targets."""
    return train_parser("baseline", sources, target, config.parser, context)
