import shutil

import pytest
import torch
from transformers import AutoTokenizer

from treeshift.parsing.embedders.checkpoint import Checkpoint
from treeshift.parsing.embedders.transformer import WordEncoder
from treeshift.runtime.errors import InputError


@pytest.fixture(scope="module")
def words(tiny_encoder):
    return WordEncoder(Checkpoint.of(str(tiny_encoder), [1, 2])).eval().requires_grad_(False)


def states_of(words, text):
    """`[piece, size]`, straight from the model."""
    pieces = AutoTokenizer.from_pretrained(words.checkpoint.model)(text, return_tensors="pt")
    layers = words.model(**pieces, output_hidden_states=True).hidden_states
    return (layers[1] + layers[2])[0, 1:-1] / 2


def test_a_word_is_the_mean_of_its_pieces(words):
    expected = torch.stack([pieces.mean(0) for pieces in states_of(words, "the cat is").split([3, 3, 2])])
    torch.testing.assert_close(words([["a"], ["the", "cat", "is"]])[1:], expected)


def test_a_long_sentence_is_read_in_overlapping_windows(words):
    letters = [chr(97 + number * number % 23) for number in range(130)]
    # A window holds 60 pieces, of which 15 on each inner side are context.
    spans = [(0, 0, 45), (30, 45, 75), (60, 75, 105), (90, 105, 130)]
    expected = [states_of(words, " ".join(letters[start : start + 60]))[a - start : b - start] for start, a, b in spans]
    torch.testing.assert_close(words([letters]), torch.cat(expected))


@pytest.mark.parametrize("form", ["\u200b", " ", "\u0301"])
def test_a_word_with_no_pieces_is_an_unknown_word(words, form):
    assert words.splitter.split([form]) == [[]]
    torch.testing.assert_close(words([["a", form, "b"]]), states_of(words, "a [UNK] b"))


def test_a_missing_layer_or_model_is_named(tiny_encoder, tmp_path):
    with pytest.raises(InputError, match="has 3 layers, so layer 4"):
        Checkpoint.of(str(tiny_encoder), [4])
    with pytest.raises(InputError, match=f"cannot load the encoder '{tmp_path}'"):
        Checkpoint.of(str(tmp_path))


def test_a_folder_without_its_tokenizer_is_refused(tiny_encoder, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    shutil.copytree(tiny_encoder, tmp_path / "encoder", ignore=shutil.ignore_patterns("tokenizer*", "vocab*"))
    with pytest.raises(InputError, match="has no vocabulary"):
        WordEncoder(Checkpoint.of("~/encoder"))


def test_a_downloaded_encoder_opens_without_the_hub(words, tiny_encoder, tmp_path, monkeypatch):
    repository, commit = tmp_path / "models--tests--tiny", "0" * 40
    shutil.copytree(tiny_encoder, repository / "snapshots" / commit)
    (repository / "refs").mkdir()
    (repository / "refs" / "main").write_text(commit)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    for attempt in ("socket.getaddrinfo", "socket.socket.connect"):
        monkeypatch.setattr(attempt, lambda *_, **__: pytest.fail("the network was used"))
    downloaded = WordEncoder(Checkpoint.of("tests/tiny", [1, 2])).eval()
    torch.testing.assert_close(downloaded([["a", "cat"]]), words([["a", "cat"]]))
