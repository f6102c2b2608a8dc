"""One method on one target: a job has one of these, or one for each of its `targets`."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from treeshift.experiment.config.groups import options
from treeshift.experiment.config.hydra_setup import language_node
from treeshift.experiment.config.schema import Config, validate
from treeshift.experiment.loading import Source, Target
from treeshift.recipes import TargetData
from treeshift.recipes.common.lookup import Method, find_method
from treeshift.runtime.cache import Cache
from treeshift.runtime.devices import pick_device
from treeshift.runtime.errors import InputError
from treeshift.training.mixture import Mixture


@dataclass(frozen=True)
class Trial:
    """Files are read when they are first needed, so that a finished run is recognised at once."""

    config: Config
    composed: Mapping[str, Any]
    """The config as plain data."""
    source: Source
    folder: Path
    prefix: str = ""
    """Of its metrics, in a job with several targets."""

    @cached_property
    def method(self) -> Method:
        return find_method(self.config.method["name"])

    @cached_property
    def target(self) -> Target:
        return Target(self.config.target, self.config.data, bool(self.config.tuning))

    @cached_property
    def sources(self) -> Mixture:
        return self.source.mixture if self.config.recipe.reads_sources else Mixture()

    @cached_property
    def target_data(self) -> TargetData:
        # A run that has nothing of the target's was probably mistyped, so its missing text is refused.
        return self.target.data(with_text=self.config.recipe.reads_text or not self.target.gold)

    @property
    def input_files(self) -> list[Path]:
        return [*self.source.inputs(), *self.target.inputs(), *self.config.named_files]

    def check(self) -> None:
        """Read all that the method will need, so that a bad file or encoder is refused before any training."""
        sources = self.sources  # first, or an untagged source would be blamed on the target
        if sources.parts:
            for sentences in (self.target_data.text, *self.target.gold.values()):
                self.source.check_tags(sentences)
        if self.method.check:
            self.method.check(sources, self.target_data, self.config.recipe)
        _ = self.target.gold
        features = self.config.features
        features.inputs(features.embedder("target", Cache(self.config.cache_dir), pick_device("cpu")))


def plan(composed: Mapping[str, Any], config: Config, folder: Path) -> list[Trial]:
    """Return a trial for each target. They share one source, so that it is read once."""
    source = Source(config.source, config.data)
    if not config.targets:
        return [Trial(config, composed, source, folder)]
    if config.target.name not in options("language") or composed["target"] != language_node(config.target.name):
        raise InputError("targets=[…] replaces target, so its keys would be ignored. Give one or the other")
    trials = []
    for code in dict.fromkeys(config.targets):
        own = {**composed, "target": language_node(code), "targets": [], "tuning": config.tuning is not False}
        trials.append(Trial(validate(own, Config), own, source, folder / code, f"{code}/"))
    return trials
