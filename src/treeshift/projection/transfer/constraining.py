"""Change projected trees as little as possible, so that they keep the user's own arcs and obey UD's rules."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from treeshift.projection.config import RuleCostsConfig
from treeshift.projection.transfer.trees import ProjectedTree
from treeshift.treebank.arrays import Floats, Vocabulary
from treeshift.treebank.relations import UD_RELATIONS
from treeshift.treebank.sentence import UPOS, Sentence

_NOMINAL_TAGS = frozenset({"NOUN", "NUM", "PRON", "PROPN", "SYM", "X"})
# The relations that a word of each tag most often has, likeliest first: under a nominal, and under a predicate.
_USUAL_RELATIONS = {
    "ADJ": ("amod", "xcomp advmod advcl"),
    "ADP": ("case", "mark case"),
    "ADV": ("advmod", "advmod"),
    "AUX": ("cop acl", "aux advcl"),
    "CCONJ": ("cc", "cc"),
    "DET": ("det nmod", "obj obl"),
    "INTJ": ("discourse", "discourse"),
    "NOUN": ("nmod", "obl"),
    "NUM": ("nummod nmod", "obl"),
    "PART": ("case advmod", "advmod mark"),
    "PRON": ("nmod", "obl"),
    "PROPN": ("nmod", "obl"),
    "PUNCT": ("punct", "punct"),
    "SCONJ": ("mark", "mark"),
    "SYM": ("nmod", "obl"),
    "VERB": ("acl", "advcl"),
    "X": ("nmod", "obl"),
}


def constrain(
    projected: Sequence[ProjectedTree], targets: Sequence[Sentence], ud_rules: bool, config: RuleCostsConfig
) -> list[Sentence]:
    """Return the best trees that keep the targets' tags and partial trees and, with `ud_rules`, obey those rules.

    With `ud_rules`, a `dep` gives way to a relation that suits the tag.
    """
    from treeshift.parsing.inference.annotating import decode_sentences  # which imports torch
    from treeshift.parsing.inference.constraints import is_partly_annotated

    trees = [one.tree for one in projected]
    chosen = [
        index for index, target in enumerate(targets) if trees[index] and (ud_rules or is_partly_annotated(target))
    ]
    if chosen:
        deprels = {deprel for index in chosen for deprel in trees[index].deprels}.union(UD_RELATIONS) - {"root"}
        vocabulary = Vocabulary(UPOS, ("root", *sorted(deprels)))
        fallbacks = _fallback_scores(vocabulary, config)
        decoded = decode_sentences(
            [replace(targets[index], upos=trees[index].upos) for index in chosen],
            vocabulary,
            [_arc_scores(trees[index], config) for index in chosen],
            [_relation_scores(projected[index], vocabulary, fallbacks, config) for index in chosen],
            rules=ud_rules,
        )
        for index, tree in zip(chosen, decoded, strict=True):
            trees[index] = tree
    return trees


def _arc_scores(tree: Sentence, config: RuleCostsConfig) -> Floats:
    """Score `[word, 1 + head]`: the projected head best, then that head's own head, and then the nearest words."""
    words, heads = np.arange(len(tree)), np.array(tree.heads)
    distances = np.abs(words[:, None] + 1 - np.arange(len(tree) + 1))
    scores: Floats = -config.other_head - config.log_distance * np.log(np.maximum(distances, 1))
    scores[words, np.array([0, *tree.heads])[heads]] = -config.grandparent
    scores[words, heads] = 0
    scores[[tag == "PUNCT" for tag in tree.upos]] *= config.punctuation_factor
    return scores


def _fallback_scores(vocabulary: Vocabulary, config: RuleCostsConfig) -> Floats:
    """Score `[tag, whether the head is a predicate, relation]`, for a word that cannot keep its projected relation."""
    scores = np.full((len(UPOS), 2, len(vocabulary.relations)), -2 * config.dep)
    scores[..., vocabulary.relations.index("dep")] = -config.dep
    for by_head, tag in zip(scores, UPOS, strict=True):
        for by_relation, relations in zip(by_head, _USUAL_RELATIONS[tag], strict=True):
            for rank, relation in enumerate(relations.split()):
                by_relation[vocabulary.relations.index(relation)] = -config.other_relation * (1 + rank / 10)
    return scores


def _relation_scores(
    projected: ProjectedTree, vocabulary: Vocabulary, fallbacks: Floats, config: RuleCostsConfig
) -> Floats:
    """Score `[word, relation]`: the projected relation best, and then those that suit the word's tag."""
    tree = projected.tree
    under_predicate = [int(not head or tree.upos[head - 1] not in _NOMINAL_TAGS) for head in tree.heads]
    scores: Floats = fallbacks[list(map(UPOS.index, tree.upos)), under_predicate]
    for word, deprel in enumerate(tree.deprels):
        if deprel != "dep":  # which says nothing worth keeping
            scores[word, vocabulary.relations.index(deprel)] = -config.guessed_relation * (word in projected.guessed)
    return scores
