import errno
import gzip
import signal
from pathlib import Path

import pytest
from disks import room_for
from trees import random_trees

from treeshift.runtime.errors import InputError, short_errors
from treeshift.runtime.files import atomic, refuse_to_overwrite, write_text
from treeshift.treebank.reading import read
from treeshift.treebank.writing import write

TREES = random_trees(0, 300)


def contents(folder):
    return {str(path.relative_to(folder)): path.is_dir() or path.read_text() for path in folder.rglob("*")}


@pytest.mark.parametrize("name", ["out.conllu", "new folder/tiếng.conllu.gz", "x" * 250])
def test_what_is_written_reads_back(tmp_path, name):
    write(TREES, tmp_path / name)
    assert read(tmp_path / name) == TREES
    assert list((tmp_path / name).parent.iterdir()) == [tmp_path / name]


def test_gzipped_output_is_the_same_bytes_every_time(tmp_path):
    for name in ("plain", "first.gz", "second.gz"):
        write(TREES, tmp_path / name)
    assert (tmp_path / "first.gz").read_bytes() == (tmp_path / "second.gz").read_bytes()
    assert gzip.decompress((tmp_path / "first.gz").read_bytes()) == (tmp_path / "plain").read_bytes()


@pytest.mark.parametrize("name", ["out.conllu", "out.conllu.gz"])
def test_a_full_disk_keeps_the_earlier_file_and_is_named(tmp_path, name):
    write_text(tmp_path / name, "earlier")
    with pytest.raises(SystemExit) as caught, short_errors(), room_for(1000):
        write(TREES, tmp_path / name)
    assert caught.value.code == f"error: {tmp_path / name}: File too large"
    assert contents(tmp_path) == {name: "earlier"}


def test_ctrl_c_leaves_nothing(tmp_path):
    def interrupted():
        yield from TREES
        signal.default_int_handler(signal.SIGINT, None)

    with pytest.raises(SystemExit) as caught, short_errors():
        write(interrupted(), tmp_path / "out.conllu")
    assert caught.value.code == 130
    assert contents(tmp_path) == {}


def test_a_folder_is_replaced_whole(tmp_path):
    write_text(tmp_path / "model" / "old", "old")
    with atomic(tmp_path / "model") as draft:
        write_text(draft / "new", "new")
    assert contents(tmp_path) == {"model": True, "model/new": "new"}


@pytest.mark.parametrize("failure", [KeyboardInterrupt(), OSError(errno.ENOSPC, "No space left on device")])
def test_the_earlier_folder_survives_a_failure_at_the_last_moment(tmp_path, monkeypatch, failure):
    def fail(*_):
        raise failure

    write_text(tmp_path / "model" / "old", "old")
    monkeypatch.setattr(Path, "replace", fail)
    with pytest.raises(type(failure)), atomic(tmp_path / "model") as draft:
        draft.mkdir()
    assert contents(tmp_path) == {"model": True, "model/old": "old"}


def test_a_file_never_replaces_a_folder(tmp_path):
    write_text(tmp_path / "runs" / "kept", "kept")
    with pytest.raises(IsADirectoryError):
        write(TREES, tmp_path / "runs")
    assert contents(tmp_path) == {"runs": True, "runs/kept": "kept"}


def test_an_input_is_recognised_under_any_name(tmp_path):
    source = tmp_path / "in.conllu"
    write(TREES, source)
    (tmp_path / "soft").symlink_to(source)
    (tmp_path / "hard").hardlink_to(source)
    for output in (source, tmp_path / "soft", tmp_path / "hard", tmp_path / ".." / tmp_path.name / source.name):
        with pytest.raises(InputError, match="also an input"):
            refuse_to_overwrite(output, [tmp_path / "missing", source])
    refuse_to_overwrite(tmp_path / "out.conllu", [source])
