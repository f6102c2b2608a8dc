import pytest
import torch
from trees import VOCABULARY

from treeshift.parsing.decoders import graph, stack
from treeshift.parsing.encoders import rnn, selfatt
from treeshift.parsing.ensemble import Member
from treeshift.parsing.features import pretrained, tags
from treeshift.parsing.network import Architecture, Network
from treeshift.parsing.parser import Parser

ENCODERS = {
    "rnn": rnn.RNNConfig(name="rnn", dropout=0.1, hidden=12, layers=2),
    "selfatt": selfatt.SelfAttentionConfig(
        name="selfatt", dropout=0.1, layers=2, heads=2, head_size=6, feed_forward=16, max_distance=3
    ),
}
DECODERS = {
    "graph": graph.GraphConfig(name="graph", dropout=0.1, label_size=6, arc_size=16),
    "stack": stack.StackConfig(name="stack", dropout=0.1, label_size=6, arc_size=16, input_size=12, hidden=16, beam=3),
}


@pytest.fixture(params=ENCODERS)
def encoder(request):
    return request.param


@pytest.fixture(params=DECODERS)
def decoder(request):
    return request.param


@pytest.fixture(params=["tags", "frozen", "tuned"])
def features(request):
    return request.param


@pytest.fixture
def parser_of(request):
    """Makes a small fp32 parser with random weights."""

    def make(encoder="rnn", decoder="graph", features="tags"):
        settings = tags.TagsConfig(name="tags", tag_size=12)
        if features != "tags":
            model = str(request.getfixturevalue("tiny_encoder"))
            tuned = features == "tuned"
            settings = pretrained.PretrainedConfig(
                name="pretrained", tag_size=6, model=model, projection=6, fine_tune=tuned
            )
        embedder = settings.embedder("target", None, torch.device("cpu"))
        torch.manual_seed(0)
        network = Network(Architecture(settings.inputs(embedder), ENCODERS[encoder], DECODERS[decoder]), VOCABULARY)
        for scorer in network.decoder, network.labeler:  # they start at zero, where every tree ties
            torch.nn.init.normal_(scorer.bilinear.weight)
        mean = embedder.vectors([["some", "text"]]).mean(0).astype("float32") if embedder else None
        return Parser(VOCABULARY, [Member(network.eval())], embedder, mean, exact=True)

    return make
