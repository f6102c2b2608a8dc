import gzip
import shutil

import numpy as np
import pytest
import torch
from safetensors.torch import load_file, save_file
from trees import VOCABULARY, tree

import treeshift
from treeshift.parsing import storage
from treeshift.parsing.decoders import graph
from treeshift.parsing.encoders import rnn
from treeshift.parsing.ensemble import Member
from treeshift.parsing.features import fasttext
from treeshift.parsing.network import Architecture, Network
from treeshift.parsing.parser import Parser
from treeshift.runtime.cache import Cache
from treeshift.runtime.errors import InputError

TEXT = '7 2\nthe 1 2 \nParis 3 4 \nparis 5 6 \n1999 7 8 \n2000 9 9 \n# -1 1e-1 \nनया\u00a0" 0.5 0 \n'


@pytest.fixture
def embedder_of(tmp_path):
    def make(content=TEXT, role="target", name="xx.vec", rotation=None, **keys):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        if rotation is not None:
            keys["target_rotation"] = tmp_path / "xx.txt"
            keys["target_rotation"].write_text(rotation)
        keys = {"source_vectors": tmp_path / name, "target_vectors": tmp_path / name} | keys
        return fasttext.FastTextConfig(name="fasttext", **keys).embedder(
            role, Cache(tmp_path / "cache"), torch.device("cpu")
        )

    return make


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("xx.vec", TEXT),
        ("xx.vec", "\ufeff" + TEXT.replace("\n", "\r\n") + "\r\n"),
        ("xx.vec.gz", gzip.compress(TEXT.encode())),
    ],
    ids=["plain", "windows", "gzip"],
)
def test_a_word_is_found_as_written_then_in_lower_case_with_any_digits(embedder_of, name, content):
    vectors = embedder_of(content, name=name).vectors(
        [["Paris", "PARIS", "The"], ["2027", "20", "#", 'नया\u00a0"', "Paris"]]
    )
    expected = [[3, 4], [5, 6], [1, 2], [7, 8], [0, 0], [-1, 0.1], [0.5, 0], [3, 4]]
    np.testing.assert_array_equal(vectors, np.float16(expected))


def test_a_word_cut_off_in_mid_letter_is_passed_over(embedder_of):
    content = b"2 2\n" + "a猫".encode()[:3] + b" 1 2\ndog 3 4\n"
    np.testing.assert_array_equal(embedder_of(content).vectors([["dog", "a"]]), [[3, 4], [0, 0]])


def test_each_language_has_its_own_rotation(embedder_of):
    rng = np.random.default_rng(0)
    words = ["".join(chr(97 + int(digit)) for digit in str(number)) for number in range(9000)]
    vectors, rotation = rng.normal(size=(9000, 4)).round(4), np.linalg.qr(rng.normal(size=(4, 4)))[0]
    text = "9000 4\n" + "".join(f"{w} {' '.join(map(str, row))}\n" for w, row in zip(words, vectors, strict=True))
    matrix = "\n".join(" ".join(map(str, row)) for row in rotation)
    np.testing.assert_allclose(embedder_of(text, rotation=matrix).vectors([words]), vectors @ rotation, atol=3e-3)
    np.testing.assert_allclose(embedder_of(text, "source", rotation=matrix).vectors([words]), vectors, atol=3e-3)


@pytest.mark.parametrize(
    ("content", "rotation", "message"),
    [
        ("", None, "xx.vec, line 1: a .vec file starts with"),
        ("the 1 2\n", None, "xx.vec, line 1: a .vec file starts with"),
        ("3 2\na 1 2\n", None, "xx.vec, line 1: 3 words are announced, but 1 follow"),
        ("2 2\na 1 2\n\nb 1\n", None, "xx.vec, line 4: 1 values where 2 should be"),
        ("2 2\na 1 2\nb\n", None, "xx.vec, line 3: 0 values where 2 should be"),
        ("2 2\na 1 2 3\nb 1 2 3\n", None, "xx.vec, line 2: 3 values where 2 should be"),
        ("2 2\na 1 2\nb 1 1,5\n", None, "xx.vec, line 3: a value is not a number"),
        ("2 2\na 1 nan\nb 1 1\n", None, "xx.vec, line 2: a value is not a number"),
        ("2 2\na 1 2\nb 1 1e9\n", None, "xx.vec, line 3: a value is not a number within"),
        (b"5 2\n" + b"\xe9t\xe9 1 2\n" * 5, None, "xx.vec, line 2: the text is not UTF-8"),
        (TEXT, "1 0\n", "xx.txt: a rotation of these vectors has 2 lines"),
        (TEXT, "1 0\n0 1 0\n", "xx.txt, line 2: 3 values where 2 should be"),
    ],
)
def test_a_bad_file_is_refused_by_line(embedder_of, content, rotation, message):
    with pytest.raises(InputError, match=message):
        embedder_of(content, rotation=rotation)


def test_both_languages_need_vectors_of_one_size(embedder_of, tmp_path):
    with pytest.raises(InputError, match=r"features\.target_vectors"):
        embedder_of(role="source", target_vectors=None)
    with pytest.raises(InputError, match=r"en\.vec: No such file"):
        embedder_of(source_vectors=tmp_path / "en.vec")
    (tmp_path / "en.vec").write_text("1 3\nthe 1 2 3\n")
    with pytest.raises(InputError, match=r"xx\.vec: its vectors have 2 values, but those of .*en\.vec have 3"):
        embedder_of(source_vectors=tmp_path / "en.vec")


def test_a_saved_model_knows_every_word_without_the_cache(embedder_of, tmp_path):
    embedder = embedder_of()
    architecture = Architecture(
        fasttext.FastTextConfig(name="fasttext").inputs(embedder),
        rnn.RNNConfig(name="rnn", dropout=0.0, hidden=4, layers=1),
        graph.GraphConfig(name="graph", dropout=0.0, label_size=4, arc_size=4),
    )
    storage.save(Parser(VOCABULARY, [Member(Network(architecture, VOCABULARY))], embedder), tmp_path / "model")
    shutil.rmtree(embedder.file.parent)
    (tmp_path / "xx.vec").unlink()
    parser, sentence = treeshift.load(tmp_path / "model"), tree([0, 1, 1], forms=["Paris", "1066", "never"])
    assert parser.dataset([sentence]).vectors.tolist() == [[3, 4], [7, 8], [0, 0]]
    assert parser.parse([sentence])[0].heads.count(0) == 1

    table = load_file(tmp_path / "model/words.safetensors")
    save_file(table | {"rows": table["rows"] + 1}, tmp_path / "damaged")
    (tmp_path / "damaged").replace(tmp_path / "model/words.safetensors")
    with pytest.raises(InputError, match="model: the model is damaged"):
        treeshift.load(tmp_path / "model")
