"""Read parallel text and word links, keeping all sides in step."""

import itertools
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from treeshift.runtime.errors import InputError
from treeshift.treebank.reading import numbered_lines
from treeshift.treebank.sentence import Sentence, error_at

Links = list[tuple[int, int]]
"""0-based words, the English or E′ word first."""

_LINK = re.compile(r"([0-9]{1,9})-([0-9]{1,9})")


class LinkLine(NamedTuple):
    """One line of a Pharaoh file."""

    links: Links
    file: str
    line: int

    def checked(self, source: Sentence, target: Sentence, source_name: str = "English") -> Links:
        """Return the links, or refuse one that names a word that is not there."""
        for left, right in self.links:
            if left >= len(source) or right >= len(target):
                sizes = f"{source_name} has {len(source)} words and the translation {len(target)}, counted from 0"
                raise error_at(self.file, self.line, None, f"the link {left}-{right} is out of range: {sizes}")
        return self.links


class Pair(NamedTuple):
    english: Sentence
    target: Sentence
    given: LinkLine | None = None


def read_links(path: str | Path) -> Iterator[LinkLine]:
    for number, line in numbered_lines(path):
        links = set()
        for text in line.split():
            if not (found := _LINK.fullmatch(text)):
                raise error_at(str(path), number, None, f"'{text}' is not a link such as 3-5")
            links.add((int(found[1]), int(found[2])))
        yield LinkLine(sorted(links), str(path), number)


def format_links(links: Links) -> str:
    return " ".join(f"{left}-{right}" for left, right in links)


def pair_up(english: Iterable[Sentence], target: Iterable[Sentence], links: str | Path | None = None) -> Iterator[Pair]:
    """Yield the sentences of both sides, and their links, in pairs. Only empty lines at the end may lack a partner."""
    lines = read_links(links) if links else None
    count = 0
    sides = itertools.zip_longest(english, target)
    for source, translation in sides:
        if source is None or translation is None:
            surplus = [left or right for left, right in itertools.chain([(source, translation)], sides)]
            if first := next(filter(None, surplus), None):
                short, long = ("English", "target") if source is None else ("target", "English")
                counts = f"the {long} side has {count + len(surplus)} sentences, but the {short} side has {count}"
                raise first.error(f"this sentence has no partner: {counts}. An empty line counts as a sentence")
            break
        count += 1
        given = next(lines, None) if lines else None
        if lines and not given:
            raise InputError(f"{links}: the file ends after {count - 1} lines, but there are more sentence pairs")
        yield Pair(source, translation, given)
    if extra := next((line for line in lines or () if line.links), None):
        raise error_at(extra.file, extra.line, None, f"there are links here, but only {count} sentence pairs")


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
