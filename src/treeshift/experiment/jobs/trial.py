"""One method on one target: a job has one of these, or one for each of its `targets`."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from treeshift.annotation.corrected import check_relations
from treeshift.experiment.config.request import Request
from treeshift.experiment.config.schema import Config, Language, Pool, validate
from treeshift.experiment.config.unread import is_under, refuse_shared_files, refuse_unread
from treeshift.experiment.loading.base import refuse_other_settings
from treeshift.experiment.loading.pool import PoolSource, trees_of_base
from treeshift.experiment.loading.source import Source, SourceTrees
from treeshift.experiment.loading.target import Target
from treeshift.parsing.features.clues import CluesConfig
from treeshift.recipes import TargetData
from treeshift.recipes.common.lookup import Method, find_method
from treeshift.recipes.pool import PoolConfig
from treeshift.recipes.pooling.base import Base
from treeshift.runtime.cache import Cache
from treeshift.runtime.devices import pick_device
from treeshift.runtime.errors import InputError
from treeshift.training.mixture import Mixture
from treeshift.treebank.overlap import without
from treeshift.treebank.schemes import check_same_scheme, check_ud
from treeshift.treebank.sentence import BLANK, Sentence


@dataclass(frozen=True)
class Trial:
    """Files are read when they are first needed, so that a finished run is recognised at once."""

    config: Config
    request: Request
    source: Source | PoolSource
    folder: Path
    prefix: str = ""
    """Of its metrics, in a job with several targets."""

    @cached_property
    def method(self) -> Method:
        return find_method(self.config.method["name"])

    @cached_property
    def target(self) -> Target:
        return Target(
            self.config.target, self.config.data, bool(self.config.tuning), self.config.recipe.reads_parallel_text
        )

    @cached_property
    def sources(self) -> SourceTrees:
        if not self.config.recipe.reads_sources:
            return SourceTrees(Mixture())
        if self.base:
            return trees_of_base(self.base, self.config.target.name)
        return self.source.for_training(self.config.target.name, self._scored)

    @cached_property
    def base(self) -> Base | None:
        """The base that stands in for the source, if the run was given one."""
        recipe = self.config.recipe
        return Base(recipe.base) if isinstance(recipe, PoolConfig) and recipe.base and Base.is_in(recipe.base) else None

    @cached_property
    def gold(self) -> dict[str, list[Sentence]]:
        """The sets to score, less the sentences that the source keeps in its training."""
        sets = {}
        for split, sentences in self.target.gold.items():
            sets[split] = without(sentences, self.sources.seen)
            if not sets[split]:
                raise InputError(
                    f"{sentences[0].file}: the pool has all of these trees, so none can be scored. "
                    "Leave their treebank out with source.exclude"
                )
            if left_out := len(sentences) - len(sets[split]):
                self.target.note(f"{left_out} sentences of the {split} set are in the pool, so they were not scored.")
        return sets

    @cached_property
    def lacks_tags(self) -> bool:
        """Whether the method needs tags that the text does not have."""
        has_gaps = self.config.target.text and any(BLANK in sentence.upos for sentence in self.target.text)
        return self.config.recipe.needs_tags and bool(has_gaps or not self.config.data.tags)

    @cached_property
    def target_data(self) -> TargetData:
        # A run that has nothing of the target's was probably mistyped, so its missing text is refused.
        recipe = self.config.recipe
        with_text = recipe.reads_text or self.lacks_tags or not self.target.gold
        return self.target.data(with_text=with_text, with_annotation=recipe.reads_annotation)

    @property
    def input_files(self) -> list[Path]:
        return [*self.source.inputs(), *self.target.inputs(), *self.config.named_files]

    def check(self) -> None:
        """Read all that the method will need, so that a bad file or encoder is refused before any training."""
        if self.sources.train:
            check_same_scheme(self.sources.train, self._scored)
            for sentences in (self.target_data.text, self.target_data.corrected, self._scored):
                self.sources.check_tags(sentences)
            check_relations(self.target_data.corrected, self.sources.mixture.vocabulary)
        else:
            check_ud(self._scored, f"method={self.config.method['name']} gives trees in UD")
        if self.method.check:
            self.method.check(self.sources.mixture, self.target_data, self.config.recipe)
        _ = self.gold
        if self.base:
            refuse_other_settings(self.base, self.source, self.config, self.request)
            return
        features = self.config.features
        if isinstance(features, CluesConfig) and not isinstance(self.config.recipe, PoolConfig):
            raise InputError("features=clues goes with method=pool alone")
        features.inputs(features.embedder("target", Cache(self.config.cache_dir), pick_device("cpu")))

    @property
    def _scored(self) -> list[Sentence]:
        return [sentence for sentences in self.target.gold.values() for sentence in sentences]


def source_of(language: Language, config: Config) -> Source | PoolSource:
    if isinstance(language, Pool):
        return PoolSource(language, config.targets or [config.target.name])
    return Source(language, config.data)


def plan(request: Request, config: Config, folder: Path) -> list[Trial]:
    """Return a trial for each target. They share one source, so that it is read once."""
    if not config.targets:
        refuse_unread(request, config)
        return [Trial(config, request, source_of(config.source, config), folder)]
    if any(is_under(key, ["target"]) for key in request.typed):
        raise InputError("targets=[…] replaces target, so its keys would be ignored. Give one or the other")
    requests = {code: request.for_target(code) for code in config.targets}
    refuse_shared_files(list(requests.values()))
    refuse_unread(request, config)
    configs = {code: validate(own.composed, Config) for code, own in requests.items()}
    sources = {
        repr((own.source, own.data)): source_of(own.source, own.model_copy(update={"targets": config.targets}))
        for own in configs.values()
    }
    return [
        Trial(own, requests[code], sources[repr((own.source, own.data))], folder / code, f"{code}/")
        for code, own in configs.items()
    ]
