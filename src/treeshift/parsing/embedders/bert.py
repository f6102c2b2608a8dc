"""A frozen encoder of BERT's architecture, in 8 bits on a CPU. It pads nothing, and does not import transformers."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import torch
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import functional

from treeshift.parsing.embedders.checkpoint import WEIGHTS, Checkpoint, folder_of, read_settings, refusing
from treeshift.parsing.embedders.int8 import Int8Linear, weight_levels
from treeshift.parsing.embedders.pieces import Splitter, Window
from treeshift.parsing.embedders.transformer import check_finite, word_means
from treeshift.runtime.devices import map_over_cores

_CPU = torch.device("cpu")
_BATCH_PIECES = 384  # few enough for a layer's activations to stay in the processor's cache
_PROBE_PIECES = 32
_GELU_FLOOR = -0.17
_MODEL_TYPES = ("bert", "camembert", "roberta", "xlm-roberta")
_USUAL = {"hidden_act": "gelu", "position_embedding_type": "absolute", "is_decoder": False}
_NEEDED = {
    *("hidden_size", "intermediate_size", "num_attention_heads", "layer_norm_eps"),
    *("vocab_size", "type_vocab_size", "max_position_embeddings", "pad_token_id"),
}

Function = Callable[[Tensor], Tensor]


def runs_in_8_bits(checkpoint: Checkpoint, device: torch.device) -> bool:
    folder = folder_of(checkpoint.model)
    config = read_settings(folder / "config.json")
    is_usual = config.keys() >= _NEEDED and all(config.get(key, usual) == usual for key, usual in _USUAL.items())
    is_bert = config.get("model_type") in _MODEL_TYPES and is_usual
    return device.type == "cpu" and is_bert and (folder / WEIGHTS).is_file() and weight_levels() > 0


class _Weights:
    """A model's file, mapped into memory, so that only what is used is read."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        folder = folder_of(checkpoint.model)
        self.config = read_settings(folder / "config.json")
        self.tensors = {_usual_name(name): tensor for name, tensor in load_file(folder / WEIGHTS).items()}

    def mapped(self, name: str, *shape: int) -> Tensor:
        if name not in self.tensors or self.tensors[name].shape != shape:
            raise ValueError(f"some of its weights are missing or of the wrong shape, such as {name}")
        return self.tensors[name]

    def read(self, name: str, *shape: int) -> Tensor:
        tensor = self.mapped(name, *shape).float()
        check_finite({name: tensor})
        return tensor

    def linear(self, names: Sequence[str], outputs: int, inputs: int) -> tuple[Tensor, Tensor]:
        """Return the weight and bias of one layer that does the work of all those named."""
        weights = [self.read(f"{name}.weight", outputs, inputs) for name in names]
        biases = [self.read(f"{name}.bias", outputs) for name in names]
        return torch.cat(weights) if len(names) > 1 else weights[0], torch.cat(biases)

    def norm(self, name: str) -> Function:
        size = self.config["hidden_size"]
        weight, bias = (self.read(f"{name}.LayerNorm.{part}", size).clone() for part in ("weight", "bias"))
        epsilon = self.config["layer_norm_eps"]
        return partial(functional.layer_norm, normalized_shape=[size], weight=weight, bias=bias, eps=epsilon)


class _SmoothedLinear:
    """An `Int8Linear` that takes the typical magnitudes of its inputs from its first call."""

    def __init__(self, weight: Tensor, bias: Tensor) -> None:
        self.linear: Function = partial(self._first_call, weight, bias)

    def __call__(self, inputs: Tensor) -> Tensor:
        return self.linear(inputs)

    def _first_call(self, weight: Tensor, bias: Tensor, inputs: Tensor) -> Tensor:
        self.linear = Int8Linear(weight, bias, weight_levels(), typical=inputs.square().mean(0).sqrt())
        return self.linear(inputs)


