"""Tables of LSTM states, in which each new row is one step on from an earlier row."""

import copy
from collections.abc import Sequence
from typing import NamedTuple, Protocol, Self

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from treeshift.lm.model import TagModel
from treeshift.runtime.compiling import vectorised
from treeshift.runtime.devices import has_int8
from treeshift.treebank.arrays import Floats, Ints

_ROUND_TO = 64  # CPU kernels are compiled anew for each number of rows, which takes longer than the step
_LEVELS = 127  # of an 8-bit integer, on either side of zero

Bytes = NDArray[np.int8]
Sums = NDArray[np.int32 | np.float32]


class States(Protocol):
    """Row 0 starts as the state before any input."""

    def extend(self, first: int, parents: Ints, tags: Ints, steps: Sequence[slice]) -> Floats:
        """Fill the rows from `first` on, a slice at a time. Return the next tag's log-probabilities, `[row, tag]`."""


class ExactStates:
    """The model's own forward pass, on its own device."""

    def __init__(self, model: TagModel, rows: int) -> None:
        self.model = copy.deepcopy(model).eval()
        self.states = model.output.weight.new_empty(2, model.lstm.num_layers, rows, model.lstm.hidden_size)
        self.states[:, :, 0] = 0

    @torch.no_grad()
    def extend(self, first: int, parents: Ints, tags: Ints, steps: Sequence[slice]) -> Floats:
        inputs = torch.from_numpy(np.pad([parents, tags], ((0, 0), (0, _ROUND_TO)))).to(self.states.device)
        new_hidden, new_cell = self.states[:, :, first:]
        next_tag = []
        for step in steps:
            count = step.stop - step.start
            sources, symbols = inputs[:, _rounded(step)]
            log_probabilities, (hidden, cell) = self.model(symbols[None], tuple(self.states.index_select(2, sources)))
            new_hidden[:, step], new_cell[:, step] = hidden[:, :count], cell[:, :count]
            next_tag.append(log_probabilities[0, :count])
        return torch.cat(next_tag).cpu().numpy()


class _Linear(NamedTuple):
    """An affine map of 8-bit hidden states. In the LSTM's layers, each tag that is read has its own row of biases."""

    weights: Tensor
    scales: Floats
    biases: Floats

    @classmethod
    def of(cls, weights: Tensor, biases: Tensor) -> Self:
        steps = weights.abs().amax(1).clamp(min=1e-8) / _LEVELS
        # fp32 gives the same sums, since it holds whole numbers exactly up to 2**24.
        levels = (weights.T / steps).round().to(torch.int8 if has_int8() else torch.float32)
        return cls(levels.contiguous(), (steps / _LEVELS).numpy(), biases.numpy())

    def __call__(self, states: Bytes) -> Tensor:
        return torch.addcmul(*map(torch.from_numpy, (self.biases, self.scales, self.products(states))))

    def products(self, states: Bytes) -> Sums:
        multiply = torch.mm if self.weights.is_floating_point() else torch._int_mm
        return multiply(torch.from_numpy(states).to(self.weights.dtype), self.weights).numpy()


class QuantisedStates:
    """The same LSTM with 8-bit weights and hidden states. Whole-number sums come out the same in any batch.

    A row holds its layers side by side and is updated in place, from the bottom up. So a layer finds its input and its
    own last state next to each other, and needs one product.
    """

    @torch.no_grad()
    def __init__(self, model: TagModel, rows: int) -> None:
        lstm = model.lstm
        self.hidden = np.zeros((rows + _ROUND_TO, lstm.num_layers, lstm.hidden_size), np.int8)
        self.cells = np.zeros((rows, lstm.num_layers, lstm.hidden_size), np.float32)
        self.output = _Linear.of(model.output.weight, model.output.bias.detach())
        # The first layer's input depends on the tag alone, so it joins the bias.
        (from_tag, recurrent, *biases), *upper = lstm.all_weights
        self.layers = [_Linear.of(recurrent, sum(biases, model.embedding.weight @ from_tag.T))]
        for from_below, recurrent, *biases in upper:
            same_for_all = torch.add(*biases).repeat(model.embedding.num_embeddings, 1)
            self.layers.append(_Linear.of(torch.hstack([from_below, recurrent]), same_for_all))

    def extend(self, first: int, parents: Ints, tags: Ints, steps: Sequence[slice]) -> Floats:
        hidden, cells = self.hidden[first:], self.cells[first:]
        for step in steps:
            hidden[step], cells[step] = self.hidden[parents[step]], self.cells[parents[step]]
            for layer, linear in enumerate(self.layers):
                inputs = hidden[_rounded(step), max(layer - 1, 0) : layer + 1].reshape(-1, len(linear.weights))
                products = linear.products(inputs)
                _update(hidden[step], cells[step], layer, tags[step], products, linear.scales, linear.biases)
        return self.output(hidden[: len(tags), -1]).log_softmax(-1).numpy()


def _rounded(rows: slice) -> slice:
    """Lengthen `rows` to a multiple of `_ROUND_TO`."""
    return slice(rows.start, rows.stop + (rows.start - rows.stop) % _ROUND_TO)


@vectorised
def _update(
    hidden: Bytes, cells: Floats, layer: int, tags: Ints, products: Sums, scales: Floats, biases: Floats
) -> None:
    """Take one LSTM layer a step further, in place."""
    size = cells.shape[2]
    gates = np.empty(4 * size, np.float32)
    input_gate, forget_gate = gates[:size], gates[size : 2 * size]
    candidate, output_gate = gates[2 * size : 3 * size], gates[3 * size :]
    for row in range(len(tags)):
        product, bias, cell, output = products[row], biases[tags[row]], cells[row, layer], hidden[row, layer]
        for unit in range(4 * size):
            gates[unit] = np.float32(product[unit]) * scales[unit] + bias[unit]
        for unit in range(size):
            cell[unit] = _sigmoid(forget_gate[unit]) * cell[unit] + _sigmoid(input_gate[unit]) * _tanh(candidate[unit])
        for unit in range(size):
            output[unit] = np.int32(np.rint(_sigmoid(output_gate[unit]) * _tanh(cell[unit]) * np.float32(_LEVELS)))


@vectorised
def _tanh(x: np.float32) -> np.float32:
    """Compute tanh to four places by Lambert's continued fraction, which, unlike the C library's, is vectorised."""
    x = min(max(x, np.float32(-5)), np.float32(5))
    square = x * x
    above = np.float32(135135) + square * (np.float32(17325) + square * (np.float32(378) + square))
    below = np.float32(135135) + square * (np.float32(62370) + square * (np.float32(3150) + square * np.float32(28)))
    return x * above / below


@vectorised
def _sigmoid(x: np.float32) -> np.float32:
    half = np.float32(0.5)
    return half + half * _tanh(half * x)
