"""A model is a folder of JSON and safetensors. Opening one runs nothing that it contains."""

import hashlib
import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file

from treeshift.parsing.embedders.checkpoint import Checkpoint
from treeshift.parsing.embedding import Inputs
from treeshift.parsing.ensemble import Member
from treeshift.parsing.inference.calibration import Calibration
from treeshift.parsing.network import DECODERS, ENCODERS, FEATURES, Architecture, DecoderConfig, EncoderConfig, Network
from treeshift.parsing.parser import Parser
from treeshift.parsing.word_reader import WordReader
from treeshift.runtime import plugins
from treeshift.runtime.devices import own_random_state, pick_device
from treeshift.runtime.digests import file_digest
from treeshift.runtime.errors import InputError
from treeshift.runtime.files import atomic, write_json
from treeshift.runtime.tensors import save_tensors
from treeshift.text.splitter import Splitter
from treeshift.treebank.arrays import Vocabulary

FORMAT = 2
_DESCRIPTION = "model.json"
_WEIGHTS = "model.safetensors"
_TAGGER = "tagger"
# What a description of format 1 leaves unsaid.
_FORMAT_1: dict[str, Any] = {
    "rules": False, "calibration": {}, "files": {}, "reader": None, "encoders": [], "splitter": None, "tagger": False,
}  # fmt: skip


def save(parser: Parser, folder: Path) -> None:
    arrays = {"mean": parser.mean, "arc_bias": parser.arc_bias}
    tensors = {name: torch.tensor(array) for name, array in arrays.items() if array is not None}
    for index, member in enumerate(parser.members):
        tensors |= {f"{index}.{name}": _compact(weight) for name, weight in trained_weights(member.network).items()}
    with atomic(folder) as draft:
        draft.mkdir()
        description: dict[str, Any] = {
            "format": FORMAT,
            **asdict(parser.vocabulary),
            "lexicon": parser.embedder.save(draft) if parser.embedder else None,
            "reader": parser.reader.save(draft) if parser.reader else None,
            "encoders": [view.embedder.save(draft) for view in parser.reader.views] if parser.reader else [],
            "splitter": parser.splitter.to_json() if parser.splitter else None,
            "tagger": bool(parser.tagger),
            "rules": parser.rules,
            "calibration": asdict(parser.calibration),
            "members": [
                {"arc_weight": arcs, "label_weight": labels, **asdict(network.architecture)}
                for network, arcs, labels in parser.members
            ],
        }
        save_tensors(tensors, draft / _WEIGHTS)
        description["files"] = {file.name: file_digest(file) for file in sorted(draft.iterdir())}
        write_json(draft / _DESCRIPTION, description | {"digest": _digest_of(description)})
        if parser.tagger:
            save(parser.tagger, draft / _TAGGER)


def load(folder: Path, device: str = "auto") -> Parser:
    if not (folder / _DESCRIPTION).is_file():
        hint = f". Did you mean {folder / 'model'}?" if (folder / "model").is_dir() else ""
        raise InputError(f"{folder}: not a model, since it has no {_DESCRIPTION}{hint}")
    chosen = pick_device(device)
    try:
        return _load(folder, chosen)
    except InputError as error:
        raise InputError(f"{folder}: {error}") from error
    except (OSError, SafetensorError, ValueError, LookupError, TypeError, AttributeError, RuntimeError) as error:
        raise InputError(f"{folder}: the model is damaged ({type(error).__name__}: {error})") from error


def trained_weights(network: torch.nn.Module) -> dict[str, torch.Tensor]:
    """Return all weights but the frozen parts of a pretrained encoder, which its name brings back."""
    # Cloned, because cuDNN keeps an LSTM's weights in one shared buffer.
    return {name: weight.detach().cpu().clone() for name, weight in network.named_parameters() if weight.requires_grad}


