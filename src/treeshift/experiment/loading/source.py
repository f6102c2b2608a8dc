"""Read the source's trees."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

from treeshift.experiment.config.schema import Data, Language
from treeshift.experiment.loading.files import LanguageFiles, read_all
from treeshift.experiment.loading.paper import is_the_papers
from treeshift.parsing.dataset import Dataset
from treeshift.runtime.errors import InputError
from treeshift.training.mixture import Mixture
from treeshift.treebank.arrays import Vocabulary
from treeshift.treebank.overlap import fingerprints, without
from treeshift.treebank.pool import Credit
from treeshift.treebank.reading import read_trees
from treeshift.treebank.sentence import UPOS, Sentence

_HOLD_BACK_ONE_IN = 10


@dataclass(frozen=True)
class SourceTrees:
    """The source as one target's run uses it."""

    mixture: Mixture
    train: Sequence[Sentence] = ()
    """The sentences of the mixture's parts, end to end."""
    treebanks: tuple[str, ...] = ()
    caveats: Sequence[str] = ()
    departs_from_paper: bool = False
    zero_shot: bool = True
    seen: Collection[str] = ()
    """The fingerprints of training sentences that may also be among those to score, which then are not scored."""
    size: tuple[int, int] | None = None
    """The trees and words that are trained on, if `train` is only part of them."""

    @property
    def credits(self) -> list[Credit]:
        return [part.credit for part in self.mixture.parts if part.credit]

    def check_tags(self, sentences: Sequence[Sentence]) -> None:
        """Refuse a tag that the source does not share. A word may have none."""
        self._shared_tags.tag_ids(sentences, optional=True)

    @cached_property
    def _shared_tags(self) -> Vocabulary:
        """One UD tag brings all the others into the vocabulary, but Penn's SYM does not make Penn's tags UD's."""
        used = {tag for tree in self.train for tag in tree.upos}
        mostly_ud = 2 * len(used.intersection(UPOS)) >= len(used)
        return self.mixture.vocabulary if mostly_ud else Vocabulary(tuple(sorted(used)), ())


class Source(LanguageFiles):
    """One language's treebank. It is read once, whatever the number of targets."""

    def __init__(self, language: Language, data: Data) -> None:
        super().__init__("source", language, data)

    def for_training(self, target: str, scored: Sequence[Sentence]) -> SourceTrees:
        """Return train and dev, less any `scored` sentence. Without a dev split, some training trees serve as one."""
        taken = fingerprints(scored)
        train, dev = without(self._train, taken), without(self._dev, taken)
        if not train:
            raise InputError(
                f"{self._train[0].file}: all the training trees are also scored, as target.test or target.dev. "
                "Train and score on different sentences"
            )
        caveats = [*self.caveats]
        if left_out := len(self._train) + len(self._dev) - len(train) - len(dev):
            caveats.append(f"{left_out} of the source's trees are also scored, so they were left out of its training.")
        if not dev:
            rest = [tree for index, tree in enumerate(train) if index % _HOLD_BACK_ONE_IN]
            train, dev = rest or train, train[::_HOLD_BACK_ONE_IN]
        treebanks = () if self.language.train else self.treebanks
        credit = Credit(self.language.name, self.language.train.name if self.language.train else " + ".join(treebanks))
        datasets = Dataset.of_trees(train, self._vocabulary), Dataset.of_trees(dev, self._vocabulary)
        mixture = Mixture.of(*datasets, credit=credit)
        zero_shot = target == "custom" or target != self.language.name
        return SourceTrees(mixture, train, treebanks, caveats, self._departs_from_paper, zero_shot)

    def for_reordering(self) -> SourceTrees:
        return SourceTrees(Mixture.of(Dataset.of_trees(self._train, self._vocabulary)), self._train)

    @cached_property
    def _train(self) -> list[Sentence]:
        """The train split, or the dev split of a source that has no other."""
        files = self.files("train")
        if not files and (files := self.files("dev")):
            self.note("The source has no train split, so its dev split is trained on.")
        if not files:
            raise self.missing("training trees", "train")
        return read_all(files, read_trees)

    @cached_property
    def _dev(self) -> list[Sentence]:
        """A treebank's dev split does not go with training trees of the user's own."""
        if not self.files("train") or (self.language.train and not self.language.dev):
            return []
        return read_all(self.files("dev"), read_trees)

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        return Vocabulary.of(self._train)

    @cached_property
    def _departs_from_paper(self) -> bool:
        """Whether the treebanks stand in for the paper's: they are others, or from another release."""
        return bool(self.papers_treebanks) and not self.language.train and not is_the_papers(self, "train", self._train)
