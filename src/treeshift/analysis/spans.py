"""Match the words of two tokenisations of one text, by the rule of the CoNLL 2018 shared task (Zeman et al. 2018).

Two words match if they cover the same characters. Where either side has a multiword token, whose words need not
spell it, the words of that stretch match by the longest common subsequence of their forms, in lower case.
"""

import itertools
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Self

from treeshift.treebank.sentence import Sentence

_SPACE = re.compile(r"[^\S\t]")


def tokens_of(sentence: Sentence) -> list[str]:
    """Return each word's token, without spaces and decomposed. A multiword token stands at its first word alone."""
    tokens = list(sentence.forms)
    for first, end, form in _ranges(sentence):
        tokens[first:end] = [form, *[""] * (end - first - 1)]
    return unicodedata.normalize("NFD", _SPACE.sub("", "\t".join(tokens))).split("\t")


def starts_with_multiword(sentence: Sentence) -> bool:
    return any(first == 0 for first, _, _ in _ranges(sentence))


@dataclass
class Spans:
    """The words of some sentences in a row, each with the characters of the text that its token covers."""

    end: int = 0  # of the text so far
    starts: list[int] = field(default_factory=list)
    ends: list[int] = field(default_factory=list)
    forms: list[str] = field(default_factory=list)
    in_multiword: set[int] = field(default_factory=set)
    sentences: list[Sentence] = field(default_factory=list)
    extents: list[tuple[int, int]] = field(default_factory=list)  # the characters of each sentence

    @classmethod
    def of(cls, sentences: Sequence[Sentence], start: int = 0) -> Self:
        """Return the words of sentences that begin at character `start` of the text."""
        spans = cls(start)
        for sentence in sentences:
            spans.add(sentence)
        return spans

    def add(self, sentence: Sentence) -> str:
        """Add the next sentence, and return its characters."""
        tokens, before = tokens_of(sentence), len(self)
        bounds = list(itertools.accumulate(map(len, tokens), initial=self.end))
        self.starts += bounds[:-1]
        self.ends += bounds[1:]
        self.forms += tokens
        for first, end, _ in _ranges(sentence):
            if not tokens[first]:
                raise sentence.error("a multiword token has only spaces for its form", first)
            for word in range(first, end):
                self.starts[before + word] = bounds[first]
                self.forms[before + word] = unicodedata.normalize("NFD", sentence.forms[word])
                self.in_multiword.add(before + word)
        self.sentences.append(sentence)
        self.extents.append((self.end, bounds[-1]))
        self.end = bounds[-1]
        return "".join(tokens)

    def __len__(self) -> int:
        return len(self.starts)

    def is_within(self, word: int, end: int) -> bool:
        """Return whether a word belongs to a stretch that ends at `end`. A multiword token need only start in it."""
        return word < len(self) and (self.starts[word] < end if word in self.in_multiword else self.ends[word] <= end)


def match_words(gold: Spans, system: Spans) -> Iterator[tuple[int, int]]:
    """Yield the index of a gold word and of the system word that matches it."""
    g, s, gold_words, system_words = 0, 0, len(gold), len(system)
    while g < gold_words and s < system_words:
        if g in gold.in_multiword or s in system.in_multiword:
            ours, theirs = _multiword_stretch(gold, system, g, s)
            forms = [gold.forms[word].lower() for word in ours], [system.forms[word].lower() for word in theirs]
            yield from ((ours[i], theirs[j]) for i, j in _common_subsequence(*forms))
            g, s = ours.stop, theirs.stop
        elif gold.starts[g] == system.starts[s] and gold.ends[g] == system.ends[s]:
            yield g, s
            g, s = g + 1, s + 1
        elif gold.starts[g] <= system.starts[s]:
            g += 1
        else:
            s += 1


def _ranges(sentence: Sentence) -> list[tuple[int, int, str]]:
    """Return each multiword token's first word, the word after its last, and its form. Words count from 0."""
    return [(before, int(row[0].partition("-")[2]), row[1]) for before, row in sentence.extras if "-" in row[0]]


def _multiword_stretch(gold: Spans, system: Spans, g: int, s: int) -> tuple[range, range]:
    """Return each side's words, from the multiword token at `g` or `s` until no such token is left open."""
    end = gold.ends[g] if g in gold.in_multiword else system.ends[s]
    # An ordinary word that starts before the token is no part of the stretch.
    if s not in system.in_multiword and system.starts[s] < gold.starts[g]:
        s += 1
    elif g not in gold.in_multiword and gold.starts[g] < system.starts[s]:
        g += 1
    first_gold, first_system = g, s
    while gold.is_within(g, end) or system.is_within(s, end):
        if s == len(system) or (g < len(gold) and gold.starts[g] <= system.starts[s]):
            side, word, g = gold, g, g + 1
        else:
            side, word, s = system, s, s + 1
        if word in side.in_multiword:
            end = max(end, side.ends[word])
    return range(first_gold, g), range(first_system, s)


def _common_subsequence(first: Sequence[str], second: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Yield the index pairs of a longest common subsequence. On a tie, an item of `first` is passed over."""
    longest = [[0] * (len(second) + 1) for _ in range(len(first) + 1)]  # of first[i:] and second[j:]
    for i, j in itertools.product(reversed(range(len(first))), reversed(range(len(second)))):
        same = first[i] == second[j]
        longest[i][j] = longest[i + 1][j + 1] + 1 if same else max(longest[i + 1][j], longest[i][j + 1])
    i = j = 0
    while i < len(first) and j < len(second):
        if first[i] == second[j]:
            yield i, j
            i, j = i + 1, j + 1
        elif longest[i + 1][j] == longest[i][j]:
            i += 1
        else:
            j += 1
