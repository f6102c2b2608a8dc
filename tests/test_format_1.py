"""What format 1 stored must open in every later release. Never regenerate these files: add a migration instead."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import save_file

import treeshift
from treeshift.reporting import record
from treeshift.reporting.dashboard import write_report

FOLDER = Path(__file__).with_name("format_1")
SENTENCE = treeshift.Sentence.of(list("abcdefgh"), ["DET", "NOUN", "VERB", "DET", "NOUN", "NOUN", "VERB", "NOUN"])


def parse_with(model, folder):
    """The weights come from a formula, so that the repository holds none."""
    weights = {
        name: 2 * np.sin((index + np.arange(np.prod(shape))) ** 2).reshape(shape).astype(np.float32)
        for index, (name, shape) in enumerate(model["shapes"].items())
    }
    save_file(weights, folder / "model.safetensors")
    (folder / "model.json").write_text(json.dumps(model["description"]), encoding="utf-8")
    return replace(treeshift.load(folder, "cpu"), exact=True).parse([SENTENCE])[0]


@pytest.mark.parametrize("name", ["ensemble", "stack"])
def test_a_model_parses_as_it_did(name, tmp_path):
    model = json.loads((FOLDER / f"{name}.json").read_bytes())
    parsed = parse_with(model, tmp_path)
    assert [list(parsed.heads), list(parsed.deprels)] == model["parse"]


def test_a_run_folder_is_reported(tmp_path):
    results = record.load(FOLDER / "run")
    write_report([results], tmp_path / "report.html")
    assert f"{results.metrics['test/uas']:.1f}" in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert results.curves["fitness"]
