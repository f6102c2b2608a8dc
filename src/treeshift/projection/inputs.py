"""What the user gives projection, as the command and the training method both take it."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from treeshift.projection.alignment.aligners import Aligner, EflomalAligner, GivenLinks
from treeshift.projection.checks.english import with_ud_trees
from treeshift.projection.checks.fast_align import without_other_halves
from treeshift.projection.checks.link_base import counted_from_zero
from treeshift.projection.checks.windows import checked
from treeshift.projection.config import DEFAULTS, ProjectionConfig
from treeshift.projection.english import with_english_trees, with_english_words
from treeshift.projection.pairs import Pair, is_running_text, pair_up
from treeshift.projection.paragraphs import sentence_pairs
from treeshift.projection.rules.packs import bundled, pack_path
from treeshift.runtime.errors import InputError
from treeshift.runtime.files import is_pipe, refuse_to_share_a_pipe
from treeshift.text.reading import stream
from treeshift.text.splitter import Splitter
from treeshift.treebank.sentence import Sentence

if TYPE_CHECKING:
    from treeshift.parsing.parser import Parser

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class SentenceFile:
    """The sentences of a file, which is read anew at each iteration. An empty line is a sentence of no words."""

    path: Path
    raw: bool = False  # whether a line is running text, which is split into words

    def __iter__(self) -> Iterator[Sentence]:
        return stream(self.path, raw=self.raw, by_line=True)


@dataclass(frozen=True, kw_only=True)
class ParallelText:
    """English sentences and their translations, with the means to parse the first and to align the two.

    Each side is iterated more than once. A sentence of no words keeps the sides in step, and gives no tree.
    """

    english: Iterable[Sentence]  # UD trees, or with `english_model` any text, even untokenised lines
    translations: Iterable[Sentence]
    english_model: "Path | Parser | None" = None
    splitter: Splitter | None = None  # of translations that are running text; by default it is learnt from them
    aligner: Literal["encoder", "eflomal"] = "encoder"
    encoder: str | Path | None = None  # a Hugging Face name or a folder; by default that of `features=pretrained`
    links: Path | None = None  # instead of the aligner
    links_count_pseudo: bool = False
    device: str = "auto"

    def __post_init__(self) -> None:
        refuse_to_share_a_pipe(self.files)

    @property
    def files(self) -> list[Path]:
        model = sorted(self.english_model.glob("*")) if isinstance(self.english_model, Path) else []
        sides = [side.path for side in (self.english, self.translations) if isinstance(side, SentenceFile)]
        return [*sides, *filter(None, [self.links]), *model]

    @property
    def runs_a_network(self) -> bool:
        return bool(self.english_model) or (self.aligner == "encoder" and not self.links)

    def check(self, config: ProjectionConfig = DEFAULTS) -> None:
        """Read all sides once, so that a mistake in the last line does not wait for an hour of aligning."""
        if self.english_model:
            self.check_in_step(config)
        elif not self._has_a_pipe:
            self._read_through(self.pairs(config))

    def check_in_step(self, config: ProjectionConfig = DEFAULTS) -> None:
        """Like `check`, for English that a model is yet to parse. That model need not exist yet."""
        if not self._has_a_pipe:
            self._read_through(self._unparsed_pairs(config, split_english=True))

    def pairs(self, config: ProjectionConfig = DEFAULTS) -> Iterator[Pair]:
        """Yield the checked pairs, each with a UD tree on its English side and with links that count from 0."""
        pairs = self._unparsed_pairs(config, split_english=bool(self.english_model))
        if not self.english_model:
            return with_ud_trees(pairs, "Convert the trees, or parse the text again with a UD parser")
        parsed = with_english_trees(sentence_pairs(pairs, self.splitter), self._english_parser())
        return with_ud_trees(parsed, "Name an English model that was trained on UD")

    def make_aligner(self) -> Aligner:
        if self.links:
            return GivenLinks(self.links_count_pseudo)
        return {"encoder": self._similarity, "eflomal": EflomalAligner}[self.aligner]()

    @property
    def _has_a_pipe(self) -> bool:
        """A pipe can be read only once, so it is checked as it is used."""
        return any(map(is_pipe, self.files))

    def _read_through(self, pairs: Iterable[Pair]) -> None:
        count = 0
        for pair in pairs:
            count += bool(pair.english and pair.target)
            if pair.given and not self.links_count_pseudo:
                pair.given.checked(pair.english, pair.target)
        if not count:
            name = self.english.path if isinstance(self.english, SentenceFile) else "the parallel text"
            raise InputError(f"{name}: there is no pair with words on both sides")

    def _similarity(self) -> Aligner:
        from treeshift.parsing.embedders.checkpoint import Checkpoint
        from treeshift.parsing.features.pretrained import FrozenEncoder, PretrainedConfig
        from treeshift.projection.alignment.similarity import SimilarityAligner
        from treeshift.runtime.devices import pick_device

        checkpoint = Checkpoint.of(str(self.encoder or PretrainedConfig.model))
        return SimilarityAligner(FrozenEncoder(checkpoint, pick_device(self.device)))

    def _english_parser(self) -> "Parser":
        from treeshift.parsing import storage

        if isinstance(self.english_model, Path):
            return storage.load(self.english_model, self.device)
        assert self.english_model
        return self.english_model

    def _unparsed_pairs(self, config: ProjectionConfig, split_english: bool) -> Iterator[Pair]:
        pairs: Iterator[Pair] = map(without_other_halves, pair_up(self.english, self.translations, self.links))
        if self.links:
            pairs = checked(map(_with_given_words, pairs), config)
            return counted_from_zero(pairs, from_english=not self.links_count_pseudo)
        return checked(with_english_words(pairs) if split_english else pairs, config)


def _with_given_words(pair: Pair) -> Pair:
    if is_running_text(pair.target):
        raise pair.target.error("links count words, so with them the text must be tokenised, and not read as raw")
    return pair


def choose_pack(language: str | None, pack: Path | None) -> Path | None:
    """Return the user's own pack, else the language's bundled one, else None for one that is to be drafted."""
    if pack:
        return pack_path(str(pack))
    if language not in bundled():
        reason = f"No pack is bundled for '{language}'" if language else "No language or pack was given"
        log.warning("%s, so one is drafted from the text. `treeshift pack new` writes it out to improve.", reason)
    return bundled().get(language or "")
