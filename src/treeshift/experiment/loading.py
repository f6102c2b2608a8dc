"""Find and read a run's treebanks."""

import logging
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path

from treeshift.experiment.config.groups import options
from treeshift.experiment.config.schema import Data, Language
from treeshift.parsing.dataset import Dataset
from treeshift.recipes import TargetData
from treeshift.runtime.errors import InputError
from treeshift.training.mixture import Mixture
from treeshift.treebank.arrays import Vocabulary
from treeshift.treebank.batching import spread
from treeshift.treebank.reading import read_trees, stream
from treeshift.treebank.releases import SPLITS, data_root, find_split
from treeshift.treebank.sentence import UPOS, Sentence

log = logging.getLogger(__name__)

_NO_WORDS = Sentence.of(())


class _Files:
    """A language's files for each split: the user's own, else the paper's treebanks, else their stand-ins."""

    def __init__(self, role: str, language: Language, data: Data) -> None:
        self.role = role
        self.language = language
        self.root = data.root or data_root()
        self.caveats: list[str] = []
        self.treebanks = self._present(language.treebanks) or self._present(language.stand_ins)
        self.departs_from_paper = bool(self.treebanks) and self.treebanks != language.treebanks

    def files(self, split: str) -> list[Path]:
        if own := getattr(self.language, split):
            return [own]
        found = [path for treebank in self.treebanks if (path := find_split(self.root, treebank, split))]
        if found and self.departs_from_paper:
            used, wanted = " + ".join(self.treebanks), " + ".join(self.language.treebanks)
            self.note(f"The {self.role} is {used}, not the paper's {wanted}, so scores are not comparable with it.")
        return found

    def inputs(self) -> list[Path]:
        """Every file that might be read."""
        own = [path for split in (*SPLITS, "text") if (path := getattr(self.language, split)) and path.is_file()]
        return own + [path for name in self.treebanks for s in SPLITS if (path := find_split(self.root, name, s))]

    def note(self, caveat: str) -> None:
        if caveat not in self.caveats:
            self.caveats.append(caveat)
            log.warning(caveat)

    def missing(self, what: str, key: str) -> InputError:
        advice = f"{self.role}.{key}=FILE"
        if not self.language.treebanks:
            return InputError(f"the {self.role} has no {what}. Give {advice}")
        name, treebanks = self.language.name, list(self.language.treebanks)
        wanted = name if options("language").get(name, {}).get("treebanks") == treebanks else " ".join(treebanks)
        return InputError(
            f"{self.root}: no {what} for '{name}' ({', '.join(treebanks)}). "
            f"Run `treeshift download {wanted}`, point data.root at a UD release, or give {advice}"
        )

    def _present(self, treebanks: Sequence[str]) -> tuple[str, ...]:
        return tuple(name for name in treebanks if any(find_split(self.root, name, split) for split in SPLITS))


class Source(_Files):
    def __init__(self, language: Language, data: Data) -> None:
        super().__init__("source", language, data)

    @cached_property
    def all_trees(self) -> list[Sentence]:
        """The train split, or the dev split of a source that has no other."""
        files = self.files("train")
        if not files and (files := self.files("dev")):
            self.note("The source has no train split, so its dev split is trained on.")
        if not files:
            raise self.missing("training trees", "train")
        return _read_all(files, read_trees)

    @cached_property
    def trees(self) -> tuple[list[Sentence], list[Sentence]]:
        """Train and dev. Without a dev split of its own, every tenth training tree serves as one."""
        trees = self.all_trees
        own_train_only = self.language.train and not self.language.dev
        if self.files("train") and not own_train_only and (files := self.files("dev")):
            return trees, _read_all(files, read_trees)
        return [tree for index, tree in enumerate(trees) if index % 10] or trees, trees[::10]

    @property
    def was_read(self) -> bool:
        return "all_trees" in vars(self)

    @property
    def facts(self) -> dict[str, bool]:
        return {"data/source_stand_in": self.was_read and self.departs_from_paper and not self.language.train}

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary.of(self.all_trees)

    @cached_property
    def mixture(self) -> Mixture:
        train, dev = (Dataset.of_trees(trees, self.vocabulary) for trees in self.trees)
        return Mixture.of(train, dev)

    def check_tags(self, sentences: Sequence[Sentence]) -> None:
        """Refuse a tag that the source does not share."""
        self._shared.tag_ids(sentences)

    @cached_property
    def _shared(self) -> Vocabulary:
        """One UD tag brings all the others into the vocabulary, but Penn's SYM does not make Penn's tags UD's."""
        used = {tag for tree in self.all_trees for tag in tree.upos}
        mostly_ud = 2 * len(used.intersection(UPOS)) >= len(used)
        return self.vocabulary if mostly_ud else Vocabulary(tuple(sorted(used)), ())


