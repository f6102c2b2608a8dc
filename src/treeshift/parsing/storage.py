"""A model is a folder of JSON and safetensors. Opening one runs nothing that it contains."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file

from treeshift.parsing.embedders.transformer import Checkpoint
from treeshift.parsing.embedding import Inputs
from treeshift.parsing.network import DECODERS, ENCODERS, FEATURES, Architecture, DecoderConfig, EncoderConfig, Network
from treeshift.parsing.parser import Member, Parser
from treeshift.runtime import plugins
from treeshift.runtime.devices import own_random_state, pick_device
from treeshift.runtime.errors import InputError
from treeshift.runtime.files import atomic, write_json
from treeshift.runtime.tensors import save_tensors
from treeshift.treebank.arrays import Vocabulary

FORMAT = 1
_DESCRIPTION = "model.json"
_WEIGHTS = "model.safetensors"


def save(parser: Parser, folder: Path) -> None:
    arrays = {"mean": parser.mean, "arc_bias": parser.arc_bias}
    tensors = {name: torch.tensor(array) for name, array in arrays.items() if array is not None}
    for index, member in enumerate(parser.members):
        tensors |= {f"{index}.{name}": weight for name, weight in trained_weights(member.network).items()}
    with atomic(folder) as draft:
        draft.mkdir()
        description = {
            "format": FORMAT,
            **asdict(parser.vocabulary),
            "lexicon": parser.embedder.save(draft) if parser.embedder else None,
            "members": [
                {"arc_weight": arcs, "label_weight": labels, **asdict(network.architecture)}
                for network, arcs, labels in parser.members
            ],
        }
        write_json(draft / _DESCRIPTION, description)
        save_tensors(tensors, draft / _WEIGHTS)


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


def _load(folder: Path, device: torch.device) -> Parser:
    description = json.loads((folder / _DESCRIPTION).read_text(encoding="utf-8"))
    if description["format"] > FORMAT:
        raise InputError(f"the model has format {description['format']}, so it needs a newer treeshift")
    vocabulary = Vocabulary(tuple(description["tags"]), tuple(description["relations"]))
    tensors = load_file(folder / _WEIGHTS)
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
    mean, arc_bias = (tensors[name].numpy() if name in tensors else None for name in ("mean", "arc_bias"))
    return Parser(vocabulary, members, embedder, mean, arc_bias, device)


def _architecture(member: dict[str, Any]) -> Architecture:
    inputs, encoder, decoder = member["inputs"], member["encoder"], member["decoder"]
    tuned = inputs["tuned"] and Checkpoint.of(inputs["tuned"]["model"], inputs["tuned"]["layers"])
    return Architecture(
        Inputs(**inputs | {"tuned": tuned}),
        plugins.find_class(ENCODERS, encoder["name"], EncoderConfig)(**encoder),
        plugins.find_class(DECODERS, decoder["name"], DecoderConfig)(**decoder),
    )
