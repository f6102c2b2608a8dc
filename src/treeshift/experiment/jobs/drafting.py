"""Parse the target's own text, however long it is."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from tqdm import tqdm

from treeshift.experiment.jobs.folders import PARSED
from treeshift.experiment.jobs.trial import Trial
from treeshift.parsing.inference.annotating import without_confidence
from treeshift.parsing.inference.constraints import has_whole_tree
from treeshift.parsing.parser import Parser
from treeshift.runtime.cache import Cache
from treeshift.text.metadata import with_metadata
from treeshift.text.substitution import substituted
from treeshift.treebank.batching import chunks
from treeshift.treebank.reading import read
from treeshift.treebank.sentence import Sentence
from treeshift.treebank.writing import write

_CHUNK_WORDS = 25_000
_CHUNKS_WITH_VECTORS = 8
_PARSES = "parses.conllu"


class Drafts(NamedTuple):
    sentences: list[Sentence]
    """The whole text, with the corrected sentences in their places."""
    with_confidence: list[Sentence]
    """The parser's own trees."""


def draft_text(trial: Trial, parser: Parser, cache: Cache) -> Drafts:
    """Return the text's drafts. A partly corrected sentence is completed, unless that would replace its only copy."""
    target, source = trial.target, trial.config.target.corrected
    in_place = source is not None and source.resolve() == (trial.folder / PARSED).resolve()
    parses = list(parse_resumably(parser, target.text, cache, confidence=True))
    sentences = substituted(parses, target.checked, target.splitter, append_others=in_place)
    given = set(map(id, target.checked))

    def final(sentence: Sentence) -> Sentence:
        if id(sentence) in given and (in_place or has_whole_tree(sentence)):
            return sentence
        return without_confidence(sentence) if has_whole_tree(sentence) else parser.parse([sentence])[0]

    drafts = [sentence for sentence in sentences if id(sentence) not in given and has_whole_tree(sentence)]
    return Drafts(list(with_metadata(map(final, sentences))), drafts)


def parse_resumably(
    parser: Parser, sentences: Sequence[Sentence], cache: Cache, *, confidence: bool = False
) -> Iterator[Sentence]:
    """Yield what `parser.parse` would, with a progress bar.

    Vectors are large, so only those of the first chunks are cached. Of the later chunks, the parses are.
    """
    with tqdm(desc="Parsing", total=sum(map(len, sentences)), unit=" words", leave=False, disable=None) as bar:
        for number, chunk in enumerate(chunks(sentences, _CHUNK_WORDS)):
            if number >= _CHUNKS_WITH_VECTORS and parser.reads_vectors:
                parses = read(cache.folder("parse", _write_parses, parser, chunk, confidence) / _PARSES)
            else:
                with cache.timed("parse"):
                    parses = parser.parse_chunk(chunk, confidence=confidence, cache=cache)
            bar.update(sum(map(len, chunk)))
            yield from parses


def _write_parses(parser: Parser, sentences: list[Sentence], confidence: bool, folder: Path) -> None:
    write(parser.parse_chunk(sentences, confidence=confidence), folder / _PARSES)
