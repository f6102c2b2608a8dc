"""Tags alone: a delexicalised parser."""

from dataclasses import dataclass

from treeshift.parsing.features import FeaturesConfig


@dataclass(frozen=True, kw_only=True)
class TagsConfig(FeaturesConfig):
    name: str = "tags"
