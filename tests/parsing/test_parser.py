import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
import torch
from trees import all_trees, arrays_of, is_tree, random_trees, tree

import treeshift
from treeshift.parsing.dataset import Dataset
from treeshift.parsing.inference.mst import best_trees
from treeshift.runtime.errors import InputError
from treeshift.treebank.sentence import UPOS

CONLLU = """\
# sent_id = 1
# a free comment
1-2\tdon't\t_\t_\t_\t_\t_\t_\t_\tSpaceAfter=No
1\tdo\tdo\tAUX\tVB\tMood=Imp\t3\taux\t3:aux\tbare
2\tn't\tnot\tPART\tRB\t_\t3\tadvmod\t3:advmod\t_
3\tgo on\tgo\tVERB\tVB\t_\t0\troot\t0:root\tA=b
3.1\tgo\tgo\tVERB\t_\t_\t_\t_\t3:conj\t_

"""


def gold_dataset(parser, trees):
    return replace(parser.dataset(trees), trees=arrays_of(trees))


@torch.no_grad()
def test_a_sentence_scores_the_same_in_any_batch(parser_of, encoder, decoder, features):
    parser, trees = parser_of(encoder, decoder, features), random_trees(0, 6)
    network = parser.members[0].network
    together = gold_dataset(parser, trees).batch(np.arange(6))
    alone = [gold_dataset(parser, [sentence]).batch(np.arange(1)) for sentence in trees]
    for encoded, batch in zip(network.encode(together), alone, strict=True):
        torch.testing.assert_close(encoded[: 1 + batch.mask.size(1)], network.encode(batch)[0], atol=1e-4, rtol=0)
    total = sum(network.loss(batch) * batch.mask.sum() for batch in alone)
    torch.testing.assert_close(network.loss(together) * together.mask.sum(), total, atol=0, rtol=1e-5)
    assert parser.parse(trees) == [parser.parse([sentence])[0] for sentence in trees]


def test_batches_shared_among_cores_parse_as_on_one(parser_of, decoder, features, on_three_cores, monkeypatch):
    monkeypatch.setattr("treeshift.parsing.parser._CPU_BATCH_WORDS", 30)
    monkeypatch.setattr("treeshift.parsing.parser._SMALL_PARSERS_BATCH_WORDS", 30)
    parser, trees = parser_of("rnn", decoder, features), random_trees(3, 40)
    assert on_three_cores(parser.parse, trees) == parser.parse(trees)


@pytest.mark.parametrize("exact", [True, False])
def test_every_parse_is_a_tree_with_root_on_the_root_alone(parser_of, encoder, decoder, features, exact):
    parser = replace(parser_of(encoder, decoder, features), exact=exact)
    with torch.no_grad():
        parser.members[0].network.labeler.linear.bias[0] = 1000
    for sentence in parser.parse(random_trees(1, 20)):
        assert is_tree(sentence.heads)
        assert [deprel == "root" for deprel in sentence.deprels] == [head == 0 for head in sentence.heads]


def test_parsing_changes_only_the_tree_and_drops_the_enhanced_graph(parser_of, encoder, decoder, features, tmp_path):
    def rows(text):
        return [line.split("\t") for line in text.splitlines()]

    (tmp_path / "in.conllu").write_text(CONLLU)
    parsed = parser_of(encoder, decoder, features).parse(treeshift.read(tmp_path / "in.conllu"))
    treeshift.write(parsed, tmp_path / "out.conllu")
    written = rows((tmp_path / "out.conllu").read_text())
    assert [row[:6] + row[9:] for row in written] == [row[:6] + row[9:] for row in rows(CONLLU) if row[0] != "3.1"]
    assert {row[8] for row in written if len(row) > 1} == {"_"}


def test_an_untagged_word_is_refused_by_line(parser_of, features, tmp_path):
    (tmp_path / "in.conllu").write_text(CONLLU.replace("PART", "_"))
    with pytest.raises(InputError, match=r"in\.conllu, line 5 \(sent_id 1\): 'n't' has no tag"):
        parser_of(features=features).parse(treeshift.read(tmp_path / "in.conllu"))


def test_graph_decoding_finds_the_enumerated_best_tree():
    torch.manual_seed(0)
    lengths = torch.arange(200) % 5 + 1
    mask = torch.arange(5) < lengths[:, None]
    scores = torch.randn(200, 5, 6)
    scores[::2, :, 0] += 3  # so that several words would take the root
    scores = scores.masked_fill(
        torch.eye(6, dtype=torch.bool)[1:] | (torch.arange(6) > lengths[:, None, None]), -torch.inf
    )
    candidates = {length: torch.tensor(all_trees(length)) for length in range(1, 6)}
    for row, length, heads in zip(scores, lengths.tolist(), best_trees(scores, mask).tolist(), strict=True):
        best = candidates[length][row[torch.arange(length), candidates[length]].sum(1).argmax()]
        assert heads == best.tolist() + [0] * (5 - length)


