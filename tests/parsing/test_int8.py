import pickle
import subprocess
import sys

import numpy as np
import pytest
import torch
from encoders import SENTENCES, save_encoder

from treeshift.parsing.embedders.checkpoint import Checkpoint
from treeshift.parsing.embedders.int8 import Int8Linear, weight_levels
from treeshift.parsing.features.pretrained import FrozenEncoder
from treeshift.runtime.digests import digest

pytestmark = pytest.mark.skipif(not weight_levels(), reason="this processor has no 8-bit path")
CPU = torch.device("cpu")


def frozen(folder, layers=(1, 2)):
    return FrozenEncoder(Checkpoint.of(str(folder), layers), CPU)


def error(result, expected):
    return float((result - expected).norm() / expected.norm())


@pytest.fixture(scope="module", params=["bert", "xlm-roberta", "roberta"])
def folder(request, tmp_path_factory):
    return save_encoder(tmp_path_factory.mktemp("encoder"), request.param)


@pytest.mark.parametrize("floor", [None, -0.17])
def test_a_layer_is_near_its_fp32_product_in_rows_of_any_scale(floor):
    torch.manual_seed(0)
    weight, bias, inputs = torch.randn(48, 100), torch.randn(48), torch.randn(7, 100) * torch.logspace(0, 3, 7)[:, None]
    inputs = inputs if floor is None else torch.nn.functional.gelu(inputs)
    results = Int8Linear(weight, bias, weight_levels(), floor=floor)(inputs.clone())
    assert max(map(error, results, inputs @ weight.T + bias)) < 0.025


@pytest.mark.parametrize("value", [-3.0, 0.0, 3.0])
def test_the_largest_sums_do_not_overflow(value):
    weight, inputs = torch.tensor([[1.0], [-1.0]]).repeat(8, 3072), torch.full((3, 3072), value)
    torch.testing.assert_close(
        Int8Linear(weight, torch.ones(16), weight_levels())(inputs.clone()), inputs @ weight.T + 1
    )


def test_one_large_input_does_not_drown_the_others():
    torch.manual_seed(0)
    typical = torch.tensor([200.0] + [1.0] * 63)
    weight, inputs = torch.randn(32, 64) / typical, torch.randn(20, 64) * typical
    plain, smoothed = (
        error(Int8Linear(weight, torch.zeros(32), weight_levels(), known)(inputs.clone()), inputs @ weight.T)
        for known in (None, typical)
    )
    assert smoothed < plain / 4


@pytest.mark.parametrize("layers", [(3,), (1, 2), (2, 2, 1)])
def test_vectors_are_near_those_of_transformers(folder, layers):
    encoder = frozen(folder, layers)
    assert (encoder.dtype, encoder.exact.dtype) == (torch.int8, torch.float32)
    ours, expected = (torch.tensor(one.vectors(SENTENCES)).float() for one in (encoder, encoder.exact))
    assert 0 < max(map(error, ours, expected)) < 0.06


def test_a_sentence_has_the_same_vectors_in_any_batch_and_on_any_core(folder, on_three_cores):
    encoder = frozen(folder)
    alone = np.concatenate([encoder.vectors([sentence]) for sentence in SENTENCES])
    np.testing.assert_array_equal(encoder.vectors(SENTENCES), alone)
    np.testing.assert_array_equal(on_three_cores(frozen(folder).vectors, SENTENCES * 3), np.tile(alone, (3, 1)))
    assert encoder.vectors([]).shape == (0, encoder.size)


def test_a_copy_for_another_process_gives_the_same_vectors(tiny_encoder):
    encoder = frozen(tiny_encoder)
    vectors = encoder.vectors(SENTENCES)
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(encoder)).vectors(SENTENCES), vectors)


def test_the_cache_keeps_8_bits_and_fp32_apart(tiny_encoder):
    assert digest(frozen(tiny_encoder)) == digest(frozen(tiny_encoder)) != digest(frozen(tiny_encoder).exact)


@pytest.mark.parametrize("settings", [{"kind": "bert", "hidden_act": "relu"}, {"kind": "roberta-prelayernorm"}])
def test_another_architecture_is_left_to_transformers(settings, tmp_path):
    assert frozen(save_encoder(tmp_path, **settings)).dtype != torch.int8


def test_the_usual_encoders_do_not_import_transformers(tiny_encoder, tmp_path):
    program = """import sys, torch
from treeshift.parsing.features.pretrained import Checkpoint, FrozenEncoder
for folder in sys.argv[1:]:
    FrozenEncoder(Checkpoint.of(folder), torch.device("cpu")).vectors([["a"]])
assert "transformers" not in sys.modules"""
    subprocess.run([sys.executable, "-c", program, tiny_encoder, save_encoder(tmp_path, "xlm-roberta")], check=True)
