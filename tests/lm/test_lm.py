from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
import torch
from disks import room_for
from trees import arrays_of, random_trees, tag_model, tree

from treeshift.lm.model import LMConfig
from treeshift.lm.prefixes import PrefixScorer
from treeshift.runtime.cache import Cache
from treeshift.runtime.errors import short_errors
from treeshift.training.callbacks import AtomicCheckpoints
from treeshift.training.context import Context
from treeshift.training.fitting import fit_tag_model
from treeshift.training.lm_module import TagModelModule


def test_a_score_is_the_sum_of_the_steps_and_the_end():
    model, arrays = tag_model(), arrays_of(random_trees(0, 20))
    for sentence, score in enumerate(model.score(arrays)):
        tags = [model.boundary, *arrays.select(np.array([sentence])).tags, model.boundary]
        total, state = 0.0, None
        for tag, following in pairwise(tags):
            log_probabilities, state = model(torch.tensor([[tag]]), state)
            total += log_probabilities[0, 0, following].item()
        assert score == pytest.approx(total, abs=1e-4)


@pytest.mark.parametrize(("quantised", "tolerance"), [(False, 1e-5), (True, 1e-2)])
@pytest.mark.parametrize("layers", [1, 2, 3])
def test_shared_prefixes_score_as_the_plain_model_does(layers, quantised, tolerance):
    model, arrays, rng = tag_model(layers), arrays_of(random_trees(1, 30)), np.random.default_rng(0)
    scorer = PrefixScorer(model, 12 * len(arrays.tags), quantised)
    for _ in range(3):
        changed = np.where(rng.random((4, len(arrays.tags))) < 0.1, 0, arrays.tags)
        expected = [model.score(replace(arrays, tags=row)) for row in changed]
        np.testing.assert_allclose(scorer.score(changed, arrays.offsets), expected, rtol=tolerance)


def test_quantised_scores_are_the_same_with_and_without_8_bit_instructions(monkeypatch):
    model, arrays = tag_model(2), arrays_of(random_trees(1, 30))

    def scores(native):
        monkeypatch.setattr("treeshift.lm.states.has_int8", lambda: native)
        return PrefixScorer(model, len(arrays.tags), quantised=True).score(arrays.tags[None], arrays.offsets)

    np.testing.assert_array_equal(scores(native=True), scores(native=False))


def test_each_distinct_prefix_is_computed_once():
    scorer = PrefixScorer(tag_model(), 100)
    scorer.score(np.array([[1, 2, 3, 1, 2], [1, 2, 4, 1, 2]]), np.array([0, 3, 5]))
    scorer.score(np.array([[1, 2, 3]]), np.array([0, 3]))
    assert scorer.size == len(["", "1", "12", "123", "124"])


def test_training_learns_the_order_and_keeps_the_best_epoch(tmp_path):
    def text(tags, count):
        return arrays_of([tree([0, 1, 1], tags)] * count)

    sizes = {"tag_size": 8, "hidden": 16, "layers": 1, "batch_words": 30, "max_epochs": 4, "patience": 2}
    settings = LMConfig(dropout=0.0, rate=0.03, **sizes)
    context = Context(device=torch.device("cpu"), precision="32-true", cache=Cache(tmp_path))
    model, curve = fit_tag_model(text(["NOUN", "ADP", "VERB"], 100), settings, context)

    seen, unseen = (model.score(text(tags, 1))[0] for tags in (["NOUN", "ADP", "VERB"], ["VERB", "ADP", "NOUN"]))
    assert unseen < -5 < -1 < seen
    assert seen / 4 == pytest.approx(max(p["dev_log_likelihood"] for p in curve), abs=1e-4)


def test_a_checkpoint_on_a_full_disk_is_named(tmp_path):
    checkpoints = AtomicCheckpoints()
    with pytest.raises(SystemExit, match=r"last\.ckpt: .*Is the disk full"), short_errors(), room_for(1000):
        checkpoints.save_checkpoint({"weights": torch.zeros(10_000)}, tmp_path / "last.ckpt")
    assert not list(tmp_path.iterdir())


def test_an_epoch_of_a_huge_text_is_a_fresh_draw_of_bounded_size():
    text = arrays_of(random_trees(2, 500)).select(np.arange(30_000) % 500)
    settings = LMConfig(tag_size=8, hidden=16, layers=1, dropout=0, rate=0.1, batch_words=100, max_epochs=2, patience=1)
    module = TagModelModule(tag_model(), text, settings, seed=0)
    first, second = (module.training_batches(np.random.default_rng(epoch)) for epoch in range(2))
    assert (len(first), len(second), len(module.dev_text)) == (200, 200, 2000)
    assert [make()[0].tolist() for make in first] != [make()[0].tolist() for make in second]
