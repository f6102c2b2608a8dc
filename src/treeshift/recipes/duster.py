"""DUSTer (Dorr et al. 2003): project English trees onto their translations, and train a parser that needs no tags."""

import math
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from treeshift.parsing.dataset import Dataset
from treeshift.parsing.ensemble import Member
from treeshift.parsing.features.pretrained import PretrainedConfig
from treeshift.parsing.features.tags import TagsConfig
from treeshift.projection.config import ProjectionConfig
from treeshift.projection.filtering import project_treebank
from treeshift.projection.inputs import ParallelText, SentenceFile, choose_pack
from treeshift.projection.rules.packs import pack_path, read_pack
from treeshift.recipes import Outcome, ParserConfig, RecipeConfig, TargetData
from treeshift.recipes.common.features import WordFeatures
from treeshift.runtime.bounds import Count, Probability
from treeshift.runtime.errors import InputError
from treeshift.runtime.files import user_path
from treeshift.training.context import Context
from treeshift.training.fitting import fit
from treeshift.training.mixture import Mixture
from treeshift.training.parser_module import OptimizerConfig, TrainingConfig
from treeshift.treebank.sentence import BLANK
from treeshift.treebank.writing import serialize

_TRAINING = TrainingConfig(optimizer=OptimizerConfig(batch_words=500), max_epochs=30)
_PARSER = ParserConfig(features=PretrainedConfig(), training=_TRAINING)
_OWN_TAGS = "The translations had tags, which were kept and trained on, so scores are not those of bare translations."


@dataclass(frozen=True, kw_only=True)
class DusterConfig(RecipeConfig):
    parser: ParserConfig = _PARSER
    english: Path | None = None
    english_model: Path | None = None
    pack: Path | None = None
    aligner: Literal["encoder", "eflomal"] = "encoder"
    encoder: str = PretrainedConfig.model
    links: Path | None = None
    min_coverage: Probability = 0.5
    training_words: Count = 150_000
    min_epochs: Count = 4
    projection: ProjectionConfig = field(default_factory=ProjectionConfig)

    def __post_init__(self) -> None:
        if isinstance(self.parser.features, TagsConfig):
            raise InputError("method=duster parses text that has no tags, so it needs features=pretrained or fasttext")
        if self.links and self.aligner != "encoder":
            raise InputError("give method.aligner or method.links, not both")

    @property
    def reads_sources(self) -> bool:
        return False

    @property
    def reads_parallel_text(self) -> bool:
        return True

    @property
    def needs_tags(self) -> bool:
        return False


def check(sources: Mixture, target: TargetData, config: DusterConfig) -> None:
    _parallel_text(target, config).check(config.projection)
    if config.pack:
        read_pack(pack_path(str(config.pack)))


def duster_recipe(sources: Mixture, target: TargetData, config: DusterConfig, context: Context) -> Outcome:
    """Project `config.english` onto `target.parallel`, and train on the trees that are covered well enough."""
    text, pack = _parallel_text(target, config, context.device.type), choose_pack(target.name, config.pack)
    trees, summary = project_treebank(text, pack, config.projection, config.min_coverage, context.cache)
    if not trees:
        raise InputError(f"no projected tree reaches method.min_coverage={config.min_coverage}. Are the sides in step?")

    features = WordFeatures(config.parser, target, context)
    projected = features.of_target(Dataset.of_trees(trees))
    vocabulary = projected.trees.vocabulary
    epochs = _epochs(len(projected.trees.tags), config)
    model = features.new_model(vocabulary, replace(features.inputs, tag_size=0))
    model = fit("parser", model, Mixture.of(projected), config.parser.training.adjusted(epochs=epochs), context)

    metrics = {f"projection/{name}": summary[name] for name in ("pairs", "kept", "coverage")}
    metrics |= {f"divergences/{name.replace(' ', '_')}": count for name, count in summary["divergences"].items()}
    return Outcome(
        features.parser(vocabulary, Member(model.network)),
        metrics=metrics,
        curves=model.curves,
        artifacts={"projected.conllu": "".join(map(serialize, trees))},
        notes=[_OWN_TAGS] if any(set(sentence.upos) != {BLANK} for sentence in target.text) else [],
        sections={"duster": summary},
    )


def _epochs(words: int, config: DusterConfig) -> int:
    """Return the epochs in which the parser reads `training_words`. Each reads a small treebank several times."""
    optimizer = config.parser.training.optimizer
    readings = math.ceil((optimizer.min_batches - 1) * optimizer.batch_words / words) or 1
    return max(config.min_epochs, math.ceil(config.training_words / (readings * words)))


def _parallel_text(target: TargetData, config: DusterConfig, device: str = "auto") -> ParallelText:
    if not config.english:
        raise InputError("method=duster needs the English side of the parallel text. Give method.english=FILE")
    encoder_folder = user_path(config.encoder)  # as a Path, so that the cache follows its files
    return ParallelText(
        english=SentenceFile(config.english),
        translations=target.parallel or target.text,
        english_model=config.english_model,
        aligner=config.aligner,
        encoder=encoder_folder if encoder_folder.is_dir() else config.encoder,
        links=config.links,
        device=device,
    )