class _Layer:
    def __init__(self, weights: _Weights, name: str) -> None:
        size, inner = weights.config["hidden_size"], weights.config["intermediate_size"]
        parts = [f"{name}.attention.self.{part}" for part in ("query", "key", "value")]
        self.heads = weights.config["num_attention_heads"]
        self.project = _SmoothedLinear(*weights.linear(parts, size, size))
        self.merge = Int8Linear(*weights.linear([f"{name}.attention.output.dense"], size, size), weight_levels())
        self.attention_norm = weights.norm(f"{name}.attention.output")
        self.widen = _SmoothedLinear(*weights.linear([f"{name}.intermediate.dense"], inner, size))
        self.narrow = Int8Linear(
            *weights.linear([f"{name}.output.dense"], size, inner), weight_levels(), floor=_GELU_FLOOR
        )
        self.output_norm = weights.norm(f"{name}.output")

    def __call__(self, states: Tensor, lengths: Sequence[int]) -> Tensor:
        """Map `[piece, size]` to the same, for windows of these lengths that lie end to end."""
        states = self.attention_norm(self.merge(self._attend(self.project(states), lengths)).add_(states))
        return self.output_norm(self.narrow(torch.ops.aten.gelu_(self.widen(states))).add_(states))

    def _attend(self, projected: Tensor, lengths: Sequence[int]) -> Tensor:
        """Attend within each window. Neighbours of one length go together, and need no mask."""
        runs = [(len(list(run)), length) for length, run in itertools.groupby(lengths)]
        attended = []
        for (count, length), rows in zip(runs, projected.split([n * length for n, length in runs]), strict=True):
            queries, keys, values = rows.view(count, length, 3, self.heads, -1).permute(2, 0, 3, 1, 4)
            by_head = functional.scaled_dot_product_attention(queries, keys, values)
            attended.append(by_head.transpose(1, 2).reshape(count * length, -1))
        return torch.cat(attended) if len(attended) > 1 else attended[0]


class Int8Bert:
    """Gives what a frozen `WordEncoder` gives, but for rounding."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        self.checkpoint = checkpoint
        self.splitter = Splitter.of(checkpoint)
        with refusing(checkpoint.model):
            weights = _Weights(checkpoint)
            config, size = weights.config, checkpoint.size
            self.max_positions = config["max_position_embeddings"]
            positions = weights.read("embeddings.position_embeddings.weight", self.max_positions, size)
            segments = weights.read("embeddings.token_type_embeddings.weight", config["type_vocab_size"], size)
            first_position = 0 if config["model_type"] == "bert" else config["pad_token_id"] + 1
            self.positions = positions[first_position:] + segments[0]
            # From a mapping of its own, so that the pages of the other weights are let go.
            self.table = _Weights(checkpoint).mapped("embeddings.word_embeddings.weight", config["vocab_size"], size)
            self.norm = weights.norm("embeddings")
            self.layers = [_Layer(weights, f"encoder.layer.{index}") for index in range(max(checkpoint.layers))]
            self._encode([self._probe()])

    def __call__(self, sentences: Sequence[Sequence[str]]) -> Tensor:
        """Return `[word, size]`, the mean over each word's pieces, with the sentences end to end."""
        windows = sorted(self.splitter.windows(sentences, self.max_positions), key=lambda window: len(window.pieces))
        encoded = map_over_cores(self._encode, list(_batches(windows)), _CPU)
        return word_means(encoded, sum(map(len, sentences)), self.checkpoint.size, _CPU)

    @torch.inference_mode()
    def _encode(self, windows: Sequence[Window]) -> tuple[Tensor, Tensor]:
        lengths = [len(window.pieces) for window in windows]
        pieces = torch.tensor([piece for window in windows for piece in window.pieces])
        states = self.norm(self.table[pieces].float() + torch.cat([self.positions[:length] for length in lengths]))
        total = torch.zeros_like(states)
        for number, layer in enumerate(self.layers, 1):
            states = layer(states, lengths)
            if times := self.checkpoint.layers.count(number):
                total.add_(states, alpha=times / len(self.checkpoint.layers))
        return total, torch.tensor([word for window in windows for word in window.words])

    def _probe(self) -> Window:
        """Return pieces from all over the vocabulary. In any text, the same few activations are the large ones."""
        count = min(_PROBE_PIECES, len(self.positions) - 2)
        pieces = [len(self.table) * (index + 1) // (count + 1) for index in range(count)]
        return Window([self.splitter.first, *pieces, self.splitter.last], [])


def _batches(windows: Sequence[Window]) -> Iterator[list[Window]]:
    ends = itertools.accumulate(len(window.pieces) for window in windows)
    for _, batch in itertools.groupby(zip(ends, windows, strict=True), lambda pair: pair[0] // _BATCH_PIECES):
        yield [window for _, window in batch]


def _usual_name(name: str) -> str:
    """Return a weight's name without the prefix of a model with a head, and with today's names for a norm's parts."""
    name = name.removeprefix("bert.").removeprefix("roberta.")
    return name.replace("LayerNorm.gamma", "LayerNorm.weight").replace("LayerNorm.beta", "LayerNorm.bias")
