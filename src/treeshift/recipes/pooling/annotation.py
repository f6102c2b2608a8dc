"""Turn what the linguist gave into what a network learns from."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from treeshift.parsing.inference.annotating import partly_tagged
from treeshift.parsing.inference.constraints import given_heads
from treeshift.text.word_list import Entry, WordList, folded
from treeshift.treebank.arrays import ROOT_RELATION, UNKNOWN, TreeArrays, Vocabulary
from treeshift.treebank.relations import UD_RELATIONS, relation_of
from treeshift.treebank.sentence import BLANK, Sentence


def with_subtypes(vocabulary: Vocabulary, corrected: Sequence[Sentence]) -> Vocabulary:
    """Add the relations that the linguist uses and the pool lacks, such as `nmod:poss`."""
    used = {_spelt(deprel) for sentence in corrected for deprel in sentence.deprels}
    new = used - {BLANK, *vocabulary.relations}
    return replace(vocabulary, relations=(*vocabulary.relations, *sorted(new)))


def partial_trees(sentences: Sequence[Sentence], vocabulary: Vocabulary) -> TreeArrays:
    """Return the sentences' tags, heads and relations, with -1 for each that is not given."""
    ids = {relation: index for index, relation in enumerate(vocabulary.relations)}
    heads = np.array(list(chain.from_iterable(map(given_heads, sentences))), np.int64)
    relations = np.array([ids.get(_spelt(deprel), UNKNOWN) for tree in sentences for deprel in tree.deprels], np.int64)
    relations[heads == 0] = ROOT_RELATION
    return replace(partly_tagged(sentences, vocabulary), heads=heads, relations=relations)


def word_list_of(listed: WordList, text: Sequence[Sentence], corrected: Sequence[Sentence]) -> WordList:
    """Return the linguist's list, with the tags and glosses of their trees and the glosses of their text."""
    return listed.merged(WordList.from_sentences(corrected)).merged(glosses_only(WordList.from_sentences(text)))


def glosses_only(word_list: WordList) -> WordList:
    return WordList.of(Entry(form, (), gloss) for form, _, gloss in word_list.entries)


def known_from_others(listed: WordList, corrected: Sequence[Sentence]) -> WordList:
    """Return the list that corrected trees are trained with. It lacks the words that they have only once.

    In new text many words are unlisted, so the network must not get used to finding them all.
    """
    counts = Counter(folded(form) for sentence in corrected for form in sentence.forms)
    return listed.merged(WordList.of(one for one in WordList.from_sentences(corrected).entries if counts[one.form] > 1))


def _spelt(deprel: str) -> str:
    """Return a relation of UD in lower case, as UD requires, and `root` with no subtype."""
    relation = relation_of(deprel)
    return relation if relation == "root" else deprel.lower() if relation in UD_RELATIONS else deprel
