"""What a student is made of: its teacher's network, narrowed, and the hashes of its letters."""

import zlib

import pytest
import torch

from treeshift.parsing.clues.spelling import NGRAMS, ngram_hashes
from treeshift.parsing.decoders.graph import GraphConfig
from treeshift.parsing.embedding import Inputs
from treeshift.parsing.encoders.rnn import RNNConfig
from treeshift.parsing.narrowing import Widths, narrowed
from treeshift.parsing.network import Architecture, Network
from treeshift.recipes.pooling.distillation import DistillationConfig
from treeshift.treebank.arrays import Vocabulary

VOCABULARY = Vocabulary(("NOUN", "VERB"), ("root", "obj"))


def wide_network():
    torch.manual_seed(0)
    architecture = Architecture(
        Inputs(tag_size=4, letter_size=4, ngram_buckets=9),
        RNNConfig(name="rnn", dropout=0, hidden=5, layers=2),
        GraphConfig(name="graph", dropout=0, label_size=3, arc_size=3),
    )
    return Network(architecture, VOCABULARY).requires_grad_(False)


def test_narrowing_drops_the_lstms_units_that_nothing_reads():
    wide, unread = wide_network(), {"rightward": [0, 3], "leftward": [1, 2]}
    for name, weight in wide.named_parameters():
        if "weight_hh" in name:
            weight[:, unread[name.split(".")[1]]] = 0
        elif weight.ndim == 2 and weight.size(1) == wide.encoder.size:
            weight[:, unread["rightward"] + [5 + unit for unit in unread["leftward"]]] = 0

    narrow = narrowed(wide, Widths(hidden=3, arc=9, label=9), VOCABULARY)
    assert narrow.encoder.size == 6
    inputs, mask = torch.randn(2, 4, wide.embedding.size), torch.ones(2, 4, dtype=torch.bool)
    torch.testing.assert_close(*(net.tagger(net.encoder(inputs, mask)) for net in (narrow, wide)))


def test_narrowing_drops_the_scorers_units_that_nothing_reads():
    wide = wide_network()
    for scorer in (wide.decoder, wide.labeler):
        weight, bias = scorer.bilinear.weight.normal_().view(-1, 3, 3), scorer.bilinear.bias.view(-1, 3)
        weight[:, 0] = bias[:, 0] = weight[..., 1] = 0  # the head's first unit, and the dependent's second
    wide.labeler.linear.weight[:, 1] = 0

    narrow = narrowed(wide, Widths(hidden=5, arc=2, label=2), VOCABULARY)
    assert (narrow.architecture.decoder.arc_size, narrow.architecture.decoder.label_size) == (2, 2)
    inputs, mask = torch.randn(2, 4, wide.embedding.size), torch.ones(2, 4, dtype=torch.bool)

    def scores(network):
        encoded, heads = network.encoder(inputs, mask), torch.tensor([[2, 0, 2], [0, 1, 1]])
        return network.decoder.arc_scores(encoded, mask[:, 1:]), network.labeler(encoded, heads)

    torch.testing.assert_close(scores(narrow), scores(wide))


@pytest.mark.parametrize(("words", "epochs"), [(100, 25), (20_000, 13), (200_000, 3), (1_000_000, 2), (9_000_000, 1)])
def test_a_longer_text_gets_fewer_epochs_but_is_always_read_whole(words, epochs):
    assert DistillationConfig().epochs_for(words) == epochs


def test_ngrams_are_hashed_as_saved_models_expect():
    ngrams = ["<slovo>", "<s", "o>", "<sl", "vo>", "<slo", "ovo>", "<slov", "lovo>", "slov", "lovo"]
    hashes = [zlib.crc32(ngram.encode()) >> 1 | 1 << 30 for ngram in ngrams]
    assert ngram_hashes(["Слово"]).tolist() == [hashes + [0] * (NGRAMS - len(hashes))]
