"""A Hugging Face encoder that gives one vector a word. It can be fine-tuned, and runs on any device."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import torch
from torch import Tensor, nn

from treeshift.parsing.embedders.checkpoint import Checkpoint, loading, shape_of
from treeshift.parsing.embedders.pieces import Splitter, Window
from treeshift.runtime.devices import map_over_cores

_BATCH_PIECES = 1024
_PAD_TO_MULTIPLE = 4


class WordEncoder(nn.Module):
    def __init__(self, checkpoint: Checkpoint, dtype: torch.dtype = torch.float32) -> None:
        super().__init__()
        self.checkpoint = checkpoint
        self.splitter = Splitter.of(checkpoint)
        self.model = _load(checkpoint, dtype)
        if max(checkpoint.layers) < shape_of(checkpoint.model)[0] and not checkpoint.format_1:
            _remove_final_norm(self.model, [self.splitter.first, self.splitter.unknown, self.splitter.last])
        # Tuning the source's pieces alone would pull them away from those of other languages.
        self.model.get_input_embeddings().requires_grad_(False)

    @property
    def cache_key(self) -> object:
        return self.checkpoint

    def __reduce__(self) -> tuple[Any, ...]:
        """A Hugging Face model does not survive pickling, so another process loads it anew and takes our weights."""
        weights = {name: weight.detach() for name, weight in self.named_parameters() if weight.requires_grad}
        return type(self), (self.checkpoint, self.model.dtype), (weights, self.model.training)

    def __setstate__(self, state: tuple[dict[str, Tensor], bool]) -> None:
        weights, training = state
        self.train(training).load_state_dict(weights, strict=False)

    def forward(self, sentences: Sequence[Sequence[str]], frozen: bool = False) -> Tensor:
        """Return `[word, size]`, the mean over each word's pieces, with the sentences end to end.

        `frozen` gives up gradients, which lets the cores take a batch each.
        """
        batches, device = list(self._batches(sentences)), self.model.device
        encoded = (
            map_over_cores(torch.no_grad()(self._encode), batches, device) if frozen else map(self._encode, batches)
        )
        return word_means(encoded, sum(map(len, sentences)), self.checkpoint.size, device)

    def _batches(self, sentences: Sequence[Sequence[str]]) -> Iterator[list[Window]]:
        by_width = defaultdict(list)
        for window in self.splitter.windows(sentences, self.model.config.max_position_embeddings):
            by_width[_width(window)].append(window)
        for width, windows in by_width.items():
            step = max(1, _BATCH_PIECES * (16 if self.model.device.type == "cuda" else 1) // width)
            yield from (windows[start : start + step] for start in range(0, len(windows), step))

    def _encode(self, windows: Sequence[Window]) -> tuple[Tensor, Tensor]:
        width = _width(windows[0])

        def padded(rows: Iterator[list[int]]) -> Tensor:
            return torch.tensor([row + [-1] * (width - len(row)) for row in rows], device=self.model.device)

        pieces = padded(window.pieces for window in windows)
        real = pieces >= 0
        pieces = pieces.where(real, self.splitter.padding)
        states = self.model(input_ids=pieces, attention_mask=real, output_hidden_states=True).hidden_states
        mixed = torch.stack([states[layer] for layer in self.checkpoint.layers]).float().mean(0)
        return mixed.flatten(0, 1), padded(window.words for window in windows).flatten()


def word_means(encoded: Iterable[tuple[Tensor, Tensor]], words: int, size: int, device: torch.device) -> Tensor:
    """Return `[word, size]`, from batches of pieces' states and the word of each piece, which is -1 for none."""
    sums = torch.zeros(words + 1, size, device=device)  # the extra last row collects what belongs to no word
    counts = sums.new_zeros(len(sums))
    for states, owners in encoded:
        rows = owners % len(sums)
        sums.index_add_(0, rows, states)
        counts.index_add_(0, rows, counts.new_ones(len(rows)))
    return sums[:-1].div_(counts[:-1, None])


def check_finite(weights: Mapping[str, Tensor]) -> None:
    for name, weight in weights.items():
        if weight.numel() and not all(extreme.isfinite() for extreme in weight.detach().aminmax()):
            raise ValueError(f"its weights are damaged: {name} holds NaN or infinity")


def _width(window: Window) -> int:
    """Return the length with padding. It depends on no other window, so neighbours cannot change the rounding."""
    return math.ceil(len(window.pieces) / _PAD_TO_MULTIPLE) * _PAD_TO_MULTIPLE


def _load(checkpoint: Checkpoint, dtype: torch.dtype) -> Any:
    from transformers import AutoConfig, AutoModel

    with loading(checkpoint.model) as place:
        config = AutoConfig.from_pretrained(place, trust_remote_code=False)
        config.num_hidden_layers = max(checkpoint.layers)  # the later layers are never run
        model, report = AutoModel.from_pretrained(
            place,
            config=config,
            dtype=dtype,
            use_safetensors=True,
            trust_remote_code=False,
            ignore_mismatched_sizes=True,
            output_loading_info=True,
        )
        model.pooler = None
        # The library fills these with random numbers.
        unread = {*report["missing_keys"], *(name for name, *_ in report["mismatched_keys"])}
        if missing := sorted(unread & model.state_dict().keys()):
            raise ValueError(f"{len(missing)} of its weights are missing or of the wrong shape, such as {missing[0]}")
        check_finite(dict(model.named_parameters()))
    return model


def _remove_final_norm(model: Any, pieces: list[int]) -> None:
    """Remove the norm that a pre-norm model puts after its last layer, which is not meant for the last one kept.

    Its name differs from model to model, so it is found as the norm outside the layers that gives the model's output.
    """
    norms = {
        name: module
        for name, module in model.named_modules()
        if type(module).__name__.endswith("Norm") and not any(part.isdigit() for part in name.split("."))
    }
    outputs: dict[nn.Module, Tensor] = {}
    hooks = [
        norm.register_forward_hook(lambda norm, _, output: outputs.update({norm: output})) for norm in norms.values()
    ]
    with torch.no_grad():
        final = model(input_ids=torch.tensor([pieces])).last_hidden_state
    for hook in hooks:
        hook.remove()
    for name, norm in norms.items():
        if norm in outputs and torch.equal(outputs[norm], final):
            model.set_submodule(name, nn.Identity())
