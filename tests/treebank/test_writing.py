import errno
import gzip
import os
import signal
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from disks import room_for
from trees import random_trees

from treeshift.runtime.errors import InputError, short_errors
from treeshift.runtime.files import atomic, refuse_to_overwrite, refuse_to_share_a_pipe, write_text
from treeshift.treebank.reading import read
from treeshift.treebank.sentence import Sentence
from treeshift.treebank.writing import serialize, write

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


@pytest.mark.parametrize("name", ["/dev/fd/{}", "/proc/self/fd/{}", "link"])
def test_an_open_stream_is_added_to(tmp_path, name):
    write_text(tmp_path / "log", "earlier\n")
    with (tmp_path / "log").open("a") as log:
        (tmp_path / "link").symlink_to(f"/dev/fd/{log.fileno()}")
        path = tmp_path / name.format(log.fileno())
        if not path.exists():
            pytest.skip("this system has no such path")
        write(TREES[:1], path)
        write_text(path, "later\n")
    assert (tmp_path / "log").read_text() == f"earlier\n{serialize(TREES[0])}later\n"


def test_an_input_is_recognised_behind_a_standard_stream_or_in_a_folder(tmp_path, monkeypatch):
    source = tmp_path / "in.conllu"
    write(TREES, source)
    with source.open() as stdin, source.open("a") as stdout:
        monkeypatch.setattr(sys, "stdin", stdin)
        monkeypatch.setattr(sys, "stdout", stdout)
        for output in (None, Path("-"), source, Path(f"/dev/fd/{stdout.fileno()}")):
            for name in (Path("-"), source, tmp_path):
                with pytest.raises(InputError, match="also an input"):
                    refuse_to_overwrite(output, [name])
        with pytest.raises(InputError, match="standard output goes to this file"):
            read(source)
    refuse_to_overwrite(Path(os.devnull), [Path(os.devnull)])


def test_one_pipe_under_two_names(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "link").symlink_to(tmp_path / "pipe")
    with pytest.raises(InputError, match="can be read only once"):
        refuse_to_share_a_pipe([tmp_path / "pipe", tmp_path / "link"])


def test_what_is_replaced_passes_on_its_permissions_and_a_draft_is_private(tmp_path):
    model = tmp_path / "model"
    write_text(model / "weights", "old")
    group = max(os.getgroups(), default=os.getgid()) if os.getuid() else 4321
    os.chown(model / "weights", -1, group)
    os.utime(model / "weights", (0, 0))
    (model / "weights").chmod(0o640)
    model.chmod(0o750)
    (tmp_path / "link").symlink_to(model)
    with atomic(tmp_path / "link") as draft:
        write_text(draft / "weights", "new")
        assert draft.parent.stat().st_mode & 0o077 == 0
    status = (model / "weights").stat()
    assert (model.stat().st_mode & 0o777, status.st_mode & 0o777, status.st_gid) == (0o750, 0o640, group)
    assert status.st_mtime > 0
    assert (model / "weights").read_text() == "new"


@pytest.mark.skipif(os.getuid() == 0, reason="root may write to any file")
def test_a_read_only_file_is_not_replaced(tmp_path):
    write_text(tmp_path / "gold", "earlier")
    (tmp_path / "gold").chmod(0o444)
    with pytest.raises(PermissionError):
        write(TREES, tmp_path / "gold")
    assert contents(tmp_path) == {"gold": "earlier"}


@pytest.mark.parametrize("value", ["a\tb", "a\nb", "a\r", "", " a", "a ", "\0", "\udc80"])
@pytest.mark.parametrize("column", ["forms", "upos", "misc", "comments"])
def test_a_value_that_conllu_cannot_hold_is_refused(tmp_path, column, value):
    with pytest.raises(InputError, match="cannot be written"):
        write([replace(Sentence.of(["word"]), **{column: (value,)})], tmp_path / "out")
    assert contents(tmp_path) == {}


def test_a_string_is_no_list_of_words():
    with pytest.raises(InputError, match="a list of words"):
        Sentence.of("Dogs bark")
