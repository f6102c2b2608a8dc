"""Parallel text in a short notation."""

from dataclasses import replace

from treeshift.projection.alignment.aligners import GivenLinks
from treeshift.projection.config import ProjectionConfig
from treeshift.projection.pairs import LinkLine, Pair
from treeshift.projection.pipeline import project
from treeshift.projection.rules.packs import EMPTY_PACK
from treeshift.treebank.sentence import Sentence

NO_RULES = ProjectionConfig(ud_rules=False)


def parsed(text):
    """Each word is `form[=lemma]/UPOS/head/deprel`."""
    words, tags, heads, deprels = zip(*(word.split("/") for word in text.split()), strict=True)
    tree = Sentence.of([word.partition("=")[0] for word in words], tags).with_tree(list(map(int, heads)), deprels)
    return replace(tree, lemmas=tuple(word.rpartition("=")[2] for word in words))


def pair(english, target, links=()):
    return Pair(parsed(english), Sentence.of(target.split()), LinkLine(sorted(links), "links", 1))


def projected(english, target, links, pack=EMPTY_PACK):
    return next(project([pair(english, target, links)], GivenLinks(), pack, NO_RULES))
