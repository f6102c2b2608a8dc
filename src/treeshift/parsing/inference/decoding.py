"""From scores to tags, heads, relations and confidence."""

from functools import partial

import numpy as np
import torch
from torch import Tensor

from treeshift.parsing.inference import ud_rules
from treeshift.parsing.inference.constraints import Constraints
from treeshift.parsing.inference.marginals import arc_marginals
from treeshift.parsing.inference.mst import best_trees
from treeshift.parsing.inference.repair import repair
from treeshift.parsing.inference.scores import Prediction, Scores
from treeshift.treebank.arrays import ROOT_RELATION, UNKNOWN, Floats, Ints

LAST_RESORT = -1e4  # the score of a choice that is made only if there is no other
_MAX_ARCS = 20_000  # whose relations are scored at once
_MARGIN = 1e-3  # by which the arcs of a model's own search are lifted over the others


def decode(
    scores: Scores, constraints: Constraints, *, confidence: bool = False, temperature: float = 1.0
) -> Prediction:
    """Return the best trees that keep what is given and, if the rules are on, obey them. Arrays are `[batch, word]`.

    With `confidence`, the prediction has raw confidence, from scores that are divided by `temperature`, and the tags'
    probabilities if tags are scored.
    """
    mask, device = _array(scores.mask), scores.mask.device
    arcs = _constrained_arcs(scores, constraints)
    heads = _best_heads(scores, arcs)
    relation_scores = scores.relations.of_trees(heads)
    relations = _given_or(constraints.relations, best_relations(relation_scores, heads))
    tags = constraints.tags if scores.tags is None else _given_or(constraints.tags, scores.tags.argmax(-1))
    best = Prediction(tags, _array(heads), relations)
    if constraints.rules:
        score_relations = partial(_relation_scores, scores, constraints)
        best = repair(best, mask, _array(arcs), score_relations, _constrained_tags(scores, constraints), constraints)
    if not confidence:
        return best
    final_heads = torch.from_numpy(best.heads).to(device)
    if not final_heads.equal(heads):
        relation_scores = scores.relations.of_trees(final_heads)
    return best._replace(
        confidence=_confidence(
            best, arc_marginals(_array(arcs) / temperature, mask), relation_scores / temperature, constraints
        ),
        tag_probabilities=None if scores.tags is None else _array(scores.tags.float().softmax(-1)),
    )


def best_relations(scores: Tensor, heads: Tensor) -> Tensor:
    """Return the best relation of each arc. `root` labels the word whose head is 0, and no other."""
    return torch.where(heads == 0, ROOT_RELATION, scores[..., 1:].argmax(-1) + 1)


def _constrained_arcs(scores: Scores, given: Constraints) -> Tensor:
    """Return arc scores in which a given head is a word's only one, and a given relation counts toward its head."""
    mask = _array(scores.mask)
    attached = mask & (given.heads != UNKNOWN)
    labelled = mask & (given.relations != UNKNOWN) & ~attached
    if not (attached.any() or labelled.any()):
        return scores.arcs
    arcs = _array(scores.arcs).copy()
    arcs[attached] = np.where(np.arange(arcs.shape[-1]) == given.heads[attached, None], 0, -np.inf)
    arcs[labelled, 0] = -np.inf
    heads, step = np.arange(arcs.shape[-1]), max(1, _MAX_ARCS // arcs.shape[-1])
    kinds = np.array([ud_rules.kind_of(relation) for relation in given.vocabulary.relations])
    for start in range(0, labelled.sum(), step):
        sentences, words = (index[start : start + step] for index in labelled.nonzero())
        relations = given.relations[sentences, words]
        by_relation = _log_probabilities(_choices(scores, sentences, words, np.tile(heads, (len(words), 1))), given)
        by_head = by_relation[np.arange(len(words)), :, relations]
        arcs[sentences, words] += np.where(by_head > LAST_RESORT, by_head, 0)  # an unscored relation favours no head
        if given.rules:
            rightward = ud_rules.contains(ud_rules.RIGHTWARD, kinds[relations, None])
            arcs[sentences, words] += LAST_RESORT * (rightward & (heads > words[:, None]))
    return torch.from_numpy(arcs).to(scores.arcs.device)


def _best_heads(scores: Scores, arcs: Tensor) -> Tensor:
    if scores.heads is None:
        return best_trees(arcs, scores.mask)
    if arcs is scores.arcs:
        return scores.heads
    # The model's own tree stands wherever the given arcs leave room for it.
    own = scores.heads[..., None]
    lifted = (arcs.amax(-1, keepdim=True) + _MARGIN).where(arcs.gather(2, own) > LAST_RESORT, arcs.gather(2, own))
    return best_trees(arcs.scatter(2, own, lifted), scores.mask)


def _constrained_tags(scores: Scores, given: Constraints) -> Floats | None:
    if scores.tags is None:
        return None
    tags, given_tags = _array(scores.tags.float()), given.tags[..., None]
    return np.where((given_tags == UNKNOWN) | (given_tags == np.arange(tags.shape[-1])), tags, -np.inf)


def _relation_scores(scores: Scores, given: Constraints, sentences: Ints, words: Ints, heads: Ints) -> Floats:
    """Return what each relation adds to the score of its arc: 0 for the arc's best, so that heads are chosen first."""
    by_relation = _choices(scores, sentences, words, heads)[..., 1:]
    regrets = _for_all_relations(by_relation - by_relation.amax(-1, keepdim=True), given)
    regrets[given.relations[sentences, words] != UNKNOWN] = 0  # a given relation is already in the arc scores
    return regrets


def _choices(scores: Scores, sentences: Ints, words: Ints, heads: Ints) -> Tensor:
    indices = (torch.from_numpy(index).to(scores.mask.device) for index in (sentences, words, heads))
    return scores.relations.of_choices(*indices)


def _log_probabilities(relation_scores: Tensor, given: Constraints) -> Floats:
    return _for_all_relations(relation_scores[..., 1:].log_softmax(-1), given)


def _for_all_relations(scores: Tensor, given: Constraints) -> Floats:
    """Extend the scores of the model's relations but `root` with 0 for `root`, and with those that it does not know."""
    scored = 1 + scores.size(-1)
    extended = np.full((*scores.shape[:-1], len(given.vocabulary.relations)), LAST_RESORT, np.float32)
    extended[..., ROOT_RELATION] = 0
    extended[..., 1:scored] = _array(scores)
    extended[..., scored:] = extended[..., given.scored_as[scored:]]
    return extended


def _confidence(best: Prediction, marginals: Floats, relation_scores: Tensor, given: Constraints) -> Floats:
    """Return the probability of each word's arc among all trees, times that of its relation on that arc."""
    of_head = np.take_along_axis(marginals, best.heads[..., None], -1)[..., 0]
    by_relation = _log_probabilities(relation_scores, given)
    of_relation = np.exp(np.take_along_axis(by_relation, best.relations[..., None], -1)[..., 0])
    return np.where(given.relations != UNKNOWN, of_head, of_head * of_relation)


def _given_or(given: Ints, predicted: Tensor) -> Ints:
    return np.where(given == UNKNOWN, _array(predicted), given)


def _array(tensor: Tensor) -> np.ndarray:
    return tensor.cpu().numpy()