def restore(network: torch.nn.Module, weights: dict[str, torch.Tensor]) -> None:
    """Load what `trained_weights` returned."""
    if weights.keys() != {name for name, weight in network.named_parameters() if weight.requires_grad}:
        raise ValueError("the weights are not those of this architecture")
    network.load_state_dict(weights, strict=False)


def _compact(weight: torch.Tensor) -> torch.Tensor:
    """Return the weight in 16 bits if that loses nothing."""
    return weight.half() if weight.half().to(weight.dtype).equal(weight) else weight


def _load(folder: Path, device: torch.device) -> Parser:
    description = json.loads((folder / _DESCRIPTION).read_text(encoding="utf-8"))
    if description["format"] > FORMAT:
        raise InputError(f"the model has format {description['format']}, so it needs a newer treeshift")
    description = _FORMAT_1 | description
    _verify(folder, description)
    vocabulary = Vocabulary(tuple(description["tags"]), tuple(description["relations"]))
    tensors = load_file(folder / _WEIGHTS)
    if not all(tensor.isfinite().all() for tensor in tensors.values()):
        raise InputError("the model is damaged: some of its weights are not numbers")
    members = []
    for index, member in enumerate(description["members"]):
        weights = {name.partition(".")[2]: value for name, value in tensors.items() if name.startswith(f"{index}.")}
        with own_random_state():
            network = Network(_architecture(member), vocabulary)
        restore(network, weights)
        members.append(Member(network, float(member["arc_weight"]), float(member["label_weight"])))
    if not members:
        raise ValueError("it has no network")
    words = description["lexicon"]
    embedder = plugins.find(FEATURES, words["name"]).load(folder, words, device) if words else None
    encoders = [plugins.find(FEATURES, one["name"]).load(folder, one, device) for one in description["encoders"]]
    mean, arc_bias = (tensors[name].numpy() if name in tensors else None for name in ("mean", "arc_bias"))
    return Parser(
        vocabulary,
        members,
        embedder,
        mean,
        arc_bias,
        device,
        rules=description["rules"],
        calibration=Calibration(**description["calibration"]),
        reader=description["reader"] and WordReader.load(folder, description["reader"], encoders),
        tagger=_load(folder / _TAGGER, device) if description["tagger"] else None,
        splitter=description["splitter"] and Splitter.from_json(description["splitter"]),
    )


def _verify(folder: Path, description: dict[str, Any]) -> None:
    """Refuse a model that is not as it was saved."""
    if (description["format"] > 1 or "digest" in description) and description["digest"] != _digest_of(description):
        raise InputError(f"the model is damaged: {_DESCRIPTION} has changed since it was saved")
    for name, expected in description["files"].items():
        if file_digest(folder / Path(name).name) != expected:
            raise InputError(f"the model is damaged: {name} has changed since it was saved. Copy or train it again")


def _digest_of(description: dict[str, Any]) -> str:
    """Hash a description but for its encoders, where a user may have to correct the name of a moved folder."""
    fixed = {key: value for key, value in description.items() if key not in ("digest", "lexicon", "encoders")}
    unnamed = json.loads(json.dumps(fixed), object_hook=_without_encoder_name)
    return hashlib.sha256(json.dumps(unnamed, sort_keys=True).encode()).hexdigest()


def _without_encoder_name(entry: dict[str, Any]) -> dict[str, Any]:
    """A fine-tuned encoder is named among its network's inputs, and is known by its digests."""
    return entry | {"model": None} if "digests" in entry else entry


def _architecture(member: dict[str, Any]) -> Architecture:
    inputs, encoder, decoder = member["inputs"], member["encoder"], member["decoder"]
    tuned = inputs["tuned"] and Checkpoint.restore(inputs["tuned"])
    return Architecture(
        Inputs(**inputs | {"tuned": tuned, "encoder_sizes": tuple(inputs.get("encoder_sizes", ()))}),
        plugins.find_class(ENCODERS, encoder["name"], EncoderConfig)(**encoder),
        plugins.find_class(DECODERS, decoder["name"], DecoderConfig)(**decoder),
    )
