"""Make a trained network smaller, by keeping the units of each layer that the next one weighs most."""

import re
from dataclasses import dataclass, replace

import torch
from torch import Tensor

from treeshift.parsing.decoders.graph import GraphConfig
from treeshift.parsing.encoders.rnn import RNNConfig
from treeshift.parsing.network import Network
from treeshift.runtime.bounds import Count
from treeshift.runtime.devices import own_random_state
from treeshift.treebank.arrays import Vocabulary

_GATES = 4  # of an LSTM
_READS_ENCODING = re.compile(r"(tagger|(decoder|labeler)\.as_\w+\.0)\.weight")


@dataclass(frozen=True, kw_only=True)
class Widths:
    """The most units that each LSTM, the arc scorer and the labeler keep."""

    hidden: Count
    arc: Count
    label: Count


def narrowed(network: Network, widths: Widths, vocabulary: Vocabulary) -> Network:
    """Return a copy with at most these widths. A network that is not LSTMs and a graph decoder is returned as it is."""
    encoder, decoder = network.architecture.encoder, network.architecture.decoder
    if not (isinstance(encoder, RNNConfig) and isinstance(decoder, GraphConfig)):
        return network
    encoder = replace(encoder, hidden=min(encoder.hidden, widths.hidden))
    decoder = replace(
        decoder, arc_size=min(decoder.arc_size, widths.arc), label_size=min(decoder.label_size, widths.label)
    )
    weights = network.state_dict()
    _narrow_biaffine(weights, "decoder", decoder.arc_size)
    _narrow_biaffine(weights, "labeler", decoder.label_size)
    _narrow_lstms(weights, encoder)
    with own_random_state():
        copy = Network(replace(network.architecture, encoder=encoder, decoder=decoder), vocabulary)
    copy.load_state_dict(weights)
    return copy


def _narrow_biaffine(weights: dict[str, Tensor], scorer: str, size: int) -> None:
    bilinear = weights[f"{scorer}.bilinear.weight"]
    bilinear = bilinear.unflatten(0, (-1, bilinear.size(1)))  # [relation, head's unit, dependent's unit]
    of_head, of_dependent = (bilinear.norm(dim=others).topk(size).indices for others in ((0, 2), (0, 1)))
    bias = weights[f"{scorer}.bilinear.bias"].view(bilinear.shape[:2])
    weights[f"{scorer}.bilinear.weight"] = bilinear[:, of_head][..., of_dependent].flatten(0, 1)
    weights[f"{scorer}.bilinear.bias"] = bias[:, of_head].flatten()
    for part in ("weight", "bias"):
        for name, units in ((f"{scorer}.as_head.0.{part}", of_head), (f"{scorer}.as_dependent.0.{part}", of_dependent)):
            weights[name] = weights[name][units]
    if (linear := f"{scorer}.linear.weight") in weights:
        weights[linear] = weights[linear][:, of_dependent]


def _narrow_lstms(weights: dict[str, Tensor], config: RNNConfig) -> None:
    readers = [name for name in weights if _READS_ENCODING.fullmatch(name)]
    for layer in reversed(range(config.layers)):
        lstms = [f"encoder.{direction}.{layer}" for direction in ("rightward", "leftward")]
        importance = torch.cat([weights[name] for name in readers]).norm(dim=0).view(2, -1)  # [direction, unit]
        kept = importance.topk(config.hidden).indices
        for name in readers:
            weights[name] = weights[name][:, torch.cat([kept[0], importance.size(1) + kept[1]])]
        for lstm, units in zip(lstms, kept, strict=True):
            for name in (f"{lstm}.{part}_l0" for part in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")):
                weights[name] = weights[name].unflatten(0, (_GATES, -1))[:, units].flatten(0, 1)
            weights[f"{lstm}.weight_hh_l0"] = weights[f"{lstm}.weight_hh_l0"][:, units]
        readers = [f"{lstm}.weight_ih_l0" for lstm in lstms]
