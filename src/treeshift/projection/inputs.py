"""What the user gives projection, as the command and the training method both take it."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from treeshift.projection.alignment.aligners import Aligner, EflomalAligner, GivenLinks
from treeshift.projection.pairs import Pair, pair_up
from treeshift.projection.rules.packs import bundled, pack_path
from treeshift.runtime.errors import InputError
from treeshift.runtime.files import is_pipe, refuse_to_share_a_pipe
from treeshift.treebank.batching import chunks
from treeshift.treebank.reading import stream
from treeshift.treebank.sentence import BLANK, NO_HEAD, Sentence
from treeshift.treebank.validation import check_tree

log = logging.getLogger(__name__)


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

    def check(self) -> None:
        """Read all sides once, so that a mistake in the last line does not wait for an hour of aligning."""
        if any(map(is_pipe, self.files)):
            return
        english = stream(self.english, keep_empty=True)
        count = 0
        for pair in self._pairs(english if self.english_model else map(_checked, english)):
            count += bool(pair.english and pair.target)
            if pair.given and not self.links_count_pseudo:
                pair.given.checked(pair.english, pair.target)
        if not count:
            raise InputError(f"{self.english}: there is no pair with words on both sides")

    def pairs(self) -> Iterator[Pair]:
        english = stream(str(self.english), keep_empty=True)
        return self._pairs(self._parsed(english) if self.english_model else map(_checked, english))

    def make_aligner(self) -> Aligner:
        if self.links:
            return GivenLinks(self.links_count_pseudo)
        return {"encoder": self._similarity, "eflomal": EflomalAligner}[self.aligner]()

    def _similarity(self) -> Aligner:
        from treeshift.parsing.embedders.transformer import Checkpoint
        from treeshift.parsing.features.pretrained import FrozenEncoder
        from treeshift.projection.alignment.similarity import SimilarityAligner
        from treeshift.runtime.devices import pick_device

        return SimilarityAligner(FrozenEncoder(Checkpoint.of(str(self.encoder)), pick_device(self.device)))

    def _pairs(self, english: Iterable[Sentence]) -> Iterator[Pair]:
        return pair_up(english, self.translations, self.links)

    def _parsed(self, sentences: Iterable[Sentence]) -> Iterator[Sentence]:
        from treeshift.parsing import storage

        assert self.english_model
        parser = storage.load(self.english_model, self.device)
        for chunk in chunks(sentences):
            parsed = iter(parser.parse(filter(None, chunk)))
            yield from (next(parsed) if sentence else sentence for sentence in chunk)


def choose_pack(language: str | None, pack: Path | None) -> Path | None:
    """Return the user's own pack, else the language's bundled one, else None for one that is to be drafted."""
    if pack:
        return pack_path(str(pack))
    if language not in bundled():
        reason = f"No pack is bundled for '{language}'" if language else "No language or pack was given"
        log.warning("%s, so one is drafted from the text. `treeshift pack new` writes it out to improve.", reason)
    return bundled().get(language or "")


def _checked(sentence: Sentence) -> Sentence:
    if sentence and set(sentence.heads) == {NO_HEAD}:
        raise sentence.error("the English side has no tree. Parse it first, or name a model to parse it with")
    check_tree(sentence)
    if BLANK in sentence.upos:
        raise sentence.error("this English word has no UPOS, but tags are projected too", sentence.upos.index(BLANK))
    return sentence
