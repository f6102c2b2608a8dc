"""What the user asked of a job: its config, and which parts of it they typed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self, cast

from omegaconf import DictConfig, OmegaConf

from treeshift.experiment.config.groups import is_group
from treeshift.experiment.config.hydra_setup import language_node, resolved
from treeshift.experiment.config.overrides import key_of


@dataclass(frozen=True)
class Request:
    unresolved: dict[str, Any]
    """The config, with interpolations such as `${target.name}` still in it."""
    overrides: Sequence[str] = ()
    swept: Sequence[str] = ()
    """The keys and groups that vary over the sweep that this job is part of."""

    @classmethod
    def of(cls, config: DictConfig, overrides: Sequence[str], swept: Sequence[str] = ()) -> Self:
        return cls(cast(dict[str, Any], OmegaConf.to_container(config)), list(overrides), swept)

    @cached_property
    def composed(self) -> dict[str, Any]:
        """The config as plain data."""
        return resolved(OmegaConf.create(self.unresolved))

    @property
    def typed(self) -> list[str]:
        """The keys that the user set, and the groups that they chose from."""
        return [key_of(override) for override in self.overrides]

    @property
    def typed_keys(self) -> list[str]:
        return [key for key in self.typed if not is_group(key)]

    def changed(self, **values: object) -> Self:
        return replace(self, unresolved=self.unresolved | values)

    def for_target(self, code: str) -> Self:
        """Return the request of one of `targets`, as if `target=code` had been typed."""
        return self.changed(target=language_node(code), targets=[], tuning=bool(self.composed["tuning"]))
