import shutil
from collections import Counter

import pytest
from jobs import Command
from official import validation_errors

import treeshift
from treeshift import InputError


def arcs(sentence):
    heads = ("", *sentence.forms)
    return Counter(zip(sentence.forms, (heads[head] for head in sentence.heads), sentence.deprels, strict=True))


def test_top_k_copies_keep_their_arcs_and_are_valid(tiny, slices, tmp_path):
    source, output = slices / "en-dev.conllu", tmp_path / "out.conllu"
    Command("reorder", *tiny, "ga.top_k=3", f"input={source}", f"output={output}", cwd=tmp_path).succeed()
    originals, copies = {tree.sent_id: tree for tree in treeshift.read(source)}, treeshift.read(output)
    assert len(originals) < len({copy.sent_id for copy in copies}) == len(copies) <= 3 * len(originals)
    moved = 0
    for copy in copies:
        if copy.sent_id in originals:
            original = originals.pop(copy.sent_id)
        assert arcs(copy) == arcs(original)
        moved += copy.forms != original.forms
    assert moved
    assert not originals
    assert validation_errors(output) == []


def test_an_input_is_never_the_output(tiny, slices, tmp_path):
    (tmp_path / "link.conllu").symlink_to(slices / "en-dev.conllu")
    for output in (tmp_path / "link.conllu", slices / "ja-text.conllu"):
        with pytest.raises(InputError, match="also an input"):
            treeshift.reorder(*tiny, f"input={slices / 'en-dev.conllu'}", f"output={output}", output_dir=tmp_path)


def test_a_grammar_file_is_never_written_over(tiny, tmp_path):
    treeshift.reorder(*tiny, "method=grammar", output_dir=tmp_path / "run")
    mine = shutil.copy(tmp_path / "run/grammar.yaml", tmp_path)
    with pytest.raises(InputError, match="also an input"):
        treeshift.reorder(
            *tiny, "method=grammar", f"method.grammar={mine}", f"output={mine}", output_dir=tmp_path / "b"
        )


def test_a_refused_method_leaves_the_folder_free(tiny, slices, tmp_path):
    with pytest.raises(InputError, match="does not reorder"):
        treeshift.reorder(*tiny, "method=baseline", output_dir=tmp_path)
    treeshift.reorder(*tiny, output_dir=tmp_path)
    assert len(treeshift.read(tmp_path / "reordered.conllu")) == len(treeshift.read(slices / "en-train.conllu"))


def test_a_method_that_does_not_reorder_is_refused_before_its_files_are_read(tiny, tmp_path):
    with pytest.raises(InputError, match="method=duster does not reorder"):
        treeshift.reorder(*tiny, "method=duster", "target.text=absent.txt", output_dir=tmp_path)
