"""Score many similar tag sequences, taking each distinct prefix through the LSTM once."""

import copy
import itertools

import numpy as np
import torch

from treeshift.compiling import compiled
from treeshift.lm.model import TagModel
from treeshift.treebank.forest import Floats, Ints, offsets_of

# The columns of the prefix tree. Node 0 is the empty prefix, so 0 also serves as "no child" and "no sibling".
_PARENT, _TAG, _FIRST_CHILD, _NEXT_SIBLING, _WAVE = range(5)
_CPU_BLOCK = 1024  # prefixes a step, so that their gates stay in the processor's cache
_ROUND_TO = 64  # CPU kernels are compiled anew for each batch size, which takes longer than the step


class PrefixScorer:
    """Remembers the LSTM's state after every prefix that it has seen, up to `capacity` of them.

    New prefixes are computed in waves: first all whose parent is already known, then their children, and so on.
    """

    def __init__(self, model: TagModel, capacity: int, dtype: torch.dtype = torch.float32) -> None:
        self.model = copy.deepcopy(model).to(dtype).eval()
        self.model.lstm.flatten_parameters()
        self.device = model.output.weight.device
        self.nodes = np.empty((capacity + 1, 5), np.int64)
        self.rows = np.zeros(capacity + 1, np.int64)  # a node's place in `states` and `next_tag`
        self.totals = np.zeros(capacity + 1)
        self.next_tag = np.empty((capacity + 1, model.boundary + 1), np.float32)
        shape = (2, model.lstm.num_layers, capacity + 1, model.lstm.hidden_size)
        self.states = torch.empty(shape, dtype=dtype, device=self.device)
        with torch.no_grad():
            log_probabilities, state = self.model(torch.tensor([[model.boundary]], device=self.device))
        self.states[:, :, :1] = torch.stack(state)
        self.next_tag[0] = log_probabilities.flatten().cpu().numpy()
        self.forget()

    def forget(self) -> None:
        self.nodes[0] = 0
        self.size = 1

    def score(self, tags: Ints, offsets: Ints) -> Floats:
        """Each row of `tags` holds sentences end to end. Gives their log-likelihoods, `[row, sentence]`."""
        known = self.size
        assert known + tags.size <= len(self.nodes), "the scorer is full"
        ends, self.size = _insert(self.nodes, known, tags, offsets)
        if self.size > known:
            self._compute(known)
            _accumulate(self.nodes, self.rows, self.next_tag, self.totals, known, self.size)
        scores: Floats = self.totals[ends] + self.next_tag[self.rows[ends], self.model.boundary]
        return scores

    @torch.no_grad()
    def _compute(self, known: int) -> None:
        waves = self.nodes[known : self.size, _WAVE]
        new = known + np.argsort(waves.astype(np.int16), kind="stable")  # 16 bits make it a radix sort
        self.rows[new] = np.arange(known, self.size)
        inputs = np.stack([self.rows[self.nodes[new, _PARENT]], self.nodes[new, _TAG]])
        parents, tags = torch.from_numpy(np.pad(inputs, ((0, 0), (0, _ROUND_TO)))).to(self.device)
        states, next_tag = self.states[:, :, known:], []
        block = _CPU_BLOCK if self.device.type == "cpu" else len(new)
        for wave_start, wave_end in itertools.pairwise(offsets_of(np.bincount(waves)).tolist()):
            for start in range(wave_start, wave_end, block):
                count = min(block, wave_end - start)
                padded = slice(start, start + count + -count % _ROUND_TO)
                hidden, cell = self.states.index_select(2, parents[padded])
                log_probabilities, (hidden, cell) = self.model(tags[None, padded], (hidden, cell))
                states[0, :, start : start + count] = hidden[:, :count]
                states[1, :, start : start + count] = cell[:, :count]
                next_tag.append(log_probabilities[0, :count])
        self.next_tag[known : self.size] = torch.cat(next_tag).cpu().numpy()


@compiled
def _insert(nodes: Ints, known: int, tags: Ints, offsets: Ints) -> tuple[Ints, int]:
    """Add the sequences to the tree. Gives the node at which each ends, and the tree's new size."""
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
    for node in range(known, size):
        parent = nodes[node, _PARENT]
        totals[node] = totals[parent] + next_tag[rows[parent], nodes[node, _TAG]]
