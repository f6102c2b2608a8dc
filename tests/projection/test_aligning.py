import zlib

import numpy as np
import pytest
from parallel import pair, parsed

from treeshift.projection.alignment.aligners import EflomalAligner, GivenLinks, symmetrise
from treeshift.projection.alignment.evaluation import GoldLinks, Unaligned, score_links
from treeshift.projection.alignment.similarity import SimilarityAligner
from treeshift.projection.pairs import Pair, batched
from treeshift.projection.pipeline import draft, project
from treeshift.projection.porting.template import serialize_pack
from treeshift.projection.rules.packs import EMPTY_PACK, Order, read_pack
from treeshift.treebank.sentence import Sentence


class Dictionary:
    """A word and its upper case have the same vector."""

    def vectors(self, sentences):
        seeds = [zlib.crc32(form.lower().encode()) for sentence in sentences for form in sentence]
        return np.array([np.random.default_rng(seed).normal(size=64) for seed in seeds], np.float16).reshape(-1, 64)


def verb_final(count):
    """English, and a language with postpositions and no articles, whose content words are English in upper case."""
    rng = np.random.default_rng(0)
    for _ in range(count):
        subject, thing, place = (f"n{number}" for number in rng.choice(30, 3, replace=False))
        verb = f"v{rng.integers(10)}"
        source = f"the/DET/2/det {subject}/NOUN/3/nsubj {verb}/VERB/0/root {thing}/NOUN/3/obj in/ADP/6/case"
        source += f" {place}/NOUN/3/obl"
        yield pair(source, f"{subject} {place} in {thing} {verb}".upper(), [(1, 0), (2, 4), (3, 3), (4, 2), (5, 1)])


def test_similar_words_are_linked_and_an_empty_pair_shifts_nothing():
    pairs = list(verb_final(5))
    pairs.insert(2, Pair(pairs[0].english, Sentence.of([])))
    results = list(project(pairs, SimilarityAligner(Dictionary()), EMPTY_PACK))
    assert [result.english_links for result in results] == [one.given.links if one.given else [] for one in pairs]


@pytest.mark.parametrize(("order", "subject"), [(Order(), 0), (Order(before=["obj"], after=["nsubj"]), 2)])
def test_the_order_of_pseudo_english_decides_between_equal_words(order, subject):
    same = pair("dog/NOUN/2/nsubj eats/VERB/0/root dog/NOUN/2/obj", "DOG EATS DOG")
    result = next(project([same], SimilarityAligner(Dictionary()), EMPTY_PACK.with_fields(order=order)))
    assert result.english_links == [(0, subject), (1, 1), (2, 2 - subject)]


def test_eflomal_learns_the_links():
    pytest.importorskip("eflomal")
    pairs = [*verb_final(60), Pair(parsed("a/X/0/root"), Sentence.of([])), *verb_final(1)]
    pack = EMPTY_PACK.with_fields(order=Order(before=["nsubj", "obl", "obj"], after=["case"]), rules=["drop-article"])
    results = list(project(pairs, EflomalAligner(), pack))
    gold = [GoldLinks(one.given.links if one.given else []) for one in pairs]
    assert score_links(gold, [result.english_links for result in results]).aer < 25  # it takes no seed; usually 0
    assert results[-2].links == []


def test_grow_diag_final_and():
    forward, backward = [(0, 0), (1, 1), (4, 4), (0, 6)], [(0, 0), (2, 1), (6, 4)]
    assert symmetrise(forward, backward) == [(0, 0), (1, 1), (2, 1), (4, 4)]


def test_aer_counts_only_annotated_words_of_partial_gold():
    system = [[(0, 0), (1, 2), (5, 5)]]
    assert score_links([GoldLinks([(0, 0), (1, 1)])], system) == pytest.approx((60, 100 / 3, 50))
    assert score_links([GoldLinks([(0, 0), (1, 1)], Unaligned(src=[], tgt=[2]))], system) == (50, 50, 50)


def test_a_drafted_pack_describes_the_language_and_reads_back(tmp_path):
    pairs = list(verb_final(40))
    pack = draft(pairs, GivenLinks(), "no: #1")
    assert (pack.order.before, pack.order.after) == (("nsubj", "obl", "obj"), ("case",))
    assert [(entry.deprel, entry.head, entry.words) for entry in pack.function_words] == [("case", "left", ("in",))]
    assert (pack.classes["Oblique"], pack.rules) == (("in",), ("drop-article",))
    (path := tmp_path / "pack.yaml").write_text(serialize_pack(pack), encoding="utf-8")
    assert read_pack(path).model_dump() == pack.model_dump()
    assert {result.tree.heads for result in project(pairs, GivenLinks())} == {(5, 5, 2, 5, 0)}


def test_batches_stream_and_the_last_is_never_short():
    pairs = list(verb_final(25))
    remaining = iter(pairs)
    batches = batched(remaining, 30)
    assert next(batches) == pairs[:5]
    assert len(list(remaining)) == 15
    assert [len(batch) for batch in batched(pairs, 60)] == [10, 15]
