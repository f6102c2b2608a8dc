"""Many trees as flat integer arrays, which is how reordering and training see them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, repeat
from typing import Self

import numpy as np
from numpy.typing import NDArray

from treeshift.treebank.relations import relation_of
from treeshift.treebank.sentence import BLANK, UPOS, Sentence

Ints = NDArray[np.int64]
Floats = NDArray[np.floating]
Bools = NDArray[np.bool_]

ROOT_RELATION = 0
UNKNOWN = -1


@dataclass(frozen=True)
class Vocabulary:
    """The tags and relations of a source treebank. Relation 0 is `root`."""

    tags: tuple[str, ...]
    relations: tuple[str, ...]

    @classmethod
    def of(cls, sentences: Sequence[Sentence]) -> Self:
        tags = set(chain.from_iterable(tree.upos for tree in sentences)) - {BLANK}
        if tags & set(UPOS):  # a small UD treebank may lack a tag that the target has
            tags |= set(UPOS)
        deprels = set(chain.from_iterable(tree.deprels for tree in sentences))
        relations = set(map(relation_of, deprels)) - {"root"}
        return cls(tuple(sorted(tags)), ("root", *sorted(relations or {"dep"})))

    def tag_ids(self, sentences: Sequence[Sentence], *, optional: bool = False) -> Ints:
        """Return the index of each word's tag. If tags are `optional`, a word with none has -1."""
        ids = _look_up(self.tags, (sentence.upos for sentence in sentences))
        allowed = {*self.tags, BLANK} if optional else set(self.tags)
        wrong = ((sentence, i) for sentence in sentences for i, tag in enumerate(sentence.upos) if tag not in allowed)
        if (ids == UNKNOWN).any() and (first := next(wrong, None)):
            sentence, word = first
            form, tag = sentence.forms[word], sentence.upos[word]
            if tag == BLANK:
                raise sentence.error(f"'{form}' has no tag, but tagged text is needed", word)
            cause = f"'{form}' has the tag '{tag}', which the source does not share. It has: {' '.join(self.tags)}"
            raise sentence.error(cause, word)
        return ids


@dataclass(frozen=True)
class TreeArrays:
    """Sentence `s` holds the words `offsets[s]:offsets[s + 1]`; every other array has one entry a word.

    An *order* is an array of word indices into the arrays: the word that comes first, then the next, and so on.
    """

    vocabulary: Vocabulary
    offsets: Ints
    tags: Ints
    heads: Ints  # within the sentence, from 1; 0 is the root
    relations: Ints
    origins: Ints  # each word's index in the arrays as it was read, so that its features can follow it

    @classmethod
    def of_text(cls, sentences: Sequence[Sentence], vocabulary: Vocabulary, *, tagged: bool = True) -> Self:
        """Take the words and tags alone. Heads and relations are never looked at, which keeps a method zero-shot."""
        offsets = offsets_of([len(sentence) for sentence in sentences])
        unknown = np.full(offsets[-1], UNKNOWN)
        tags = vocabulary.tag_ids(sentences) if tagged else unknown
        return cls(vocabulary, offsets, tags, unknown, unknown, np.arange(offsets[-1]))

    @classmethod
    def of_trees(cls, sentences: Sequence[Sentence], vocabulary: Vocabulary) -> Self:
        heads = np.fromiter(chain.from_iterable(tree.heads for tree in sentences), np.int64)
        relations = _look_up(vocabulary.relations, (tree.relations for tree in sentences))
        relations[relations == ROOT_RELATION] = UNKNOWN
        relations[heads == 0] = ROOT_RELATION
        return replace(cls.of_text(sentences, vocabulary), heads=heads, relations=relations)

    @classmethod
    def concatenate(cls, parts: Sequence[Self]) -> Self:
        """Return the trees of all parts. Origins count on from one part to the next."""
        if len(parts) == 1:
            return parts[0]
        firsts = offsets_of([int(part.origins.max()) + 1 for part in parts])
        return cls(
            parts[0].vocabulary,
            offsets_of(np.concatenate([part.lengths for part in parts])),
            np.concatenate([part.tags for part in parts]),
            np.concatenate([part.heads for part in parts]),
            np.concatenate([part.relations for part in parts]),
            np.concatenate([part.origins + first for part, first in zip(parts, firsts, strict=False)]),
        )

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @cached_property
    def lengths(self) -> Ints:
        return np.diff(self.offsets)

    @cached_property
    def starts(self) -> Ints:
        """For each word, the index of its sentence's first word."""
        return np.repeat(self.offsets[:-1], self.lengths)

    @cached_property
    def parents(self) -> Ints:
        """For each word, its head's index in the arrays. A root is its own parent."""
        return np.where(self.heads > 0, self.starts + self.heads - 1, np.arange(len(self.heads)))

    @cached_property
    def follows_head(self) -> Bools:
        return np.arange(len(self.heads)) > self.parents

    def words_of(self, sentences: Ints) -> Ints:
        """Return the indices of these sentences' words."""
        lengths = self.lengths[sentences]
        return np.repeat(self.offsets[sentences] - offsets_of(lengths)[:-1], lengths) + np.arange(lengths.sum())

    def sources(self, offsets_as_read: Ints) -> Ints:
        """Return, for each sentence, the index of the sentence that it was made from."""
        return np.searchsorted(offsets_as_read, self.origins[self.offsets[:-1]], "right") - 1

    def select(self, sentences: Ints) -> Self:
        """Return these sentences, which may repeat."""
        words = self.words_of(sentences)
        return self._take(words, offsets_of(self.lengths[sentences]), self.heads[words])

    def reordered(self, order: Ints) -> Self:
        """Return the same arcs with each sentence's words in `order`, which may leave out leaves."""
        sentence_of_word = np.searchsorted(self.offsets, order, "right") - 1
        offsets = offsets_of(np.bincount(sentence_of_word, minlength=len(self)))
        new_id = np.zeros_like(self.heads)  # each word's place in its new sentence, from 1
        new_id[order] = np.arange(len(order)) - np.repeat(offsets[:-1], np.diff(offsets)) + 1
        return self._take(order, offsets, np.where(self.heads > 0, new_id[self.parents], self.heads)[order])

    def _take(self, words: Ints, offsets: Ints, heads: Ints) -> Self:
        return type(self)(self.vocabulary, offsets, self.tags[words], heads, self.relations[words], self.origins[words])


def offsets_of(lengths: Sequence[int] | Ints) -> Ints:
    """Return where each of several runs starts when they are laid end to end, and then where the last ends."""
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def _look_up(names: Sequence[str], columns: Iterable[Sequence[str]]) -> Ints:
    ids = {name: index for index, name in enumerate(names)}
    return np.fromiter(map(ids.get, chain.from_iterable(columns), repeat(UNKNOWN)), np.int64)
