"""A base: what is trained on the pool before any target, in a folder that can be handed to someone with no pool."""

import json
import logging
import shutil
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import torch

from treeshift.parsing import storage
from treeshift.parsing.clues.statistics import TextStatistics
from treeshift.parsing.ensemble import Member
from treeshift.parsing.features.clues import CluesConfig
from treeshift.parsing.parser import Parser
from treeshift.parsing.word_reader import View, WordReader
from treeshift.recipes import ParserConfig
from treeshift.recipes.pooling.pretraining import PretrainingConfig, pretrain
from treeshift.runtime.digests import file_digest
from treeshift.runtime.errors import InputError
from treeshift.runtime.files import atomic, write_json, write_text
from treeshift.text.word_list import WordList
from treeshift.training.context import Context, Point
from treeshift.training.mixture import Mixture
from treeshift.treebank.overlap import fingerprints
from treeshift.treebank.pool import Credit, first_words
from treeshift.treebank.reading import read
from treeshift.treebank.sentence import Sentence
from treeshift.treebank.writing import write

log = logging.getLogger(__name__)

FORMAT = 2
_DESCRIPTION, _MODEL = "base.json", "model"
_KEPT_WORDS = 5000  # of each treebank, for adapting
_NOTICE = """\
# A treeshift base

Give this folder to `treeshift build --base`. It holds a network that was trained on the treebanks below, and the first
trees of each. They are the work of their annotators, and keep their licences.

"""


@dataclass(frozen=True)
class Base:
    folder: Path

    @staticmethod
    def is_in(folder: Path | None) -> bool:
        return folder is not None and (folder / _DESCRIPTION).is_file()

    @property
    def credits(self) -> list[Credit]:
        return [Credit(*credit) for credit in self._description["credits"]]

    @property
    def weights(self) -> list[float]:
        return list(self._description["weights"])

    @property
    def size(self) -> tuple[int, int]:
        """How many trees and words it was trained on."""
        return self._description["trees"], self._description["words"]

    @property
    def fingerprints(self) -> set[str]:
        """Of every sentence that it was trained on."""
        return set(self._description["fingerprints"].split())

    @property
    def settings(self) -> dict[str, Any]:
        return dict(self._description["settings"])

    @property
    def curves(self) -> Mapping[str, list[Point]]:
        return dict(self._description["curves"])

    def parser(self, device: torch.device) -> Parser:
        """Return the network with all its encoders. Its reader knows no language yet."""
        return storage.load(self.folder / _MODEL, str(device))

    @cached_property
    def treebanks(self) -> list[list[Sentence]]:
        """The trees that were kept, in the order of `credits`."""
        files = [self.folder / "trees" / f"{number}.conllu" for number in range(len(self.credits))]
        for file, expected in zip(files, self._description["digests"], strict=True):
            if not file.is_file() or file_digest(file) != expected:
                raise InputError(f"{file}: the base is damaged, since this file is missing or has changed")
        return _read_trees(tuple(files), tuple(self._description["digests"]))

    @cached_property
    def _description(self) -> dict[str, Any]:
        try:
            description = dict(json.loads((self.folder / _DESCRIPTION).read_bytes()))
        except (ValueError, TypeError) as error:
            raise InputError(f"{self.folder / _DESCRIPTION}: the base is damaged ({error})") from error
        if description["format"] > FORMAT:
            raise InputError(
                f"{self.folder}: the base has format {description['format']}, so it needs a newer treeshift"
            )
        return description

    def copy_to(self, folder: Path) -> None:
        with atomic(folder) as draft:
            shutil.copytree(self.folder, draft)


@lru_cache(1)
def _read_trees(files: tuple[Path, ...], digests: tuple[str, ...]) -> list[list[Sentence]]:
    """The job and then the recipe each open the base. The digests tell one version of the files from another."""
    return list(map(read, files))


def credits_of(sources: Mixture) -> list[Credit]:
    return [part.credit or Credit("", f"treebank {number}") for number, part in enumerate(sources.parts, 1)]


def settings_of(parser: ParserConfig, config: PretrainingConfig) -> dict[str, Any]:
    """Return, as JSON would hold them, the settings that shape a base."""
    settings = {**asdict(parser), "pretraining": asdict(config)}
    del settings["features"]["sample_words"]
    return dict(json.loads(json.dumps(settings)))


def trained_base(sources: Mixture, parser: ParserConfig, config: PretrainingConfig, context: Context) -> Base:
    """Return the base of these sources, from the cache if it is there."""
    return Base(context.cache.folder("base", _write_base, sources, credits_of(sources), parser, config, context))


def _write_base(
    sources: Mixture,
    credits: list[Credit],
    parser: ParserConfig,
    config: PretrainingConfig,
    context: Context,
    folder: Path,
) -> None:
    """Train a base, and save it in `folder`."""
    assert isinstance(parser.features, CluesConfig)
    log.info("Training on the source. This is done once for all languages, and goes on after Ctrl-C.")
    model = pretrain(sources, parser, config, context)
    embedders = parser.features.embedders(context.device, context.exact)
    views = [View(embedder, np.zeros(embedder.size, np.float32), 1 / len(embedders)) for embedder in embedders]
    reader = WordReader(views, TextStatistics.of([["."]]), WordList())
    storage.save(Parser(sources.vocabulary, [Member(model.network)], reader=reader), folder / _MODEL)

    treebanks = [part.dataset.sentences() for part in sources.parts]
    files = [folder / "trees" / f"{number}.conllu" for number in range(len(treebanks))]
    # These are the very trees that were encoded, so adapting finds their vectors in the cache.
    kept_words = min(_KEPT_WORDS, config.encoded_words // len(treebanks))
    for sentences, file in zip(treebanks, files, strict=True):
        write(first_words(sentences, kept_words), file)
    write_text(
        folder / "README.md", _NOTICE + "".join(f"- `trees/{n}.conllu`: {credit}\n" for n, credit in enumerate(credits))
    )
    description = {
        "format": FORMAT,
        "credits": credits,
        "weights": [part.weight for part in sources.parts],
        "trees": sum(map(len, treebanks)),
        "words": len(sources.trees.tags),
        "digests": list(map(file_digest, files)),
        "settings": settings_of(parser, config),
        "curves": model.curves,
        "fingerprints": " ".join(sorted(set().union(*map(fingerprints, treebanks)))),
    }
    write_json(folder / _DESCRIPTION, description)
