"""Fit a trained network to one language: to the encoders that know it, and to the relations that its linguist uses."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace

import torch

from treeshift.parsing.network import Network
from treeshift.runtime.devices import own_random_state
from treeshift.treebank.arrays import Vocabulary
from treeshift.treebank.relations import relation_of


def specialised(network: Network, encoders: Sequence[int], old: Vocabulary, new: Vocabulary) -> Network:
    """Return a copy that reads these of its encoders, which may repeat, and that scores the relations of `new`.

    A new relation starts as a copy of its universal relation, or else of the last one, but is less likely.
    """
    inputs = network.architecture.inputs
    inputs = replace(inputs, encoder_sizes=tuple(inputs.encoder_sizes[index] for index in encoders))
    with own_random_state():
        copy = Network(replace(network.architecture, inputs=inputs), new)

    weights = {name: weight for name, weight in network.state_dict().items() if ".projections." not in name}
    for place, index in enumerate(encoders):
        for name, weight in network.embedding.get_submodule(f"projections.{index}").state_dict().items():
            weights[f"embedding.projections.{place}.{name}"] = weight
    ids = {relation: index for index, relation in enumerate(old.relations)}
    models = [ids.get(relation, ids.get(relation_of(relation), len(ids) - 1)) for relation in new.relations]
    for name in ("bilinear.weight", "bilinear.bias", "linear.weight", "linear.bias"):
        by_relation = weights[f"labeler.{name}"].unflatten(0, (len(ids), -1))
        weights[f"labeler.{name}"] = by_relation[models].flatten(0, 1)
    weights["labeler.linear.bias"][len(ids) :] -= 1
    copy.load_state_dict(weights)
    return copy


def without_ngrams(network: Network) -> Network:
    """Return a copy that has forgotten what each n-gram of letters stands for, and can learn that anew."""
    forgetful = deepcopy(network)
    torch.nn.init.zeros_(forgetful.get_parameter("embedding.ngrams.weight"))
    return forgetful


def without_encoders(network: Network, word_dropout: float, vocabulary: Vocabulary) -> Network:
    """Return a copy that reads no word vectors, and that is trained with this dropout of words."""
    inputs = replace(network.architecture.inputs, encoder_sizes=(), projection=0, word_dropout=word_dropout)
    with own_random_state():
        copy = Network(replace(network.architecture, inputs=inputs), vocabulary)
    # The vectors are the first features of a word, so whatever reads a word loses its first columns.
    weights = network.state_dict()
    copy.load_state_dict({name: weights[name][..., -own.size(-1) :] for name, own in copy.state_dict().items()})
    return copy
