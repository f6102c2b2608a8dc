"""What the user gives projection, as the command and the training method both take it."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from treeshift.projection.alignment.aligners import Aligner, EflomalAligner, GivenLinks
from treeshift.projection.checks.english import with_ud_trees
from treeshift.projection.checks.fast_align import without_other_halves
from treeshift.projection.checks.link_base import counted_from_zero
from treeshift.projection.checks.windows import checked
from treeshift.projection.config import DEFAULTS, ProjectionConfig
from treeshift.projection.pairs import Pair, batched, pair_up
from treeshift.projection.rules.packs import bundled, pack_path
from treeshift.runtime.errors import InputError
from treeshift.runtime.files import is_pipe, refuse_to_share_a_pipe
from treeshift.treebank.reading import stream
from treeshift.treebank.sentence import Sentence

log = logging.getLogger(__name__)

_PARSED_AT_ONCE = 50_000  # words


@dataclass(frozen=True)
class SentenceFile:
    """The sentences of a file, which is read anew at each iteration. An empty line is a sentence of no words."""

    path: Path

    def __iter__(self) -> Iterator[Sentence]:
        return stream(self.path, keep_empty=True)


@dataclass(frozen=True, kw_only=True)
class ParallelText:
    """English sentences and their translations, with the means to parse the first and to align the two."""

    english: Path
    translations: Iterable[Sentence]  # iterated more than once; a sentence of no words gives no tree
    english_model: Path | None = None
    aligner: Literal["encoder", "eflomal"] = "encoder"
    encoder: str | Path = ""  # a Hugging Face name, or a folder: as a Path, the cache follows its files
    links: Path | None = None  # instead of the aligner
    links_count_pseudo: bool = False
    device: str = "auto"

    def __post_init__(self) -> None:
        refuse_to_share_a_pipe(self.files)

    @property
    def files(self) -> list[Path]:
        model = sorted(self.english_model.glob("*")) if self.english_model else []
        translations = [self.translations.path] if isinstance(self.translations, SentenceFile) else []
        return [self.english, *translations, *filter(None, [self.links]), *model]

    @property
    def runs_a_network(self) -> bool:
        return bool(self.english_model) or (self.aligner == "encoder" and not self.links)

    def check(self, config: ProjectionConfig = DEFAULTS) -> None:
        """Read all sides once, so that a mistake in the last line does not wait for an hour of aligning."""
        if any(map(is_pipe, self.files)):
            return
        count = 0
        for pair in self._unparsed_pairs(config) if self.english_model else self.pairs(config):
            count += bool(pair.english and pair.target)
            if pair.given and not self.links_count_pseudo:
                pair.given.checked(pair.english, pair.target)
        if not count:
            raise InputError(f"{self.english}: there is no pair with words on both sides")

    def pairs(self, config: ProjectionConfig = DEFAULTS) -> Iterator[Pair]:
        """Yield the checked pairs, each with a UD tree on its English side and with links that count from 0."""
        pairs = self._unparsed_pairs(config)
        if self.english_model:
            return with_ud_trees(self._parsed(pairs), f"Name a model that was trained on UD, not {self.english_model}")
        return with_ud_trees(pairs, "Convert the trees, or parse the text again with a UD parser")

    def make_aligner(self) -> Aligner:
        if self.links:
            return GivenLinks(self.links_count_pseudo)
        return {"encoder": self._similarity, "eflomal": EflomalAligner}[self.aligner]()

    def _similarity(self) -> Aligner:
        from treeshift.parsing.embedders.checkpoint import Checkpoint
        from treeshift.parsing.features.pretrained import FrozenEncoder
        from treeshift.projection.alignment.similarity import SimilarityAligner
        from treeshift.runtime.devices import pick_device

        return SimilarityAligner(FrozenEncoder(Checkpoint.of(str(self.encoder)), pick_device(self.device)))

    def _unparsed_pairs(self, config: ProjectionConfig) -> Iterator[Pair]:
        pairs = pair_up(SentenceFile(self.english), self.translations, self.links)
        pairs = checked(map(without_other_halves, pairs), config)
        return counted_from_zero(pairs, from_english=not self.links_count_pseudo) if self.links else pairs

    def _parsed(self, pairs: Iterable[Pair]) -> Iterator[Pair]:
        from treeshift.parsing import storage

        assert self.english_model
        parser = storage.load(self.english_model, self.device)
        for batch in batched(pairs, _PARSED_AT_ONCE):
            trees = iter(parser.parse([pair.english for pair in batch if pair.english]))
            yield from (pair._replace(english=next(trees)) if pair.english else pair for pair in batch)


def choose_pack(language: str | None, pack: Path | None) -> Path | None:
    """Return the user's own pack, else the language's bundled one, else None for one that is to be drafted."""
    if pack:
        return pack_path(str(pack))
    if language not in bundled():
        reason = f"No pack is bundled for '{language}'" if language else "No language or pack was given"
        log.warning("%s, so one is drafted from the text. `treeshift pack new` writes it out to improve.", reason)
    return bundled().get(language or "")
