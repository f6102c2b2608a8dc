"""Parsing a sentence that is partly annotated, and confidence."""

import json
from dataclasses import asdict, replace

import numpy as np
import pytest
import torch
from scoring import UD, random_scores
from trees import all_trees, is_tree, random_trees, tree

import treeshift
from treeshift.parsing.inference.annotating import decode_sentences
from treeshift.parsing.inference.calibration import Calibration
from treeshift.parsing.inference.marginals import arc_marginals
from treeshift.parsing.network import Decoder
from treeshift.runtime.errors import InputError
from treeshift.treebank.sentence import Sentence


def partly_hidden(rng, sentence, deprels=("nsubj", "obj", "nmod:poss", "Mine")):
    """Some of the tree's heads, and some relations, of which a model may know none."""
    heads = [head if rng.random() < 0.4 else -1 for head in sentence.heads]
    heads[rng.integers(len(heads))] = -1
    labels = [(str(rng.choice(deprels)) if head else "root") if rng.random() < 0.4 else "_" for head in sentence.heads]
    return sentence.with_tree(heads, labels)


def keeps(given, heads):
    return all(
        old in (-1, new) and (deprel == "_" or (deprel == "root") == (new == 0))
        for old, deprel, new in zip(given.heads, given.deprels, heads, strict=True)
    )


def log_softmax(scores):
    return scores - np.logaddexp.reduce(scores, -1, keepdims=True)


def test_completion_finds_the_enumerated_best_tree():
    rng = np.random.default_rng(0)
    sentences = [partly_hidden(rng, sentence) for sentence in random_trees(0, 100, longest=4)]
    arcs, relations, _ = random_scores(rng, sentences)
    parsed = decode_sentences(sentences, UD, arcs, relations, rules=False)
    trees = {length: all_trees(length) for length in range(1, 5)}
    for given, result, scores, by_relation in zip(sentences, parsed, arcs, relations, strict=True):
        for word, relation in enumerate(given.relations):
            if relation in UD.relations[1:]:
                scores[word] += log_softmax(by_relation[word, :, 1:])[:, UD.relations.index(relation) - 1]
        totals = {heads: scores[range(len(heads)), heads].sum() for heads in trees[len(given)] if keeps(given, heads)}
        assert result.heads == max(totals, key=totals.get)


@pytest.mark.parametrize("rules", [False, True])
def test_a_parser_keeps_all_that_is_given(parser_of, decoder, rules):
    rng, parser = np.random.default_rng(0), replace(parser_of("rnn", decoder), rules=rules)
    sentences = [partly_hidden(rng, sentence) for sentence in random_trees(1, 30)]
    whole = random_trees(2, 5)
    parsed = parser.parse(sentences + whole)
    assert parsed[30:] == parser.parse(whole)
    for given, result in zip(sentences, parsed, strict=False):
        assert is_tree(result.heads)
        assert keeps(given, result.heads)
        assert all(old in ("_", new) and new != "_" for old, new in zip(given.deprels, result.deprels, strict=True))


@pytest.mark.parametrize(
    ("arcs", "message"),
    [
        ("2/_ 1/_ _/_", "line 2 .*cycle"),
        ("_/_ 2/obj _/_", "line 3 .*cycle"),
        ("0/_ _/_ _/root", "line 4 .*second root"),
        ("_/_ 9/_ _/_", "line 3 .*HEAD is 9"),
        ("_/_ 1/root _/_", "line 3 .*HEAD is 1, not 0"),
        ("2/_ _/obj 2/_", "line 3 .*no word can be the root"),
    ],
)
def test_arcs_that_no_tree_can_hold_are_refused_by_line(parser_of, tmp_path, arcs, message):
    rows = (f"{n}\tw\t_\tNOUN\t_\t_\t{arc}\t_\t_\n".replace("/", "\t") for n, arc in enumerate(arcs.split(), 1))
    (tmp_path / "in.conllu").write_text("# sent_id = 1\n" + "".join(rows))
    with pytest.raises(InputError, match=rf"in\.conllu, {message}"):
        parser_of().parse(treeshift.read(tmp_path / "in.conllu"))


@pytest.mark.parametrize("heads", [[0, 0, 0, 0, 0], [0, 1, 2, 3, 4]])
def test_a_tokenisers_filler_heads_are_not_annotation(parser_of, heads):
    parser = parser_of()
    assert parser.parse([tree(heads, deprels=["_"] * 5)]) == parser.parse(
        [Sentence.of(tree(heads).forms, ["NOUN"] * 5)]
    )


def test_whole_trees_are_parsed_anew_unless_kept(parser_of):
    parser, (first, second, third) = parser_of(), random_trees(3, 3)
    first, second = replace(first, deps=("0:root",) * len(first)), Sentence.of(second.forms, second.upos)
    assert parser.parse([first])[0].heads != first.heads
    assert parser.parse([first, second, third], keep=True) == [first, *parser.parse([second]), third]
    assert parser.parse([first], keep=True, confidence=True) == [first]
    with pytest.raises(InputError, match="cycle"):
        parser.parse([tree([2, 1])], keep=True)


