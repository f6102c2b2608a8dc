"""Score many similar tag sequences, taking each distinct prefix through the LSTM once."""

import itertools

import numpy as np

from treeshift.lm.model import TagModel
from treeshift.lm.states import ExactStates, QuantisedStates, States
from treeshift.runtime.compiling import compiled
from treeshift.treebank.arrays import Floats, Ints, offsets_of

# The columns of the prefix tree. Node 0 is the empty prefix, so 0 also serves as "no child" and "no sibling".
_PARENT, _TAG, _FIRST_CHILD, _NEXT_SIBLING, _WAVE = range(5)
_CPU_BLOCK = 1024  # prefixes a step, so that their gates stay in the processor's cache
_GPU_BLOCK = 16_384


class PrefixScorer:
    """Remembers the LSTM's state after every prefix that it has seen, up to `capacity` of them.

    New prefixes are computed in waves: first all whose parent is already known, then their children, and so on.
    """

    def __init__(self, model: TagModel, capacity: int, quantised: bool = False) -> None:
        self.states: States = (QuantisedStates if quantised else ExactStates)(model, capacity + 1)
        self.block = _CPU_BLOCK if model.output.weight.is_cpu else _GPU_BLOCK
        self.nodes = np.empty((capacity + 1, 5), np.int64)
        self.rows = np.zeros(capacity + 1, np.int64)  # a node's place in `states` and `next_tag`
        self.totals = np.zeros(capacity + 1)
        self.next_tag = np.empty((capacity + 1, model.boundary + 1), np.float32)
        self.next_tag[:1] = self.states.extend(0, np.array([0]), np.array([model.boundary]), [slice(0, 1)])
        self.forget()

    def forget(self) -> None:
        self.nodes[0] = 0
        self.size = 1

    def score(self, tags: Ints, offsets: Ints) -> Floats:
        """Return log-likelihoods `[row, sentence]`. Each row of `tags` holds the sentences end to end."""
        known = self.size
        assert known + tags.size <= len(self.nodes), "the scorer is full"
        ends, self.size = _insert(self.nodes, known, tags, offsets)
        if self.size > known:
            self._compute(known)
            _accumulate(self.nodes, self.rows, self.next_tag, self.totals, known, self.size)
        scores: Floats = self.totals[ends] + self.next_tag[self.rows[ends], -1]  # the boundary is the last symbol
        return scores

    def _compute(self, known: int) -> None:
        """Run the LSTM for the nodes from `known` on, a wave at a time and in blocks."""
        waves = self.nodes[known : self.size, _WAVE]
        new = known + np.argsort(waves.astype(np.int16), kind="stable")  # 16 bits make it a radix sort
        self.rows[new] = np.arange(known, self.size)
        steps = [
            slice(start, min(start + self.block, wave_end))
            for wave_start, wave_end in itertools.pairwise(offsets_of(np.bincount(waves)).tolist())
            for start in range(wave_start, wave_end, self.block)
        ]
        parents, tags = self.rows[self.nodes[new, _PARENT]], self.nodes[new, _TAG]
        self.next_tag[known : self.size] = self.states.extend(known, parents, tags, steps)


@compiled
def _insert(nodes: Ints, known: int, tags: Ints, offsets: Ints) -> tuple[Ints, int]:
    """Add the sequences to the prefix tree. Return the node at which each ends, and the tree's new size."""
    ends = np.empty((len(tags), len(offsets) - 1), np.int64)
    size = known
    for sentence in range(len(offsets) - 1):
        for row in range(len(tags)):
            node = 0
            for tag in tags[row, offsets[sentence] : offsets[sentence + 1]]:
                child = nodes[node, _FIRST_CHILD]
                while child and nodes[child, _TAG] != tag:
                    child = nodes[child, _NEXT_SIBLING]
                if not child:
                    child, size = size, size + 1
                    wave = nodes[node, _WAVE] + 1 if node >= known else 0
                    nodes[child] = (node, tag, 0, nodes[node, _FIRST_CHILD], wave)
                    nodes[node, _FIRST_CHILD] = child
                node = child
            ends[row, sentence] = node
    return ends, size


@compiled
def _accumulate(nodes: Ints, rows: Ints, next_tag: Floats, totals: Floats, known: int, size: int) -> None:
    """Give each new prefix its log-likelihood: its parent's, plus that of its last tag."""
    for node in range(known, size):
        parent = nodes[node, _PARENT]
        totals[node] = totals[parent] + next_tag[rows[parent], nodes[node, _TAG]]
