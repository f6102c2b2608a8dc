"""Change the best trees as cheaply as possible until they obey UD's rules.

The exact problem is NP-hard, so this is a min-conflicts search. A *move* gives one word the head, relation and tag
that score best among those that break no rule. In each round, every sentence makes the move that loses least.
A word that has moved is no longer at fault, so the search ends. All sentences of a batch are searched together.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from treeshift.parsing.inference import ud_rules
from treeshift.parsing.inference.constraints import Constraints
from treeshift.parsing.inference.scores import Prediction
from treeshift.parsing.inference.ud_rules import Checker, contains
from treeshift.treebank.arrays import UNKNOWN, Bools, Floats, Ints
from treeshift.treebank.sentence import UPOS

_UNWEIGHED = -np.inf  # the loss of a word whose moves have not been looked at, so that they are looked at first
_MAX_SUSPECTS = 64  # how many words of a sentence are weighed in one round, which bounds the memory
_NEW_HEADS = 3  # how many of a word's best permitted heads have their relations scored
# Leaving one of these relations can put another word at fault. A word that keeps moving gives them up, lest it loop.
_ENTANGLED = ud_rules.CLAUSAL | ud_rules.FIXED
_FREE_MOVES = 2

ChoiceScores = Callable[[Ints, Ints, Ints], Floats]
"""Like `RelationScores.of_choices`, but gives what each of the constraints' relations adds to its arc's score."""


def repair(
    best: Prediction, mask: Bools, arcs: Floats, relations: ChoiceScores, tags: Floats | None, given: Constraints
) -> Prediction:
    """Return trees that obey the rules as far as `given` allows. Those of `best` that already do are unchanged."""
    search = _Search(best, mask, arcs, relations, tags, given)
    broken = np.arange(len(mask))
    while len(broken):
        moves_before = search.moves.sum()
        broken = search.sweep(broken, crossings=True)
        # A word may have no place left that crosses no punctuation. It then goes first, and the punctuation after it.
        search.sweep(broken, crossings=False)
        if search.moves.sum() == moves_before:
            break
    return Prediction(search.tags[:, 1:], search.heads[:, 1:], search.relations[:, 1:])


class _Moves(NamedTuple):
    """The best move of each of some words. The loss is infinite if a word has none."""

    losses: Floats
    tags: Ints
    heads: Ints
    relations: Ints


class _Search:
    """The trees so far. Arrays of the state are `[sentence, 1 + word]`, so that heads can index them."""

    def __init__(
        self,
        best: Prediction,
        mask: Bools,
        arcs: Floats,
        relations: ChoiceScores,
        tags: Floats | None,
        given: Constraints,
    ) -> None:
        self.arc_scores, self.relation_scores, self.tag_scores, self.given = arcs, relations, tags, given
        self.tags, self.heads, self.relations, self.is_word, self.external_tags, self.joinable = map(
            _with_position_0, (best.tags, best.heads, best.relations, mask, given.external_tags, given.joinable)
        )
        self.kinds = np.array([ud_rules.kind_of(relation) for relation in given.vocabulary.relations])
        self.upos = np.array([UPOS.index(tag) for tag in given.vocabulary.tags])
        self.moves = np.zeros_like(self.heads)

    def sweep(self, sentences: Ints, crossings: bool) -> Ints:
        """Make moves until no word at fault has one. Return the sentences that are still at fault.

        A move seldom changes the loss of another, so each loss is kept, and is only checked when it is the least.
        """
        known_losses, broken = np.full(self.heads.shape, _UNWEIGHED), np.zeros(len(self.heads), bool)
        while len(sentences):
            checker, each = self._checker(sentences), np.arange(len(sentences))
            faults = checker.faults(crossings).reshape(len(sentences), -1)
            broken[sentences] = faults.any(1)
            losses = np.where(faults, known_losses[sentences], np.inf)

            # Weigh the words that are newly at fault, or else the one whose known loss is the least.
            suspects = losses == _UNWEIGHED
            suspects &= suspects.cumsum(1) <= _MAX_SUSPECTS
            suspects[each, losses.argmin(1)] = losses.min(1) < np.inf
            rows, positions = suspects.nonzero()
            if not len(rows):
                break
            moves = self._best_moves(checker, rows, sentences[rows], positions, crossings)
            known_losses[sentences[rows], positions] = moves.losses

            # Make a move that still loses least. Amid very many faults, the best of those just weighed will do.
            losses[faults.sum(1) > _MAX_SUSPECTS] = np.inf
            losses[rows, positions] = moves.losses
            chosen = (positions == losses.argmin(1)[rows]) & (moves.losses < np.inf)
            words = sentences[rows[chosen]], positions[chosen]
            known_losses[words] = known_losses[words[0], self.heads[words]] = _UNWEIGHED  # the old head is freer now
            self.tags[words], self.heads[words], self.relations[words] = (column[chosen] for column in moves[1:])
            self.moves[words] += 1
            sentences = sentences[suspects.any(1)]
        return np.flatnonzero(broken)

    def _checker(self, sentences: Ints) -> Checker:
        kinds = np.where(self.is_word[sentences], self.kinds[self.relations[sentences]], ud_rules.NO_ARC)
        tags = self.upos[self.tags[sentences]]
        return Checker(self.heads[sentences], kinds, tags, self.external_tags[sentences], self.joinable[sentences])

    def _best_moves(self, checker: Checker, rows: Ints, sentences: Ints, positions: Ints, crossings: bool) -> _Moves:
        """Find the best move of the words at `positions` of `sentences`, which are these `rows` of the checker."""
        each, words = np.arange(len(rows)), positions - 1
        starts = checker.width * rows[:, None]
        nodes = starts + positions[:, None]
        tags, tag_scores = self._best_tags(checker, nodes, sentences, positions)

        # [word, 1 + head]: the kinds of relation that each head permits.
        permitted = checker.kinds_under(nodes, starts + np.arange(checker.width), crossings)
        permitted &= np.bitwise_or.reduce((tag_scores > -np.inf) << self.kinds, 1, keepdims=True)
        permitted &= ~(_ENTANGLED * (self.moves[sentences, positions, None] >= _FREE_MOVES))
        permitted *= ~_in_subtree(self.heads[sentences], positions)
        is_root = self.heads[sentences, positions] == 0
        permitted[:, 0] *= is_root

        # [word, choice]: the present head first, and then the best of the others.
        arcs = self.arc_scores[sentences, words]
        ranking = np.where(permitted != 0, -arcs, np.inf)
        ranking[each, self.heads[sentences, positions]] = -np.inf
        heads = ranking.argsort(1, kind="stable")[:, : 1 + _NEW_HEADS]

        # [word, choice, relation]
        scores = self.relation_scores(sentences, words, heads) + arcs[each[:, None], heads, None]
        present = scores[each, 0, self.relations[sentences, positions]]
        if self.tag_scores is not None:
            present = present + self.tag_scores[sentences, words, self.tags[sentences, positions]]
        allowed = contains(permitted[each[:, None], heads, None], self.kinds)
        scores = np.where(allowed, scores + tag_scores[:, None], -np.inf).reshape(len(rows), -1)
        choices, relations = np.divmod(scores.argmax(1), len(self.kinds))
        return _Moves(present - scores.max(1), tags[each, relations], heads[each, choices], relations)

    def _best_tags(self, checker: Checker, nodes: Ints, sentences: Ints, positions: Ints) -> tuple[Ints, Floats]:
        """Return the best tag for each relation and its score, `[word, relation]`: -inf if the word cannot have it."""
        if self.tag_scores is None:
            tags = self.tags[sentences, positions, None]
            scores: Floats = np.where(checker.suits(nodes, self.upos[tags], self.kinds), np.float32(0), -np.inf)
            tags = np.broadcast_to(tags, scores.shape)
        else:
            suits = checker.suits(nodes[..., None], self.upos[:, None], self.kinds)  # [word, tag, relation]
            by_tag = np.where(suits, self.tag_scores[sentences, positions - 1, :, None], -np.inf)
            tags, scores = by_tag.argmax(1), by_tag.max(1)
        given = self.given.relations[sentences, positions - 1, None]
        return tags, np.where((given == UNKNOWN) | (given == np.arange(len(self.kinds))), scores, -np.inf)


def _in_subtree(heads: Ints, words: Ints) -> Bools:
    """`[row, 1 + word]`: whether a position is the row's word or below it, and so cannot become its head."""
    starts = heads.shape[1] * np.arange(len(heads))
    ancestors, tops = (heads + starts[:, None]).ravel(), starts + words
    ancestors[tops] = tops  # a climb that reaches the word stays there
    for _ in range(heads.shape[1].bit_length()):  # each pass doubles the distance climbed
        ancestors = ancestors[ancestors]
    below: Bools = ancestors.reshape(heads.shape) == tops[:, None]
    return below


def _with_position_0(columns: np.ndarray) -> np.ndarray:
    return np.concatenate([np.zeros_like(columns[:, :1]), columns], 1)
