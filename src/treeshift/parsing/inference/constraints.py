"""What a parse must keep and obey: the tags, heads and relations that are given, and UD's rules."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from treeshift.parsing.inference.ud_rules import is_ud
from treeshift.treebank.arrays import UNKNOWN, Bools, Ints, TreeArrays, Vocabulary
from treeshift.treebank.relations import relation_of
from treeshift.treebank.sentence import BLANK, NO_HEAD, UPOS, Sentence
from treeshift.treebank.validation import find_cycle

_LAST_RESORTS = ("dep", "punct")  # with these two, any column of tags has a valid tree
_EXTERNAL_TAG = re.compile(rf"\bExtPos=({'|'.join(UPOS)})\b")


@dataclass(frozen=True)
class Constraints:
    """Each array has one entry a word, flat or as `[batch, word]`, with -1 where nothing is given.

    The vocabulary is the model's, followed by any relations that are needed but have no scores of their own.
    """

    vocabulary: Vocabulary
    rules: bool
    tags: Ints
    heads: Ints
    relations: Ints
    external_tags: Ints  # the feature ExtPos, as an index into UPOS: the rules go by it in place of the tag
    joinable: Bools  # whether the other columns let the word be the second half of a misspelt word (`goeswith`)

    @classmethod
    def of_text(cls, text: TreeArrays, rules: bool = False) -> Self:
        """Keep the text's tags, but none of its arcs. The rules are on only if its vocabulary is UD's."""
        rules = rules and is_ud(text.vocabulary)
        vocabulary = _with_relations(text.vocabulary, _LAST_RESORTS if rules else ())
        unknown = np.full(len(text.tags), UNKNOWN)
        return cls(vocabulary, rules, text.tags, unknown, unknown, unknown, np.zeros(len(unknown), bool))

    @classmethod
    def of(cls, sentences: Sequence[Sentence], text: TreeArrays, rules: bool = False) -> Self:
        """Keep the tags of `text`, and the arcs of those of its sentences that are partly annotated."""
        free = cls.of_text(text, rules)
        heads, relations, external_tags = (np.full(len(text.tags), UNKNOWN) for _ in range(3))
        joinable = free.joinable.copy()
        ids = {name: index for index, name in enumerate(free.vocabulary.relations)}
        for sentence, start in zip(sentences, text.offsets.tolist(), strict=False):
            words = slice(start, start + len(sentence))
            if is_partly_annotated(sentence):
                heads[words] = given_heads(sentence)
                relations[words] = [UNKNOWN if d == BLANK else ids.setdefault(d, len(ids)) for d in sentence.deprels]
            if free.rules:
                features = "".join(sentence.feats)
                if "ExtPos=" in features:
                    external_tags[words] = _external_tags(sentence)
                if "Typo=Yes" in features:
                    joinable[words] = _joinable(sentence)
        vocabulary = _with_relations(free.vocabulary, tuple(ids))
        return cls(vocabulary, free.rules, text.tags, heads, relations, external_tags, joinable)

    def take(self, words: Ints) -> Self:
        """Return the constraints on these words, in the shape of `words`."""
        names = ("tags", "heads", "relations", "external_tags", "joinable")
        return replace(self, **{name: getattr(self, name)[words] for name in names})

    @property
    def binds_arcs(self) -> bool:
        """Whether anything might overrule the best tree."""
        return self.rules or bool((self.heads != UNKNOWN).any() or (self.relations != UNKNOWN).any())

    @cached_property
    def scored_as(self) -> Ints:
        """For each relation, the one whose score stands in if it has none: its universal part, or else itself."""
        ids = {name: index for index, name in enumerate(self.vocabulary.relations)}
        return np.array([ids.get(relation_of(name), index) for name, index in ids.items()])


def has_whole_tree(sentence: Sentence) -> bool:
    """Return whether every word has a head and a relation."""
    return NO_HEAD not in sentence.heads and BLANK not in sentence.deprels


def is_partly_annotated(sentence: Sentence) -> bool:
    """Return whether some heads or relations are given, but not all."""
    heads, length = sentence.heads, len(sentence)
    if sentence.deprels.count(BLANK) < length:
        return not has_whole_tree(sentence)
    # Tokenisers fill HEAD with zeros, or with the id of the word before, which says nothing about the tree.
    is_filler = heads.count(0) == length or (length > 2 and heads[0] == 0 and heads == tuple(range(length)))
    return heads.count(NO_HEAD) < length and not is_filler


def given_heads(sentence: Sentence) -> list[int]:
    """Return the heads that the annotation fixes, or refuse it if it cannot be part of a tree."""
    heads, forms = list(sentence.heads), sentence.forms
    for word, (head, relation) in enumerate(zip(sentence.heads, sentence.relations, strict=True)):
        if not NO_HEAD <= head <= len(sentence):
            raise sentence.error(f"HEAD is {head}, but the sentence has {len(sentence)} words", word)
        if relation == "root":
            if head > 0:
                raise sentence.error(f"'{forms[word]}' has the relation root, but its HEAD is {head}, not 0", word)
            heads[word] = 0
    if heads.count(0) > 1:
        second = heads.index(0, heads.index(0) + 1)
        raise sentence.error(f"'{forms[second]}' is a second root", second)
    if (on_cycle := find_cycle([max(head, 0) for head in heads])) is not None:
        raise sentence.error(f"the heads form a cycle through '{forms[on_cycle]}'", on_cycle)
    if 0 not in heads and (NO_HEAD, BLANK) not in zip(heads, sentence.deprels, strict=True):
        cause = "no word can be the root, since each has a head or another relation"
        raise sentence.error(cause, heads.index(NO_HEAD))
    return heads


def _external_tags(sentence: Sentence) -> list[int]:
    return [UPOS.index(found[1]) if found else UNKNOWN for found in map(_EXTERNAL_TAG.search, sentence.feats)]


def _joinable(sentence: Sentence) -> list[bool]:
    return [
        word > 0
        and sentence.lemmas[word] == sentence.feats[word] == BLANK
        and "Typo=Yes" in sentence.feats[word - 1]
        and "SpaceAfter=No" not in sentence.misc[word - 1]
        for word in range(len(sentence))
    ]


def _with_relations(vocabulary: Vocabulary, relations: Sequence[str]) -> Vocabulary:
    return replace(vocabulary, relations=tuple(dict.fromkeys((*vocabulary.relations, *relations))))
