import re
from dataclasses import replace
from pathlib import Path

import pytest
from official import validation_errors
from trees import tree

import treeshift
from treeshift.text.documents import running_text, stream_documents
from treeshift.text.metadata import text_in, with_metadata
from treeshift.text.reading import resplit, stream
from treeshift.text.splitter import Splitter

TREE = tree([2, 0], ["PRON", "VERB"], ["nsubj", "root"], ["We", "left"])


def forms(sentences):
    return [" ".join(sentence.forms) for sentence in sentences]


def saved(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def test_plain_text_is_running_text_only_when_asked(tmp_path):
    path = saved(tmp_path / "text.txt", "\ufeffWe left. They stayed.")
    assert forms(treeshift.read(path)) == ["We left. They stayed."]
    assert forms(treeshift.read(path, raw=True)) == ["We left .", "They stayed ."]


@pytest.mark.parametrize("text", ["We\tPRON\nleft.\tVERB\n", "# text = Go.\n1\tGo.\t_\t_\t_\t_\t_\t_\t_\t_\n"])
def test_columns_stay_what_they_are(text, tmp_path):
    path = saved(tmp_path / "text.txt", text)
    assert treeshift.read(path, raw=True) == treeshift.read(path)


@pytest.mark.parametrize("text", ["#tags only", "1.\tTitle\n\nWe left.\nThey stayed.", "\tWe left.\n\tThey stayed."])
def test_a_hash_or_a_tab_makes_no_columns(text, tmp_path):
    sentences = treeshift.read(saved(tmp_path / "text.txt", text), raw=True)
    assert " ".join(map(text_in, sentences)).split() == text.split()


def test_lines_with_ids_and_parallel_lines_stay_whole(tmp_path):
    sentences = treeshift.read(saved(tmp_path / "ids.txt", "a1\tWe left. Go.\na2\tThey stayed.\n"), raw=True)
    assert (forms(sentences), sentences[1].sent_id) == (["We left . Go .", "They stayed ."], "a2")
    path = saved(tmp_path / "side.txt", "We left. Go.\n\nThey stayed.\n")
    assert forms(stream(path, raw=True, by_line=True)) == ["We left . Go .", "", "They stayed ."]


def test_gold_sentences_are_split_anew_from_their_text():
    comments = [("# text = A title",), ("# newpar", "# text = We left"), ("# text = Go. Now.",)]
    gold = [replace(TREE, comments=lines) for lines in comments]
    assert forms(resplit(gold, Splitter())) == ["A title", "We left Go .", "Now ."]
    assert forms(resplit(gold, Splitter(sentence_per_line=True))) == ["A title", "We left", "Go . Now ."]


def test_missing_ids_and_texts_are_filled_in_validly(tmp_path):
    given = [(), ("# sent_id = 1", "# text = We  left"), ("# text =", "# text_en = x"), ("# sent_id = 3",)]
    sentences = list(with_metadata(replace(TREE, comments=comments) for comments in given))
    treeshift.write(sentences, tmp_path / "out.conllu")
    assert validation_errors(tmp_path / "out.conllu") == []
    assert sentences[1].comments == given[1]


def test_a_folders_files_are_documents_with_ids_of_their_own(tmp_path):
    for name in ("tale 10.txt", "tale 2.txt", "more/tale 2.txt", ".hidden", "tale 2.txt~"):
        saved(tmp_path / name, "We left. Go.")
    for name in ("x.conllu", "y.conllu"):
        treeshift.write([replace(TREE, comments=("# sent_id = 1",))], tmp_path / name)
    sentences = list(stream_documents([tmp_path, tmp_path / "x.conllu"], raw=True))
    names = ["tale_2", "tale_2_2", "tale_10"]
    assert [sentence.sent_id for sentence in sentences] == [f"{name}-{n}" for name in names for n in "12"] + [
        "1",
        "y-1",
    ]
    documents = [line for sentence in sentences for line in sentence.comments if "newdoc" in line]
    assert documents == [f"# newdoc id = {name}" for name in [*names, "x", "y"]]
    assert running_text([tmp_path]) == "\n\n".join(["We left. Go."] * 3)


def test_an_empty_folder_is_refused(tmp_path):
    with pytest.raises(treeshift.InputError, match="the folder has no files"):
        list(stream_documents([tmp_path]))


def test_the_python_of_the_manual_works(tmp_path, monkeypatch):
    page = (Path(__file__).parents[2] / "docs/text.md").read_text(encoding="utf-8")
    first, second = re.findall(r"^```python\n(.*?)^```", page, re.MULTILINE | re.DOTALL)
    monkeypatch.chdir(tmp_path)
    exec(first + second, {})
