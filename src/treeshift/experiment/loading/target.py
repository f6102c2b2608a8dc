"""Read the target's text, and apart from it the trees that are scored."""

from functools import cached_property
from pathlib import Path

from treeshift.experiment.config.schema import Data, Language
from treeshift.experiment.loading.files import LanguageFiles, read_all
from treeshift.experiment.loading.paper import is_the_papers
from treeshift.recipes import TargetData
from treeshift.runtime.digests import file_digest
from treeshift.runtime.errors import InputError
from treeshift.treebank.batching import spread
from treeshift.treebank.reading import read_trees, stream
from treeshift.treebank.sentence import BLANK, NO_HEAD, Sentence

_NO_WORDS = Sentence.of(())


class Target(LanguageFiles):
    """Where the text is the dev split, `tuning` makes half of it text and scores the other half."""

    def __init__(self, language: Language, data: Data, tuning: bool) -> None:
        super().__init__("target", language, data)
        self.text_sentences = data.text_sentences
        self.text_split = "own" if language.text else "train" if self.files("train") else "dev"
        self.text_files = [language.text] if language.text else self.files(self.text_split)
        self.text_is_dev = _contents(self.text_files) == _contents(self.files("dev"))
        self.halved = tuning and self.text_is_dev

    def inputs(self) -> list[Path]:
        return [*super().inputs(), *self.text_files]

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
    def gold(self) -> dict[str, list[Sentence]]:
        """The sets to score, by name. A dev split is not scored where it is the text."""
        if set(_contents(self.files("test"))) & set(_contents(self.text_files)):
            self.note("The text is also the test set, so the method has seen its sentences, though not their trees.")
        dev = read_all(self.files("dev"), read_trees) if self.halved or not self.text_is_dev else []
        sets = {"dev": dev[1::2] if self.halved else dev, "test": read_all(self.files("test"), read_trees)}
        return {name: sentences for name, sentences in sets.items() if sentences}

    def facts(self, scored_test: list[Sentence]) -> dict[str, str | bool]:
        """Return the metrics that say where the text came from, and whether these test trees are the paper's."""
        is_papers = bool(scored_test) and is_the_papers(self, "test", scored_test)
        from_treebanks = bool(self.papers_treebanks and self.treebanks) and not self.language.test
        if from_treebanks and scored_test and not is_papers and not self.has_stand_ins:
            self.note("The test set is not the paper's, which is from UD 2.2, so scores are not comparable with it.")
        return {
            "data/text_split": "half of dev" if self.halved else self.text_split,
            "data/stand_in": from_treebanks and self.has_stand_ins,
            "data/paper_test_set": is_papers,
        }

    @cached_property
    def _lines(self) -> list[Sentence]:
        """The text, with a sentence of no words for each that is empty, scored, or beyond `text_sentences`."""
        if not self.text_files:
            raise self.missing("text", "text")
        lines = read_all(self.text_files, lambda path: map(without_tree, stream(path, keep_empty=True)))
        filled = [index for index, sentence in enumerate(lines) if sentence]
        if not filled:
            raise InputError(f"{self.text_files[0]}: the file has no sentences")
        kept = set(spread(filled[:: 2 if self.halved else 1], self.text_sentences))
        return [sentence if index in kept else _NO_WORDS for index, sentence in enumerate(lines)]


def without_tree(sentence: Sentence) -> Sentence:
    return sentence.with_tree([NO_HEAD] * len(sentence), [BLANK] * len(sentence))


def _contents(files: list[Path]) -> list[str]:
    return [file_digest(path) if path.is_file() else str(path) for path in files]
