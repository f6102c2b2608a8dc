import json
import pickle
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
from disks import room_for
from trees import random_trees

import treeshift
from treeshift.parsing import storage
from treeshift.runtime.errors import InputError, short_errors

TREES = random_trees(0, 12)


def reloaded(parser, folder):
    storage.save(parser, folder)
    return replace(treeshift.load(folder, "cpu"), exact=True)


@pytest.fixture
def model(parser_of, tmp_path):
    storage.save(parser_of(), tmp_path / "model")
    return tmp_path / "model"


def edit(model, change):
    """Changes a model as a stranger might, who would leave no digest to give that away."""
    description = json.loads((model / "model.json").read_text()) | {"format": 1}
    del description["digest"], description["files"]
    change(description)
    (model / "model.json").write_text(json.dumps(description))


class Touch:
    """Unpickling this makes a file."""

    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


def test_save_then_load_changes_no_prediction(parser_of, encoder, decoder, features, tmp_path):
    parser = parser_of(encoder, decoder, features)
    with torch.no_grad():  # as training would, so that a fine-tuned encoder differs from its checkpoint
        for weight in parser.members[0].network.parameters():
            weight += 0.1 * weight.requires_grad * torch.randn_like(weight)
    assert reloaded(parser, tmp_path / "model").parse(TREES) == parser.parse(TREES)
    assert {file.suffix for file in (tmp_path / "model").iterdir()} == {".json", ".safetensors"}


def test_an_ensemble_keeps_its_weights_and_its_bias(parser_of, tmp_path):
    first, second = parser_of("rnn"), parser_of("selfatt")
    members = [first.members[0]._replace(arc_weight=0.8), second.members[0]._replace(arc_weight=0.2, label_weight=0.5)]
    ensemble = replace(first, members=members)
    biased = replace(ensemble, arc_bias=np.random.default_rng(0).normal(size=(17, 17, 2)))
    assert reloaded(biased, tmp_path / "model").parse(TREES) == biased.parse(TREES) != ensemble.parse(TREES)


@pytest.mark.parametrize("file", ["model.json", "model.safetensors"])
@pytest.mark.parametrize("damage", [Path.unlink, lambda file: file.write_bytes(file.read_bytes()[:-20])])
def test_a_missing_or_cut_file_is_refused_by_name(model, file, damage):
    damage(model / file)
    with pytest.raises(InputError, match=f"{model}: (not a model|the model is damaged)"):
        treeshift.load(model)


@pytest.mark.parametrize(
    "change",
    [
        lambda model: model.pop("tags"),
        lambda model: model["relations"].pop(),
        lambda model: model.update(format="1"),
        lambda model: model.update(members=[]),
        lambda model: model["members"][0].update(arc_weight="much"),
        lambda model: model["members"][0]["encoder"].update(hidden=13),
        lambda model: model["members"][0]["encoder"].update(layers=3),
        lambda model: model["members"][0]["decoder"].update(colour="red"),
    ],
)
def test_a_description_that_does_not_fit_is_refused_by_name(model, change):
    edit(model, change)
    with pytest.raises(InputError, match=f"{model}: the model is damaged"):
        treeshift.load(model)


def test_a_newer_format_is_refused(model):
    edit(model, lambda description: description.update(format=storage.FORMAT + 1))
    with pytest.raises(InputError, match=f"{model}: .* needs a newer treeshift"):
        treeshift.load(model)


def test_a_runs_folder_points_to_its_model(model):
    with pytest.raises(InputError, match=f"Did you mean {model}"):
        treeshift.load(model.parent)


@pytest.mark.parametrize("part", ["encoder", "decoder", "lexicon"])
def test_a_model_cannot_name_a_module_to_import(model, part, tmp_path, monkeypatch):
    (tmp_path / "planted.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w').close()")
    monkeypatch.syspath_prepend(tmp_path)
    edit(model, lambda whole: (whole if part == "lexicon" else whole["members"][0]).update({part: {"name": "planted"}}))
    with pytest.raises(InputError, match=f"{model}: .*'planted' is not one of the"):
        treeshift.load(model)
    assert not (tmp_path / "ran").exists()


def test_pickled_weights_are_never_opened(model, tmp_path):
    (model / "model.safetensors").write_bytes(pickle.dumps(Touch(tmp_path / "ran")))
    with pytest.raises(InputError, match=f"{model}: the model is damaged"):
        treeshift.load(model)
    assert not (tmp_path / "ran").exists()


def test_an_encoder_that_brings_its_own_code_is_refused(model, tiny_encoder, tmp_path):
    folder = shutil.copytree(tiny_encoder, tmp_path / "encoder")
    (folder / "planted.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w').close()")
    config = {"model_type": "planted", "auto_map": {"AutoConfig": "planted.Config"}}
    (folder / "config.json").write_text(json.dumps(config))
    edit(model, lambda whole: whole.update(lexicon={"name": "pretrained", "model": str(folder), "layers": [1]}))
    with pytest.raises(InputError, match=f"cannot load the encoder '{folder}'"):
        treeshift.load(model)
    assert not (tmp_path / "ran").exists()


def test_the_weights_are_as_readable_as_any_other_file(model):
    assert (model / "model.safetensors").stat().st_mode == (model / "model.json").stat().st_mode


def test_a_full_disk_keeps_the_earlier_model_and_is_named(parser_of, model):
    parser = parser_of("selfatt")
    with pytest.raises(SystemExit, match=f"error: {model}: .*File too large"), short_errors(), room_for(5000):
        storage.save(parser, model)
    assert treeshift.load(model).members[0].network.architecture.encoder.name == "rnn"


def test_a_missing_gpu_is_refused(model, monkeypatch):
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 0)
    with pytest.raises(InputError, match=r"^torch finds no GPU"):
        treeshift.load(model, "gpu")


@pytest.mark.parametrize("words", [0, 2001])
def test_a_sentence_made_in_python_has_the_same_limits(model, words):
    with pytest.raises(InputError, match=f"has {words} words"):
        treeshift.load(model).parse([treeshift.Sentence.of(["w"] * words, ["NOUN"] * words)])