def test_a_graph_parser_returns_the_best_tree_under_its_scores(parser_of, encoder, features):
    parser = parser_of(encoder, "graph", features)
    for sentence in parser.parse(random_trees(2, 8, longest=4)):
        scores = parser.scorer.arc_scores(parser.dataset([sentence]).batch(np.arange(1)))[0].numpy()
        totals = {heads: scores[range(len(heads)), heads].sum() for heads in all_trees(len(sentence))}
        assert totals[sentence.heads] == pytest.approx(max(totals.values()), abs=1e-4)


@pytest.mark.parametrize(
    ("encoder", "decoder", "features"),
    [("rnn", "graph", "tuned"), ("rnn", "stack", "tags"), ("selfatt", "graph", "tags"), ("selfatt", "stack", "frozen")],
)
def test_a_chain_of_1000_words_is_trained_on_and_parsed(parser_of, encoder, decoder, features):
    parser = parser_of(encoder, decoder, features)
    chain = tree(range(1000), np.random.default_rng(0).choice(UPOS, 1000).tolist())
    assert is_tree(parser.parse([chain])[0].heads)
    network = parser.members[0].network.train()
    with torch.autocast("cpu", torch.bfloat16, enabled=torch.cpu._is_avx512_bf16_supported()):
        loss = network.loss(gold_dataset(parser, [chain]).batch(np.arange(1)))
    loss.backward()
    # A weight with no gradient would stop a distributed run.
    assert all(weight.grad.isfinite().all() for weight in network.parameters() if weight.requires_grad)


def test_each_parser_can_learn_a_few_trees(parser_of, encoder, decoder):
    parser = parser_of(encoder, decoder)
    trees = [tree([2, 0, 4, 2], ["PRON", "VERB", "DET", "NOUN"]), tree([3, 4, 0, 3], ["ADJ", "ADV", "AUX", "X"])]
    network, batch = parser.members[0].network, Dataset(arrays_of(trees)).batch(np.arange(2))
    optimizer = torch.optim.Adam(network.parameters(), 0.02, fused=True)
    for _ in range(30):
        optimizer.zero_grad()
        network.loss(batch).backward()
        optimizer.step()
    assert parser.parse(trees) == trees


@torch.no_grad()
def test_the_loss_and_the_search_read_nothing_back_from_the_device(parser_of, encoder, decoder):
    """The meta device holds no values, and refuses tensors that were left on the CPU."""
    network = parser_of(encoder, decoder).members[0].network.to("meta")
    batch = Dataset(arrays_of(random_trees(0, 3, longest=3))).batch(np.arange(3)).to(torch.device("meta"))
    assert network.loss(batch).is_meta
    if decoder == "stack":
        assert network.decoder.heads(network.encode(batch), batch.mask).shape == batch.mask.shape


@torch.no_grad()
def test_self_attention_equals_its_definition_and_knows_no_direction(parser_of):
    encoder = parser_of("selfatt").members[0].network.encoder
    inputs, mask = torch.randn(1, 9, 12), torch.ones(1, 9, dtype=torch.bool)
    distances = torch.tensor([[min(abs(i - j), 3) for j in range(9)] for i in range(9)])
    states = inputs[0]
    for layer in encoder.layers:
        queries, keys, values = layer.project(states).view(9, 3, 2, 6).unbind(1)
        keys, values = keys + layer.distance_keys[distances, None], values + layer.distance_values[distances, None]
        weights = (torch.einsum("ihs,ijhs->ijh", queries, keys) / 6**0.5).softmax(1)
        states = states + layer.merge(torch.einsum("ijh,ijhs->ihs", weights, values).flatten(1))
        states = states + layer.feed_forward(states)
    torch.testing.assert_close(encoder(inputs, mask)[0], encoder.norm(states))
    torch.testing.assert_close(encoder(inputs.flip(1), mask).flip(1), encoder(inputs, mask))


def test_parsing_imports_no_training_library():
    modules = "storage encoders.selfatt decoders.stack features.fasttext features.pretrained"
    imports = "; ".join(f"import treeshift.parsing.{module}" for module in modules.split())
    code = f"{imports}; import sys; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert {"torch", "numba", "pytorch_lightning", "hydra", "wandb", "transformers"} & set(loaded) == {"torch"}
