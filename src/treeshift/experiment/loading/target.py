"""Read the target's text, and apart from it the trees that are scored."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from treeshift.annotation.corrected import Corrected, read_corrected
from treeshift.experiment.config.schema import Data, Language
from treeshift.experiment.loading.files import LanguageFiles, read_all
from treeshift.experiment.loading.paper import is_the_papers
from treeshift.recipes import TargetData
from treeshift.runtime.digests import file_digest
from treeshift.runtime.errors import InputError
from treeshift.text.documents import files_in, running_text, stream_documents
from treeshift.text.drafts import without_guesses
from treeshift.text.learning import learn_splitter
from treeshift.text.reading import resplit, stream
from treeshift.text.splitter import Splitter
from treeshift.text.word_list import WordList, gloss_in
from treeshift.text.word_tables import read_word_list
from treeshift.treebank.batching import spread
from treeshift.treebank.overlap import fingerprints, without
from treeshift.treebank.reading import read_trees
from treeshift.treebank.sentence import BLANK, NO_HEAD, Sentence

log = logging.getLogger(__name__)

_NO_WORDS = Sentence.of(())


class Target(LanguageFiles):
    """Where the text is the dev split, `tuning` makes half of it text and scores the other half."""

    def __init__(self, language: Language, data: Data, tuning: bool, is_parallel: bool = False) -> None:
        super().__init__("target", language, data)
        self.config, self.is_parallel = data, is_parallel
        self.text_split = "own" if language.text else "train" if self.files("train") else "dev"
        own = [language.text] if isinstance(language.text, Path) else language.text
        self.text_files = files_in(own) if own else self.files(self.text_split)
        self.text_is_dev = _contents(self.text_files) == _contents(self.files("dev"))
        self.halved = tuning and self.text_is_dev

    def inputs(self) -> list[Path]:
        annotation = files_in(filter(None, [self.language.words, self.language.corrected]))
        return [*super().inputs(), *self.text_files, *annotation]

    def data(self, *, with_text: bool = True, with_annotation: bool = False) -> TargetData:
        """Return what a method may see."""
        if not with_text:
            return TargetData((), self.language.name)
        data = TargetData(self.text, self.language.name, self._lines, self.language.wals.model_dump())
        if not with_annotation:
            return data
        lists = map(read_word_list, files_in(filter(None, [self.language.words])))
        word_list = WordList.of(entry for one in lists for entry in one.entries)
        return replace(data, corrected=self.corrected, word_list=word_list)

    @cached_property
    def is_tagged(self) -> bool:
        """Whether most words of the text have tags, as a treebank's have."""
        if not self.config.tags or not self.language.text:
            return self.config.tags
        return 2 * sum(sentence.upos.count(BLANK) for sentence in self.text) < sum(map(len, self.text))

    @cached_property
    def splitter(self) -> Splitter | None:
        """How the text is split into sentences and words, if it is running text."""
        sample = running_text(self.text_files) if self.config.raw else ""
        return learn_splitter(sample, self.corrected) if sample else None

    @property
    def checked(self) -> list[Sentence]:
        """The sentences that the linguist has checked."""
        return self._corrected_file.checked

    @property
    def skipped_drafts(self) -> int:
        return self._corrected_file.skipped

    @cached_property
    def _corrected_file(self) -> Corrected:
        return read_corrected(self.language.corrected) if self.language.corrected else Corrected([], 0)

    @cached_property
    def corrected(self) -> list[Sentence]:
        """The checked sentences, less those that are scored."""
        if not (file := self.language.corrected):
            return []
        checked, skipped = self._corrected_file
        scored = fingerprints(sentence for sentences in self.gold.values() for sentence in sentences)
        kept = without(checked, scored)
        if len(kept) < len(checked):
            self.note(f"{len(checked) - len(kept)} of the corrected sentences are also scored, so they were left out.")
        log.info("%s: used %d checked sentences, and skipped %d that nobody checked", file, len(kept), skipped)
        return kept

    def as_given(self, gold: Sequence[Sentence], *, with_tags: bool) -> list[Sentence]:
        """Return the sentences to parse for a score. They have no more than the text had."""
        if self.splitter:
            return list(resplit(gold, self.splitter))
        if self.is_tagged and with_tags:
            return [
                without_tree(sentence) if self._has_glosses else without_glosses(without_tree(sentence))
                for sentence in gold
            ]
        return [bare(sentence if self._has_glosses else without_glosses(sentence)) for sentence in gold]

    @cached_property
    def _has_glosses(self) -> bool:
        return not self.language.text or any(gloss_in(misc) for sentence in self.text for misc in sentence.misc)

    @cached_property
    def text(self) -> list[Sentence]:
        """Words, tags and glosses: any trees that the files have are dropped as they are read."""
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
        hide = without_tree if self.config.tags else bare
        lines = [hide(without_guesses(sentence)) for sentence in self._read_text()]
        filled = [index for index, sentence in enumerate(lines) if sentence]
        if not filled:
            raise InputError(f"{self.text_files[0]}: the file has no sentences")
        kept = set(spread(filled[:: 2 if self.halved else 1], self.config.text_sentences))
        return [sentence if index in kept else _NO_WORDS for index, sentence in enumerate(lines)]

    def _read_text(self) -> Iterable[Sentence]:
        """Parallel text stays in step, with a sentence for each line. Any other is read as documents."""
        if self.is_parallel:
            if self.language.text and len(self.text_files) > 1:
                raise InputError(f"{self.text_files[1]}: a translated text must be one file, in step with its English")
            raw = self.config.raw
            return read_all(self.text_files, lambda path: stream(path, raw=raw, splitter=self.splitter, by_line=True))
        return stream_documents(self.text_files, raw=self.config.raw, splitter=self.splitter)


def bare(sentence: Sentence) -> Sentence:
    """Return the words with their comments and MISC, and with no tag, lemma, feature or tree."""
    blanks = (BLANK,) * len(sentence)
    return replace(without_tree(sentence), lemmas=blanks, upos=blanks, xpos=blanks, feats=blanks)


def without_glosses(sentence: Sentence) -> Sentence:
    cells = ([item for item in misc.split("|") if not item.startswith("Gloss=")] for misc in sentence.misc)
    return replace(sentence, misc=tuple("|".join(items) or BLANK for items in cells))


def without_tree(sentence: Sentence) -> Sentence:
    return sentence.with_tree([NO_HEAD] * len(sentence), [BLANK] * len(sentence))


def _contents(files: list[Path]) -> list[str]:
    return [file_digest(path) if path.is_file() else str(path) for path in files]
