"""One method on one target: a job has one of these, or one for each of its `targets`."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from treeshift.experiment.config.request import Request
from treeshift.experiment.config.schema import Config, validate
from treeshift.experiment.config.unread import is_under, refuse_shared_files, refuse_unread
from treeshift.experiment.loading.source import Source, SourceTrees
from treeshift.experiment.loading.target import Target
from treeshift.recipes import TargetData
from treeshift.recipes.common.lookup import Method, find_method
from treeshift.runtime.cache import Cache
from treeshift.runtime.devices import pick_device
from treeshift.runtime.errors import InputError
from treeshift.training.mixture import Mixture
from treeshift.treebank.schemes import check_same_scheme, check_ud
from treeshift.treebank.sentence import Sentence


@dataclass(frozen=True)
class Trial:
    """Files are read when they are first needed, so that a finished run is recognised at once."""

    config: Config
    request: Request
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
    def sources(self) -> SourceTrees:
        if not self.config.recipe.reads_sources:
            return SourceTrees(Mixture())
        return self.source.for_training(self.config.target.name, self._scored)

    @cached_property
    def target_data(self) -> TargetData:
        # A run that has nothing of the target's was probably mistyped, so its missing text is refused.
        return self.target.data(with_text=self.config.recipe.reads_text or not self.target.gold)

    @property
    def input_files(self) -> list[Path]:
        return [*self.source.inputs(), *self.target.inputs(), *self.config.named_files]

    def check(self) -> None:
        """Read all that the method will need, so that a bad file or encoder is refused before any training."""
        if self.sources.train:
            check_same_scheme(self.sources.train, self._scored)
            for sentences in (self.target_data.text, self._scored):
                self.sources.check_tags(sentences)
        else:
            check_ud(self._scored, f"method={self.config.method['name']} gives trees in UD")
        if self.method.check:
            self.method.check(self.sources.mixture, self.target_data, self.config.recipe)
        features = self.config.features
        features.inputs(features.embedder("target", Cache(self.config.cache_dir), pick_device("cpu")))

    @property
    def _scored(self) -> list[Sentence]:
        return [sentence for sentences in self.target.gold.values() for sentence in sentences]


def plan(request: Request, config: Config, folder: Path) -> list[Trial]:
    """Return a trial for each target. They share one source, so that it is read once."""
    if not config.targets:
        refuse_unread(request, config)
        return [Trial(config, request, Source(config.source, config.data), folder)]
    if any(is_under(key, ["target"]) for key in request.typed):
        raise InputError("targets=[…] replaces target, so its keys would be ignored. Give one or the other")
    requests = {code: request.for_target(code) for code in config.targets}
    refuse_shared_files(list(requests.values()))
    refuse_unread(request, config)
    configs = {code: validate(own.composed, Config) for code, own in requests.items()}
    sources = {repr((own.source, own.data)): Source(own.source, own.data) for own in configs.values()}
    return [
        Trial(own, requests[code], sources[repr((own.source, own.data))], folder / code, f"{code}/")
        for code, own in configs.items()
    ]
