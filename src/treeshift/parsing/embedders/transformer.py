"""A Hugging Face encoder that gives one vector a word, for sentences of any length."""

import functools
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Self

import torch
from torch import Tensor, nn

from treeshift.runtime.devices import map_over_cores, own_random_state
from treeshift.runtime.errors import InputError
from treeshift.runtime.files import user_path

_BATCH_PIECES = 1024
_MAX_WINDOW = 256
_MAX_PIECES_A_WORD = 24
_PAD_TO_MULTIPLE = 4


@dataclass(frozen=True)
class Checkpoint:
    """A model's name or folder, the layers whose outputs are averaged, and their width."""

    model: str
    layers: tuple[int, ...]
    size: int

    @classmethod
    def of(cls, model: str, layers: Sequence[int] | None = None) -> Self:
        """Look the model up. By default it is read at the layer two thirds of the way up, where syntax is best."""
        if (folder := user_path(model)).is_dir():
            model = str(folder.resolve())
        config = _config(model)
        depth = config.num_hidden_layers
        layers = tuple(layers or [math.ceil(2 * depth / 3)])
        if max(layers) > depth:
            raise InputError(f"{model} has {depth} layers, so layer {max(layers)} cannot be read")
        return cls(model, layers, config.hidden_size)


def local_files(model: str) -> list[Path]:
    """Return the files of a model in a folder, which can change under the same name."""
    return sorted(user_path(model).glob("*.*"))


class _Window(NamedTuple):
    pieces: list[int]
    words: list[int]  # the word that each piece counts toward, or -1 for context and special pieces

    @property
    def width(self) -> int:
        """The length with padding. It depends on no other window, so neighbours cannot change the rounding."""
        return math.ceil(len(self.pieces) / _PAD_TO_MULTIPLE) * _PAD_TO_MULTIPLE


class WordEncoder(nn.Module):
    def __init__(self, checkpoint: Checkpoint, dtype: torch.dtype = torch.float32) -> None:
        from transformers import AutoModel, AutoTokenizer

        super().__init__()
        self.checkpoint = checkpoint
        with _loading(checkpoint.model) as place:
            self.tokenizer = AutoTokenizer.from_pretrained(place, trust_remote_code=False, split_special_tokens=True)
            _check(self.tokenizer)
            self.model = AutoModel.from_pretrained(
                place,
                num_hidden_layers=max(checkpoint.layers),  # the later layers are never run
                dtype=dtype,
                use_safetensors=True,
                trust_remote_code=False,
            )
        self.model.pooler = None
        # Tuning the source's pieces alone would pull them away from those of other languages.
        self.model.get_input_embeddings().requires_grad_(False)
        self.window = min(_MAX_WINDOW, self.model.config.max_position_embeddings - 4)

    @property
    def cache_key(self) -> object:
        return self.checkpoint, local_files(self.checkpoint.model)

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
        # The extra last row collects what belongs to no word.
        sums = torch.zeros(sum(map(len, sentences)) + 1, self.checkpoint.size, device=device)
        counts = sums.new_zeros(len(sums))
        for states, words in encoded:
            rows = words % len(sums)
            sums.index_add_(0, rows, states)
            counts.index_add_(0, rows, counts.new_ones(len(rows)))
        return sums[:-1] / counts[:-1, None]

    def _batches(self, sentences: Sequence[Sequence[str]]) -> Iterator[list[_Window]]:
        by_width = defaultdict(list)
        for window in self._windows(sentences):
            by_width[window.width].append(window)
        for width, windows in by_width.items():
            step = max(1, _BATCH_PIECES * (16 if self.model.device.type == "cuda" else 1) // width)
            yield from (windows[start : start + step] for start in range(0, len(windows), step))

    def _encode(self, windows: Sequence[_Window]) -> tuple[Tensor, Tensor]:
        width = windows[0].width

        def padded(rows: Iterator[list[int]]) -> Tensor:
            return torch.tensor([row + [-1] * (width - len(row)) for row in rows], device=self.model.device)

        pieces = padded(window.pieces for window in windows)
        real = pieces >= 0
        pieces = pieces.where(real, self.tokenizer.pad_token_id)
        states = self.model(input_ids=pieces, attention_mask=real, output_hidden_states=True).hidden_states
        mixed = torch.stack([states[layer] for layer in self.checkpoint.layers]).float().mean(0)
        return mixed.flatten(0, 1), padded(window.words for window in windows).flatten()

    def _windows(self, sentences: Sequence[Sequence[str]]) -> Iterator[_Window]:
        """Cut sentences into windows. Each piece counts in one, with a quarter window of context on each side."""
        pieces_of = self._pieces({form for sentence in sentences for form in sentence})
        first, last = self.tokenizer.cls_token_id, self.tokenizer.sep_token_id
        margin = self.window // 4
        first_word = 0
        for sentence in sentences:
            pieces = [piece for form in sentence for piece in pieces_of[form]]
            words = [word for word, form in enumerate(sentence, first_word) for _ in pieces_of[form]]
            first_word += len(sentence)
            done = 0
            while done < len(pieces):
                start = max(0, done - margin)
                end = min(len(pieces), start + self.window)
                until = end if end == len(pieces) else end - margin
                owners = [-1] * (1 + done - start) + words[done:until] + [-1] * (end - until + 1)
                yield _Window([first, *pieces[start:end], last], owners)
                done = until

    def _pieces(self, forms: set[str]) -> dict[str, list[int]]:
        split = self.tokenizer(list(forms), add_special_tokens=False) if forms else {}
        unknown = [self.tokenizer.unk_token_id]
        return {
            f: ids[:_MAX_PIECES_A_WORD] or unknown for f, ids in zip(forms, split.get("input_ids", ()), strict=True)
        }


def _check(tokenizer: Any) -> None:
    if len(tokenizer) <= len(tokenizer.all_special_ids):  # the library makes an empty one where it finds no files
        raise ValueError("its tokenizer has no vocabulary. Save the tokenizer beside the weights")
    if None in (tokenizer.cls_token_id, tokenizer.sep_token_id, tokenizer.pad_token_id, tokenizer.unk_token_id):
        raise ValueError("it must be of BERT's kind, with tokens for CLS, SEP, padding and unknown pieces")


def _downloaded(name: str) -> str | None:
    """Return the model's folder in the hub's cache, if it is all there. `local_files_only` still sends a request."""
    from huggingface_hub import try_to_load_from_cache

    files = [try_to_load_from_cache(name, file) for file in ("config.json", "tokenizer.json", "model.safetensors")]
    return str(Path(str(files[0])).parent) if all(isinstance(file, str) for file in files) else None


@functools.cache
def _config(model: str) -> Any:
    from transformers import AutoConfig

    with _loading(model) as place:
        return AutoConfig.from_pretrained(place, trust_remote_code=False)


@contextmanager
def _loading(model: str) -> Iterator[str]:
    """Yield what to pass to `from_pretrained`, and put its errors in one line."""
    from transformers.utils import logging

    verbosity, had_progress_bar = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()  # it would list every weight of the layers that are left out
    logging.disable_progress_bar()
    try:
        with own_random_state():  # it draws weights before it replaces them
            yield model if Path(model).is_dir() else _downloaded(model) or model
    except (OSError, ValueError) as error:
        raise InputError(f"cannot load the encoder '{model}': {str(error).splitlines()[0]}") from error
    finally:
        logging.set_verbosity(verbosity)
        if had_progress_bar:
            logging.enable_progress_bar()