@pytest.mark.parametrize("rules", [False, True])
def test_a_parser_that_predicts_tags_keeps_the_given_ones(parser_of, rules):
    parser = replace(parser_of(), rules=rules)
    network = parser.members[0].network
    network.tagger = torch.nn.Linear(network.encoder.size, len(parser.vocabulary.tags))
    network.embedding.tags.register_forward_pre_hook(lambda _, tags: tags[0].clamp(min=0))
    sentence = Sentence.of(["a", "b", "c", "d"], ["_", "INTJ", "Mine", "_"])
    (parsed,) = parser.parse([sentence])
    assert parsed.upos[1:3] == ("INTJ", "Mine")
    assert {parsed.upos[0], parsed.upos[3]} <= set(parser.vocabulary.tags)
    np.testing.assert_allclose(parser.decode(parser.dataset([sentence])).tag_probabilities.sum(1), [1] * 4, rtol=1e-5)


def test_confidence_is_written_replaced_and_dropped(parser_of, decoder):
    parser = replace(parser_of("rnn", decoder), calibration=Calibration(0.5, -3.0))
    misc = ("_", "Confidence=0.5", "A=b|Confidence=0.5|c", "_")
    sentence = replace(tree([2, -1, -1, 2], deprels=["obj", "_", "obj", "_"]), misc=misc)
    (numbers,) = parser.confidences([sentence])
    assert numbers[0] == 1
    assert ((numbers[1:] > 0) & (numbers[1:] < 1)).all()
    written = [f"Confidence={number:.2f}" for number in numbers]
    assert parser.parse([sentence], confidence=True)[0].misc == (*written[:2], f"A=b|c|{written[2]}", written[3])
    assert parser.parse([sentence])[0].misc == ("_", "_", "A=b|c", "_")


@pytest.mark.parametrize("sharpness", [1, 3])
def test_marginals_equal_those_of_enumeration(sharpness):
    rng, lengths = np.random.default_rng(0), np.arange(20) % 4 + 1
    arcs = sharpness * rng.normal(size=(20, 4, 5))
    arcs[3, 0, [0, 2, 3]] = -np.inf  # a given head
    arcs = np.where(np.eye(5, dtype=bool)[1:] | (np.arange(5) > lengths[:, None, None]), -np.inf, arcs)
    for scores, length, found in zip(arcs, lengths, arc_marginals(arcs, np.arange(4) < lengths[:, None]), strict=True):
        trees = np.array(all_trees(length))
        probabilities = np.exp(log_softmax(scores[range(length), trees].sum(1)))
        np.testing.assert_allclose(found[:length], np.tensordot(probabilities, np.eye(5)[trees], 1), atol=1e-6)


def test_marginals_survive_certain_cycles_and_several_certain_roots():
    arcs = np.where(np.eye(9, dtype=bool)[1:], -np.inf, 1000 * np.eye(9)[[2, 1, 4, 3, 0, 0, 0, 7]])
    marginals = arc_marginals(arcs[None], np.ones((1, 8), bool))[0]
    np.testing.assert_allclose([*marginals.sum(1), marginals[:, 0].sum()], 1, atol=1e-3)


@torch.no_grad()
@pytest.mark.parametrize("temperature", [1, 2])
def test_raw_confidence_is_the_probability_of_the_arc_times_that_of_the_relation(parser_of, temperature):
    parser = replace(parser_of(), rules=True, calibration=Calibration(temperature=temperature))
    dataset = parser.dataset(random_trees(4, 1))
    batch, network = dataset.batch(np.arange(1)), parser.members[0].network
    _, heads, relations, confidence, _ = parser.decode(dataset)
    arcs = arc_marginals(parser.scorer.arc_scores(batch).numpy() / temperature, batch.mask.numpy())[0]
    labels = (
        network.labeler(network.encode(batch), torch.from_numpy(heads)[None])[0, :, 1:]
        .div(temperature)
        .softmax(-1)
        .numpy()
    )
    words = np.arange(len(heads))
    expected = arcs[words, heads] * np.where(heads > 0, labels[words, relations - 1], 1)
    np.testing.assert_allclose(confidence, expected, atol=1e-5)


def test_a_calibration_is_recovered_from_its_mean():
    truth, raw = Calibration(0.4, -1.5, 2.0), np.random.default_rng(0).beta(1, 0.4, 2000)
    fitted = Calibration(0.4, 3.0, 2.0).with_mean(raw, truth(raw).mean())
    assert asdict(fitted) == pytest.approx(asdict(truth), abs=1e-4)
    assert Calibration(**json.loads(json.dumps(asdict(fitted)))) == fitted


def test_a_decoder_of_ones_own_keeps_its_search_and_gains_the_constraints(parser_of):
    class Chain(Decoder):
        def heads(self, encoded, mask):
            return torch.arange(mask.size(1)) * mask

    parser = parser_of("rnn", "stack")
    parser.members[0].network.decoder = Chain()
    whole, partial = tree([2, 0, 2, 2]), tree([-1, -1, -1, 1], deprels=["_"] * 4)
    assert [one.heads for one in parser.parse([whole, partial], confidence=True)] == [(0, 1, 2, 3), (0, 1, 2, 1)]
