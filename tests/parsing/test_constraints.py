from dataclasses import replace

import numpy as np
import pytest
from trees import VOCABULARY

from treeshift.parsing.inference.lagrangian import RelaxationConfig, constraints_of
from treeshift.recipes.lagrarelax import fit_arc_bias
from treeshift.runtime.errors import InputError
from treeshift.treebank.arrays import Vocabulary
from treeshift.treebank.sentence import Sentence

FEATURES = ("subject", "object", "oblique", "adposition", "genitive", "adjective", "demonstrative", "numeral")


def text(tags=("NOUN", "NOUN", "ADP", "ADJ", "VERB")):
    rng = np.random.default_rng(0)
    return [Sentence.of(["w"] * 8, rng.choice(tags, 8).tolist()) for _ in range(100)]


def shares_in(sentences):
    """NOUN before ADP, ADJ before NOUN, and NOUN before its head, counted arc by arc."""
    arcs = [(s.upos, word, head - 1) for s in sentences for word, head in enumerate(s.heads) if head]
    pairs = [(tags[min(ends)], tags[max(ends)]) for tags, *ends in arcs]
    shares = [pairs.count(p) / (pairs.count(p) + pairs.count(p[::-1])) for p in [("NOUN", "ADP"), ("ADJ", "NOUN")]]
    return np.array([*shares, np.mean([word < head for tags, word, head in arcs if tags[word] == "NOUN"])])


@pytest.mark.parametrize(
    ("wals", "expected"),
    [
        (dict.fromkeys(FEATURES, 1), [(0.875, 0.125)] * 3 + [(0.86, 0.05)]),
        ({"adposition": 2, "adjective": 3, "numeral": None}, [(0.125, 0.125), (0.5, 0.25), (0.425, 0.05)]),
        ({"object": 1}, [(0.7, 0.05)]),
    ],
)
def test_wals_values_give_the_papers_targets_and_margins(wals, expected):
    np.testing.assert_allclose([(c.target, c.margin) for c in constraints_of(wals, VOCABULARY)], expected)


@pytest.mark.parametrize("value", [1, 2])
def test_violated_shares_are_brought_into_their_margins(parser_of, value):
    parser, sentences = parser_of(), text()
    # An untrained parser is so unsure that the least bias would flip all its arcs at once.
    parser.members[0].network.decoder.bilinear.weight.data *= 100
    wals = {"object": value, "adposition": value, "adjective": value}
    constraints = constraints_of(wals, VOCABULARY)
    targets, margins = np.array([(c.target, c.margin) for c in constraints]).T
    fit = fit_arc_bias(parser, parser.dataset(sentences), wals, RelaxationConfig())
    before, after = (shares_in(p.parse(sentences)) for p in (parser, replace(parser, arc_bias=fit.arc_bias)))
    assert (abs(before - targets) > margins).any()
    assert (abs(after - targets) <= margins).all()
    np.testing.assert_allclose(fit.shares[[0, -1]], [before, after])


def test_a_share_with_no_arcs_holds(parser_of):
    parser = parser_of()
    fit = fit_arc_bias(parser, parser.dataset(text(["VERB", "ADV"])), {"numeral": 2}, RelaxationConfig())
    assert len(fit.shares) == 1
    assert not fit.arc_bias.any()


def test_it_needs_wals_values_and_uds_tags():
    with pytest.raises(InputError, match=r"target\.wals"):
        constraints_of({"subject": None}, VOCABULARY)
    with pytest.raises(InputError, match="UD's tags"):
        constraints_of({"subject": 1}, Vocabulary(("NN", "VB"), ("root", "dep")))
