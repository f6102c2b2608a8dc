"""An encoder is read as it was published, and a model parses with the one that it was trained with."""

import json
import shutil
from dataclasses import replace

import numpy as np
import pytest
import torch
from encoders import SENTENCES, save_encoder
from safetensors.torch import load_file, save_file
from transformers import AutoModel, AutoTokenizer
from trees import random_trees

import treeshift
from treeshift.parsing import storage
from treeshift.parsing.embedders.checkpoint import Checkpoint
from treeshift.parsing.embedders.pieces import Splitter
from treeshift.parsing.embedders.transformer import WordEncoder
from treeshift.parsing.features.pretrained import FrozenEncoder
from treeshift.runtime.errors import InputError

TREES = random_trees(0, 5)
WEIGHT = "encoder.layer.0.output.dense.weight"


@pytest.fixture
def tiny_encoder(tiny_encoder, tmp_path):
    """A copy that a test may change."""
    return shutil.copytree(tiny_encoder, tmp_path / "encoder")


def edit_json(file, change):
    content = json.loads(file.read_bytes())
    change(content)
    file.write_text(json.dumps(content))


def edit_weights(folder, change):
    weights = {name: weight.clone() for name, weight in load_file(folder / "model.safetensors").items()}
    change(weights)
    save_file(weights, folder / "model.safetensors", {"format": "pt"})


def vectors(folder, exact):
    return FrozenEncoder(Checkpoint.of(str(folder)), torch.device("cpu"), exact).vectors(SENTENCES)


CHANGES = {
    "weights": lambda folder: edit_weights(folder, lambda weights: weights[WEIGHT][0, :1].add_(1e-6)),
    "config": lambda folder: edit_json(folder / "config.json", lambda config: config.update(num_attention_heads=4)),
    "tokenizer": lambda folder: edit_json(folder / "tokenizer.json", lambda it: it["model"]["vocab"].update(a=6, b=5)),
    "tokenizer's settings": lambda folder: edit_json(
        folder / "tokenizer_config.json", lambda settings: settings.update(do_lower_case=False)
    ),
}
DAMAGE = {
    "missing": lambda weights: weights.pop(WEIGHT),
    "wrong shape": lambda weights: weights.update({WEIGHT: torch.zeros(3, 3)}),
    "NaN": lambda weights: weights[WEIGHT][3, 3].fill_(torch.nan),
    "infinity": lambda weights: weights["embeddings.LayerNorm.bias"][0].fill_(torch.inf),
    "NaN or": lambda weights: weights["embeddings.word_embeddings.weight"][5, 0].fill_(torch.nan),
}


@pytest.mark.parametrize("features", ["frozen", "tuned"])
@pytest.mark.parametrize("part", CHANGES)
def test_a_changed_encoder_is_refused(parser_of, tiny_encoder, tmp_path, features, part):
    storage.save(parser_of(features=features), tmp_path / "model")
    CHANGES[part](tiny_encoder)
    with pytest.raises(InputError, match=f"""the {part.partition("'")[0]} of the encoder '{tiny_encoder}' changed"""):
        treeshift.load(tmp_path / "model")


@pytest.mark.parametrize("features", ["frozen", "tuned"])
def test_the_name_of_a_moved_encoder_can_be_corrected(parser_of, tiny_encoder, tmp_path, features):
    parser, description = parser_of(features=features), tmp_path / "model" / "model.json"
    expected = parser.parse(TREES)
    storage.save(parser, description.parent)
    moved = tiny_encoder.rename(tmp_path / "moved")
    with pytest.raises(InputError, match=r"no such folder.*model\.json"):
        treeshift.load(description.parent)
    description.write_text(description.read_text().replace(str(tiny_encoder), str(moved)))
    assert replace(treeshift.load(description.parent, "cpu"), exact=True).parse(TREES) == expected


@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize("damage", DAMAGE)
def test_damaged_weights_are_refused(tiny_encoder, damage, exact):
    edit_weights(tiny_encoder, DAMAGE[damage])
    with pytest.raises(InputError, match=f"cannot load the encoder '{tiny_encoder}': .*{damage}"):
        vectors(tiny_encoder, exact)


@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize("name", ["model.safetensors", "tokenizer.json", "config.json"])
def test_a_file_that_is_cut_short_is_refused(tiny_encoder, name, exact):
    (tiny_encoder / name).write_bytes((tiny_encoder / name).read_bytes()[:-30])
    with pytest.raises(InputError, match=f"cannot load the encoder '{tiny_encoder}'"):
        vectors(tiny_encoder, exact)


@pytest.mark.parametrize("exact", [False, True])
def test_layers_that_are_not_read_may_be_missing(tiny_encoder, exact):
    expected = vectors(tiny_encoder, exact)
    edit_weights(tiny_encoder, lambda weights: weights.pop("encoder.layer.2.output.dense.weight"))
    np.testing.assert_array_equal(vectors(tiny_encoder, exact), expected)


def test_an_exact_parser_encodes_in_fp32(parser_of, tiny_encoder):
    parser = parser_of(features="frozen")
    expected = WordEncoder(Checkpoint.of(str(tiny_encoder))).eval()([tree.forms for tree in TREES]).detach().half()
    np.testing.assert_array_equal(parser.dataset(TREES).vectors, expected)


@pytest.mark.parametrize("kind", ["bert", "xlm-roberta", "roberta"])
def test_words_get_the_pieces_that_they_have_in_running_text(kind, tmp_path):
    words = [word for sentence in SENTENCES for word in sentence]
    pieces = Splitter.of(Checkpoint.of(str(save_encoder(tmp_path, kind)))).split(words)
    tokenizer = AutoTokenizer.from_pretrained(tmp_path, split_special_tokens=True)
    assert [piece for word in pieces for piece in word] == tokenizer(" " + " ".join(words))["input_ids"][1:-1]


def test_format_1_keeps_its_byte_level_pieces(tmp_path):
    checkpoint = Checkpoint.restore({"model": str(save_encoder(tmp_path, "roberta")), "layers": [2]})
    assert Splitter.of(checkpoint).split(["cat"]) == [AutoTokenizer.from_pretrained(tmp_path)("cat")["input_ids"][1:-1]]


@pytest.mark.parametrize("layer", [2, 3])
def test_a_pre_norm_model_is_read_as_if_no_layer_were_cut_off(layer, tmp_path):
    checkpoint = Checkpoint.of(str(save_encoder(tmp_path, "roberta-prelayernorm")), [layer])
    pieces = AutoTokenizer.from_pretrained(tmp_path)(" cat", return_tensors="pt")
    states = AutoModel.from_pretrained(tmp_path)(**pieces, output_hidden_states=True).hidden_states[layer]
    torch.testing.assert_close(WordEncoder(checkpoint).eval()([["cat"]]), states[:, 1:-1].mean(1))
