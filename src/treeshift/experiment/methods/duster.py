"""DUSTer (Dorr et al. 2003): project English trees onto their translations, and train a parser that needs no tags."""

import functools
import json
import math
import shutil
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from treeshift.experiment.config.schema import Config
from treeshift.experiment.method import Method
from treeshift.experiment.run import Run
from treeshift.parsing.embedders.transformer import local_files
from treeshift.parsing.parser import Member, Parser
from treeshift.projection.config import ProjectionConfig
from treeshift.projection.filtering import SUMMARY, TREES, write_training_trees
from treeshift.projection.inputs import ParallelText, SentenceFile, choose_pack
from treeshift.projection.rules.packs import pack_path, read_pack
from treeshift.runtime.bounds import Count, Probability
from treeshift.runtime.errors import InputError
from treeshift.runtime.files import atomic, refuse_to_overwrite
from treeshift.training.mixture import Fixed
from treeshift.treebank.arrays import TreeArrays, Vocabulary
from treeshift.treebank.reading import read
from treeshift.treebank.sentence import Sentence

_CODE = (
    "projection/**/*.py",
    "projection/**/*.yaml",
    "parsing/**/*.py",
    "reordering/trees.py",
    "treebank/*.py",
    "**/duster.py",
)


@dataclass(frozen=True, kw_only=True)
class Settings(Method):
    english: Path | None
    english_model: Path | None
    pack: Path | None
    aligner: Literal["encoder", "eflomal"]
    encoder: str
    links: Path | None
    min_coverage: Probability
    training_words: Count
    min_epochs: Count
    projection: ProjectionConfig

    def check(self, config: Config) -> None:
        if config.features.name == "tags":
            raise InputError("method=duster parses text that has no tags, so it needs features=pretrained or fasttext")
        if self.links and self.aligner != "encoder":
            raise InputError("give method.aligner or method.links, not both")

    def check_data(self, run: Run) -> None:
        inputs = self._inputs(run)
        refuse_to_overwrite(run.folder / TREES, [*inputs.files, *run.target.text_files])
        inputs.check(self.projection)
        if self.pack:
            read_pack(pack_path(str(self.pack)))
        run.target.gold  # noqa: B018 - reading it is the check

    def train(self, run: Run) -> Parser:
        trees = self._projected(run)
        vocabulary = Vocabulary.of(trees)
        dataset = run.corpora.target(trees, TreeArrays.of_trees(trees, vocabulary))
        epochs = max(self.min_epochs, math.ceil(self.training_words / sum(map(len, trees))))
        inputs = replace(run.corpora.inputs, tag_size=0)
        network = run.train("parser", Fixed([dataset]), None, epochs=epochs, inputs=inputs, vocabulary=vocabulary)
        return run.parser(Member(network), vocabulary=vocabulary)

    def _inputs(self, run: Run) -> ParallelText:
        if not self.english:
            raise InputError("method=duster needs the English side of the parallel text. Give method.english=FILE")
        if not run.target.text_files:
            raise InputError("method=duster needs the translations. Give target.text=FILE")
        return ParallelText(
            english=self.english,
            translations=[sentence for path in run.target.text_files for sentence in SentenceFile(path)],
            english_model=self.english_model,
            aligner=self.aligner,
            encoder=self.encoder,
            links=self.links,
            device=run.device.type,
        )

    def _projected(self, run: Run) -> list[Sentence]:
        """The trees to train on, which the run's folder keeps too."""
        inputs, limit = self._inputs(run), run.config.data.text_sentences
        pack = choose_pack(run.config.target.name, self.pack)

        build = functools.partial(write_training_trees, inputs, pack, self.projection, self.min_coverage, limit)
        key = (inputs, inputs.files, local_files(self.encoder), pack, limit, self.min_coverage, self.projection)
        folder = run.cache.stage("projection", key, build, _CODE)
        section = run.sections["duster"] = json.loads((folder / SUMMARY).read_bytes())
        if not section["kept"]:
            raise InputError(
                f"no projected tree reaches method.min_coverage={self.min_coverage}. Are the sides in step?"
            )
        run.metrics |= {f"projection/{name}": section[name] for name in ("pairs", "kept", "coverage")}
        run.metrics |= {
            f"divergences/{name.replace(' ', '_')}": count for name, count in section["divergences"].items()
        }
        with atomic(run.folder / TREES) as draft:
            shutil.copyfile(folder / TREES, draft)
        return read(folder / TREES)
