"""Find a pretrained encoder's files, and tell whether they are those that a parser was trained with."""

import functools
import json
import math
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from logging import getLogger
from pathlib import Path
from typing import Any, Self

import xxhash
from safetensors import SafetensorError

from treeshift.runtime.devices import own_random_state
from treeshift.runtime.errors import InputError
from treeshift.runtime.files import user_path

log = getLogger(__name__)

WEIGHTS = "model.safetensors"
_VOCABULARIES = ("vocab.*", "merges.txt", "*.model", "bpe.codes", "added_tokens.json")
_TOKENIZER_SETTINGS = ("tokenizer_config.json", "special_tokens_map.json")


@dataclass(frozen=True)
class Digests:
    weights: str
    config: str
    tokenizer: str


@dataclass(frozen=True)
class Checkpoint:
    """A model's name or folder, the layers whose outputs are averaged, their width, and the digests of its files."""

    model: str
    layers: tuple[int, ...]
    size: int
    digests: Digests
    format_1: bool = False
    """Parsers of format 1 learnt from byte-level pieces with no space before a word, and from a pre-norm model's
    final norm. They must go on seeing the same."""

    @classmethod
    def of(cls, model: str, layers: Sequence[int] | None = None) -> Self:
        """Look the model up. By default it is read at the layer two thirds of the way up, where syntax is best."""
        if (folder := user_path(model)).is_dir():
            model = str(folder.resolve())
        with refusing(model):
            folder = folder_of(model)
            depth, size = shape_of(model)
            digests = _digests(folder)
        layers = tuple(layers or [math.ceil(2 * depth / 3)])
        if max(layers) > depth:
            raise InputError(f"{model} has {depth} layers, so layer {max(layers)} cannot be read")
        return cls(model, layers, size, digests)

    @classmethod
    def restore(cls, saved: Mapping[str, Any]) -> Self:
        """Invert `asdict`, and refuse an encoder that has changed since."""
        checkpoint = cls.of(saved["model"], saved["layers"])
        if "digests" not in saved:
            return replace(checkpoint, format_1=True)
        if changed := [part for part, now in asdict(checkpoint.digests).items() if now != saved["digests"][part]]:
            raise InputError(
                f"the {' and '.join(changed)} of the encoder '{checkpoint.model}' changed after this model was "
                "trained. Put back the encoder that it was trained with, or train it again"
            )
        return replace(checkpoint, format_1=saved["format_1"])


def folder_of(model: str) -> Path:
    """Return the folder that holds the model. One from the hub is downloaded if need be."""
    if (folder := user_path(model)).is_dir():
        return folder
    if folder.is_absolute():
        raise ValueError("there is no such folder. If a model's encoder has moved, correct its name in model.json")
    if not is_complete(model):
        _download(model)
    return Path(str(_in_hub_cache(model, "config.json"))).parent


def local_files(model: str) -> list[Path]:
    """Return the files of a model in a folder, which can change under the same name."""
    return sorted(user_path(model).glob("*.*"))


def is_complete(name: str) -> bool:
    """Return whether the hub's cache has all of the model. `local_files_only` would still send a request."""
    return all(_in_hub_cache(name, file) for file in ("config.json", "tokenizer.json", WEIGHTS))


def read_settings(file: Path) -> dict[str, Any]:
    return dict(json.loads(file.read_bytes())) if file.is_file() else {}


def shape_of(model: str) -> tuple[int, int]:
    """Return the number of layers and their width."""
    config = read_settings(folder_of(model) / "config.json")
    if config.keys() >= {"num_hidden_layers", "hidden_size"}:
        return config["num_hidden_layers"], config["hidden_size"]
    from transformers import AutoConfig  # it knows other names for them

    with loading(model) as place:
        known = AutoConfig.from_pretrained(place, trust_remote_code=False)
    return known.num_hidden_layers, known.hidden_size


@contextmanager
def refusing(model: str) -> Iterator[None]:
    """Put the errors of reading a model in one line."""
    try:
        yield
    except InputError:
        raise
    except SafetensorError as error:
        raise InputError(f"cannot load the encoder '{model}': its weights are damaged ({error})") from error
    except (OSError, ValueError) as error:
        raise InputError(f"cannot load the encoder '{model}': {str(error).strip().splitlines()[0]}") from error


@contextmanager
def loading(model: str, *, with_progress: bool = False) -> Iterator[str]:
    """Yield what to pass to `from_pretrained`, and keep that quiet."""
    from transformers.utils import logging

    verbosity, had_progress_bar = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()  # it would list every weight of the layers that are left out
    if not with_progress:
        logging.disable_progress_bar()
    try:
        with refusing(model), own_random_state():  # it draws weights before it replaces them
            yield str(folder_of(model)) if Path(model).is_dir() or is_complete(model) else model
    finally:
        logging.set_verbosity(verbosity)
        if had_progress_bar:
            logging.enable_progress_bar()


def _in_hub_cache(name: str, file: str) -> str | None:
    from huggingface_hub import try_to_load_from_cache

    found = try_to_load_from_cache(name, file)
    return found if isinstance(found, str) else None


@functools.cache
def _download(name: str) -> None:
    from transformers import AutoModel, AutoTokenizer

    log.info("Downloading the encoder %s", name)
    with loading(name, with_progress=sys.stderr.isatty()):
        AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        AutoModel.from_pretrained(name, use_safetensors=True, trust_remote_code=False)


def _digests(folder: Path) -> Digests:
    def of_files(files: Sequence[Path]) -> str:
        return "".join(_file_digest(file, file.stat().st_size, file.stat().st_ctime_ns) for file in sorted(files))

    def of_settings(*names: str) -> str:
        settings = [read_settings(folder / name) | {"transformers_version": None} for name in names]
        return json.dumps(settings, sort_keys=True)

    weights = list(folder.glob("model*.safetensors"))
    if not weights and folder.parent.name == "snapshots":  # the hub keeps converted weights in another revision
        weights = list(folder.parent.glob("*/model*.safetensors"))
    vocabulary = list(folder.glob("tokenizer.json")) or [file for name in _VOCABULARIES for file in folder.glob(name)]
    parts = of_files(weights), of_settings("config.json"), of_files(vocabulary) + of_settings(*_TOKENIZER_SETTINGS)
    return Digests(*(xxhash.xxh3_128_hexdigest(part.encode()) for part in parts))


@functools.cache
def _file_digest(path: Path, *version: int) -> str:
    """Return a hash that is several times as fast as SHA-256, since every parse waits for it to cover a gigabyte."""
    state = xxhash.xxh3_128()
    with path.open("rb") as file:
        while block := file.read(1 << 18):
            state.update(block)
    return state.hexdigest()