class Target(_Files):
    """Where the tagged text is the dev split, `tuning` makes half of it text and scores the other half."""

    def __init__(self, language: Language, data: Data, tuning: bool) -> None:
        super().__init__("target", language, data)
        self.text_sentences = data.text_sentences
        self.text_split = "own" if language.text else "train" if self.files("train") else "dev"
        self.text_files = [language.text] if language.text else self.files(self.text_split)
        self.text_is_dev = [path.resolve() for path in self.text_files] == [p.resolve() for p in self.files("dev")]
        self.halved = tuning and self.text_is_dev

    def data(self, *, with_text: bool = True) -> TargetData:
        """Return what a method may see."""
        if not with_text:
            return TargetData((), self.language.name)
        return TargetData(self.text, self.language.name, self._lines, self.language.wals.model_dump())

    @cached_property
    def text(self) -> list[Sentence]:
        """Words and tags: any trees that the files have are dropped as they are read."""
        return [sentence for sentence in self._lines if sentence]

    @cached_property
    def _lines(self) -> list[Sentence]:
        """The text, with a sentence of no words for each that is empty, scored, or beyond `text_sentences`."""
        if not self.text_files:
            raise self.missing("tagged text", "text")
        lines = _read_all(self.text_files, _read_without_trees)
        filled = [index for index, sentence in enumerate(lines) if sentence]
        if not filled:
            raise InputError(f"{self.text_files[0]}: the file has no sentences")
        kept = set(spread(filled[:: 2 if self.halved else 1], self.text_sentences))
        return [sentence if index in kept else _NO_WORDS for index, sentence in enumerate(lines)]

    @cached_property
    def gold(self) -> dict[str, list[Sentence]]:
        """The sets to score, by name. A dev split is not scored where it is the tagged text."""
        if {path.resolve() for path in self.files("test")} & {path.resolve() for path in self.text_files}:
            self.note("The tagged text is also the test set, so the method has seen its words and tags.")
        dev = _read_all(self.files("dev"), read_trees) if self.halved or not self.text_is_dev else []
        sets = {"dev": dev[1::2] if self.halved else dev, "test": _read_all(self.files("test"), read_trees)}
        return {name: sentences for name, sentences in sets.items() if sentences}

    @property
    def facts(self) -> dict[str, str | bool]:
        from_release = bool(self.treebanks) and not self.language.test
        return {
            "data/text_split": "half of dev" if self.halved else self.text_split,
            "data/stand_in": from_release and self.departs_from_paper,
            "data/paper_test_set": from_release and not self.departs_from_paper,
        }


def _read_without_trees(path: Path) -> list[Sentence]:
    return [
        sentence.with_tree([-1] * len(sentence), ["_"] * len(sentence)) for sentence in stream(path, keep_empty=True)
    ]


def _read_all(files: Sequence[Path], reader: Callable[[Path], list[Sentence]]) -> list[Sentence]:
    return [sentence for path in files for sentence in reader(path)]
