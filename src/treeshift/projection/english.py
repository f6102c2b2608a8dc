"""Give plain English text the words and the trees of UD."""

import itertools
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from treeshift.projection.checks.tokenisation import find_untokenised
from treeshift.projection.pairs import Pair, batched, is_running_text
from treeshift.text.splitter import Splitter
from treeshift.text.splitting import as_sentence
from treeshift.treebank.sentence import BLANK, Sentence

if TYPE_CHECKING:
    from treeshift.parsing.parser import Parser

_SAMPLE = 1000  # pairs
_PARSED_AT_ONCE = 50_000  # words
_CLITICS = ("s", "re", "ve", "ll", "d", "m")
_ABBREVIATIONS = (
    "mr mrs ms dr prof st mt jr sr gen gov sen rev lt col capt sgt inc ltd co corp vs cf ca approx fig vol pp "
    "jan feb aug sept oct nov dec e.g i.e a.m p.m u.s u.k u.n"
)
ENGLISH = Splitter(
    marks=(
        *(f"{left}{mark}{clitic}" for left in ("A ", "0 ", "") for mark in "'’" for clitic in _CLITICS),
        *("A - A", "A - 0", "0 - A"),
    ),
    multiwords=("*n't * n't", "*n’t * n’t", "cannot can not"),
    abbreviations=(*_ABBREVIATIONS.split(), *"abcdefghjklmnopqrstuvwxyz"),
)


def with_english_words(pairs: Iterable[Pair]) -> Iterator[Pair]:
    """Split the English lines into words, unless they are tokenised already and so are their translations."""
    pairs = iter(pairs)
    opening = list(itertools.islice(pairs, _SAMPLE))
    pairs = itertools.chain(opening, pairs)
    if any(is_running_text(pair.target) for pair in opening) or find_untokenised([pair.english for pair in opening]):
        return (pair._replace(english=_split(pair.english)) for pair in pairs)
    return pairs


def with_english_trees(pairs: Iterable[Pair], parser: "Parser") -> Iterator[Pair]:
    """Parse the English of each pair. Where the translation has no words, the English is left with none."""
    for batch in batched(pairs, _PARSED_AT_ONCE):
        sentences = [pair.english for pair in batch if pair.english and pair.target]
        if parser.needs_tags and (untagged := next((one for one in sentences if BLANK in one.upos), None)):
            raise untagged.error("the English has no tags, and its model needs them. Name a model that tags")
        trees = iter(parser.parse(sentences))
        for pair in batch:
            yield pair._replace(english=next(trees) if pair.english and pair.target else Sentence.of(()))


def _split(line: Sentence) -> Sentence:
    if not (line and line.one_line):
        return line
    return as_sentence(" ".join(line.forms), ENGLISH, line.sent_id or str(line.line), line.file, line.line)
