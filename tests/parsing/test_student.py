"""What a student is made of: its teacher's network, narrowed, and the hashes of its letters."""

import zlib

import torch

from treeshift.parsing.clues.spelling import NGRAMS, ngram_hashes
from treeshift.parsing.decoders.graph import GraphConfig
from treeshift.parsing.embedding import Inputs
from treeshift.parsing.encoders.rnn import RNNConfig
from treeshift.parsing.network import Architecture, Network
from treeshift.parsing.specialising import narrowed
from treeshift.treebank.arrays import Vocabulary


@torch.no_grad()
def test_narrowing_drops_the_units_that_nothing_reads():
    torch.manual_seed(0)
    vocabulary = Vocabulary(("NOUN", "VERB"), ("root", "obj"))
    architecture = Architecture(
        Inputs(tag_size=4, letter_size=4, ngram_buckets=9),
        RNNConfig(name="rnn", dropout=0, hidden=5, layers=2),
        GraphConfig(name="graph", dropout=0, label_size=3, arc_size=3),
    )
    wide, unread = Network(architecture, vocabulary), {"rightward": [0, 3], "leftward": [1, 2]}
    for name, weight in wide.named_parameters():
        if "weight_hh" in name:
            weight[:, unread[name.split(".")[1]]] = 0
        elif weight.ndim == 2 and weight.size(1) == wide.encoder.size:
            weight[:, unread["rightward"] + [5 + unit for unit in unread["leftward"]]] = 0

    narrow = narrowed(wide, 3, vocabulary)
    assert narrow.encoder.size == 6
    inputs, mask = torch.randn(2, 4, wide.embedding.size), torch.ones(2, 4, dtype=torch.bool)
    for head in ("tagger", "decoder.as_head", "labeler.as_dependent"):
        torch.testing.assert_close(*(net.get_submodule(head)(net.encoder(inputs, mask)) for net in (narrow, wide)))


def test_ngrams_are_hashed_as_saved_models_expect():
    ngrams = ["<slovo>", "<s", "o>", "<sl", "vo>", "<slo", "ovo>", "<slov", "lovo>", "slov", "lovo"]
    hashes = [zlib.crc32(ngram.encode()) >> 1 | 1 << 30 for ngram in ngrams]
    assert ngram_hashes(["Слово"]).tolist() == [hashes + [0] * (NGRAMS - len(hashes))]
