"""Read parallel text and word links, keeping all sides in step."""

import itertools
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from treeshift.runtime.errors import InputError
from treeshift.text.metadata import comment_of
from treeshift.treebank.fields import error_at
from treeshift.treebank.lines import numbered_lines
from treeshift.treebank.sentence import Sentence

Links = list[tuple[int, int]]
"""0-based words, the English or E′ word first."""

_LINK = re.compile(r"([0-9]{1,9})([-?pP])([0-9]{1,9})")


class UnequalSidesError(InputError):
    """One side has more sentences than the other."""


class LinkLine(NamedTuple):
    """One line of a Pharaoh file."""

    links: Links
    file: str
    line: int
    possible: frozenset[tuple[int, int]] = frozenset()  # those of `links` that are written `3?5` or `3p5`
    base: int = 0  # the number that the file counts words from

    @property
    def has_zero(self) -> bool:
        return any(0 in link for link in self.links)

    def less_one(self) -> "LinkLine":
        """Return the line of a file that counts from 1, with links that count from 0."""
        if self.has_zero:
            raise error_at(self.file, self.line, None, "a link has a 0, but the lines above count from 1")
        return LinkLine(shifted(self.links, -1), self.file, self.line, frozenset(shifted(self.possible, -1)), base=1)

    def checked(self, source: Sentence, target: Sentence, source_name: str = "English") -> Links:
        """Return the links, or refuse one that names a word that is not there."""
        for left, right in self.links:
            if left >= len(source) or right >= len(target):
                link = f"{left + self.base}-{right + self.base}"
                sizes = f"{source_name} has {len(source)} words and the translation {len(target)}"
                cause = f"the link {link} is out of range: {sizes}, counted from {self.base}"
                raise error_at(self.file, self.line, None, cause)
        return self.links


class Pair(NamedTuple):
    english: Sentence
    target: Sentence
    given: LinkLine | None = None


def is_running_text(sentence: Sentence) -> bool:
    """Whether treeshift split this line into its words. A tokenised line has no `# text`."""
    return sentence.one_line and comment_of(sentence, "text") is not None


def read_links(path: str | Path) -> Iterator[LinkLine]:
    for number, line in numbered_lines(path):
        sure: set[tuple[int, int]] = set()
        possible: set[tuple[int, int]] = set()
        for text in line.split():
            if not (found := _LINK.fullmatch(text)):
                cause = f"'{text[:40]}' is not a link such as 3-5, or a possible one such as 3?5"
                raise error_at(str(path), number, None, cause)
            (sure if found[2] == "-" else possible).add((int(found[1]), int(found[3])))
        yield LinkLine(sorted(sure | possible), str(path), number, frozenset(possible - sure))


def shifted(links: Iterable[tuple[int, int]], step: int) -> Links:
    return [(source + step, target + step) for source, target in links]


def format_links(links: Links) -> str:
    return " ".join(f"{left}-{right}" for left, right in links)


def pair_up(english: Iterable[Sentence], target: Iterable[Sentence], links: str | Path | None = None) -> Iterator[Pair]:
    """Yield the sentences of both sides, and their links, in pairs. Only empty lines at the end may lack a partner."""
    lines = read_links(links) if links else None
    count, last = 0, None
    sides = itertools.zip_longest(english, target)
    for source, translation in sides:
        if source is None or translation is None:
            surplus = itertools.chain([source or translation], (left or right for left, right in sides))
            _refuse_surplus(surplus, count, last, english_is_longer=translation is None)
            break
        count += 1
        if source and translation:
            last = Pair(source, translation)
        given = next(lines, None) if lines else None
        if lines and not given:
            raise InputError(f"{links}: the file ends after {count - 1} lines, but there are more sentence pairs")
        is_held_out = not translation and not translation.one_line  # rather than an empty line of the file
        yield Pair(source, translation, None if is_held_out else given)
    if extra := next((line for line in lines or () if line.links), None):
        raise error_at(extra.file, extra.line, None, f"there are links here, but only {count} sentence pairs")


def _refuse_surplus(
    surplus: Iterable[Sentence | None], paired: int, last: Pair | None, english_is_longer: bool
) -> None:
    """Refuse the rest of the longer side, unless it is only empty lines. The `last` whole pair names the files."""
    first, total = None, paired
    for sentence in surplus:
        first, total = first or sentence, total + 1
    if first:
        long, short = ("English", "target") if english_is_longer else ("target", "English")
        shorter = (last.target if english_is_longer else last.english).file if last else f"the {short} side"
        counts = f"the {long} side has {total} sentences, but {shorter} has {paired}"
        error = first.error(f"this sentence has no partner: {counts}. An empty line counts as a sentence")
        raise UnequalSidesError(str(error))


def batched(pairs: Iterable[Pair], words: int) -> Iterator[list[Pair]]:
    """Yield batches of about `words` words.

    A short last batch is joined to the one before it, since an aligner that learns from its input would fail on it.
    """
    previous: list[Pair] = []
    batch: list[Pair] = []
    size = 0
    for pair in pairs:
        batch.append(pair)
        size += max(len(pair.english), len(pair.target), 1)
        if size >= words:
            if previous:
                yield previous
            previous, batch, size = batch, [], 0
    if previous or batch:
        yield previous + batch
