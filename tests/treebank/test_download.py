"""Every test talks to a loopback server of its own, which stands in for UD's repositories."""

import io
import socket
import sys
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from typer.testing import CliRunner

from treeshift.cli import app
from treeshift.experiment.config.groups import options
from treeshift.runtime.errors import InputError
from treeshift.treebank.download import download
from treeshift.treebank.pool import POOL_WORDS, pool_entries, pool_root
from treeshift.treebank.reading import read_trees
from treeshift.treebank.releases import data_root, find_split

README = (
    "# Summary\nLicense: see below\n\n=== Machine-readable metadata ===\r\nLicense: CC BY-SA 4.0\r\nGenre: news\r\n"
)


def one_word(form):
    return f"1\t{form}\t_\tNOUN\t_\t_\t0\troot\t_\t_\n\n"


def zipped(files):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as out:
        for name, text in files.items():
            out.writestr(f"UD_Renamed-Since-r2.2/{name}", text)
    return archive.getvalue()


ARCHIVE = zipped(
    {f"xx_a-ud-{split}.conllu": one_word(split) for split in ("train", "dev", "test")}
    | {
        "README.md": README,
        "LICENSE.txt": "Terms",
        "stats.xml": "",
        "not-to-release/xx_a-ud-dev.conllu": one_word("no"),
    }
)


class Repositories(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        status, headers, body = self.server.answers.get(self.path, (404, {}, b""))
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class Server(HTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Repositories)
        self.url, self.answers, self.requests = f"http://127.0.0.1:{self.server_port}", {}, []

    def offer(self, treebank, body=ARCHIVE, release="2.2", status=200, headers=None):
        path = f"/UD_{treebank}/archive/refs/tags/r{release}.zip"
        self.answers[path] = (status, headers or {}, body)
        return path


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with Server() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def root(tmp_path, monkeypatch):
    monkeypatch.setenv("TREESHIFT_DATA", str(tmp_path / "dữ liệu [ud]"))
    return tmp_path / "dữ liệu [ud]"


@pytest.fixture
def run(server, root):
    def run(*arguments):
        command = ["download", "--base-url", server.url, *arguments]
        return CliRunner().invoke(app, command, catch_exceptions=False).stdout

    return run


def forms(root, treebank, split):
    return [sentence.forms[0] for sentence in read_trees(find_split(root, treebank, split))]


def test_a_code_brings_all_its_treebanks_with_their_licences(server, root, run):
    server.offer("Korean-GSD")
    server.offer("Korean-Kaist")
    output = run("ko", "UD_Korean-GSD")
    assert len(server.requests) == 2
    for treebank in ("Korean-GSD", "Korean-Kaist"):
        assert f"{treebank}: downloaded (train, dev, test). Licence: CC BY-SA 4.0\n" in output
        assert forms(root, treebank, "dev") == ["dev"]
    names = {path.name for path in (root / "UD_Korean-GSD").iterdir() if path.suffix != ".conllu"}
    assert names == {"README.md", "LICENSE.txt", "release.txt"}


def test_parts_are_joined_even_without_a_final_blank_line(server, root, run):
    parts = {"b-1": one_word("third"), "a-2": one_word("second").rstrip("\n"), "a-1": one_word("first")}
    server.offer("German-HDT", zipped({f"de_hdt-ud-train-{part}.conllu": text for part, text in parts.items()}), "2.15")
    run("German-HDT", "--release", "2.15")
    assert forms(root, "German-HDT", "train") == ["first", "second", "third"]


def test_an_old_tag_with_only_a_test_set_and_no_named_licence(server, root, run):
    server.offer("Hindi-PUD", zipped({"hi-ud-test.conllu": one_word("a"), "hi-ud-dev.conllu": ""}), "2.0")
    assert "downloaded (test). Licence: not named" in run("Hindi-PUD", "--release", "2.0")
    assert find_split(root, "Hindi-PUD", "dev") is None


def test_a_renamed_repository_keeps_the_name_that_was_asked_for(server, root, run):
    server.offer("Polish-SZ", b"", status=301, headers={"Location": server.offer("Polish-PDB")})
    run("Polish-SZ")
    assert forms(root, "Polish-SZ", "test") == ["test"]


def test_what_is_there_is_skipped_and_its_release_is_kept(server, root, run):
    first, second = server.offer("Wolof-WTB", release="2.10"), server.offer("Japanese-GSD", release="2.10")
    run("Wolof-WTB", "--release", "2.10")
    assert "Wolof-WTB: already there (train, dev, test). Licence: CC BY-SA 4.0" in run("Wolof-WTB", "ja")
    assert server.requests == [first, second]


@pytest.mark.parametrize("language", ["ja", "hi"])
def test_releases_are_neither_overwritten_nor_mixed(server, run, language):
    first = server.offer("Japanese-GSD")
    run("ja")
    with pytest.raises(InputError, match=r"this is release 2\.2\. Choose another --root for release 2\.15"):
        run(language, "--release", "2.15")
    assert server.requests == [first]


def test_treebanks_from_elsewhere_are_left_alone(server, root, run):
    (root / "UD_Japanese-GSD").mkdir(parents=True)
    with pytest.raises(InputError, match="its release is unknown"):
        run("ja")
    assert server.requests == []


def test_another_root(server, root, run, tmp_path):
    server.offer("Japanese-GSD")
    assert "data.root" in run("ja", "--root", str(tmp_path / "other"))
    assert forms(tmp_path / "other", "Japanese-GSD", "train") == ["train"]
    assert not root.exists()


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ({"status": 404}, r"UD 2\.2 has no treebank Japanese-GSD"),
        ({"status": 503}, "the server answered 503"),
        ({"body": ARCHIVE[:200], "headers": {"Content-Length": len(ARCHIVE)}}, "the download failed"),
        ({"body": ARCHIVE[:200]}, "cut short"),
        ({"body": ARCHIVE[:80] + b"???" + ARCHIVE[83:]}, "cut short"),
        ({"body": b"<html>Sign in to this network</html>"}, "no archive"),
        ({"body": zipped({"README.md": README})}, "no train, dev or test file"),
    ],
)
def test_a_failed_download_leaves_nothing_and_can_be_repeated(server, root, run, answer, message):
    server.offer("Japanese-GSD", **answer)
    with pytest.raises(InputError, match=message):
        run("ja")
    assert list(root.iterdir()) == []
    server.offer("Japanese-GSD")
    assert "downloaded" in run("ja")


def test_a_server_that_is_down(server, root):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="Check the network"):
            download(root, "Japanese-GSD", "2.2", f"http://127.0.0.1:{silent.getsockname()[1]}")
    assert list(root.iterdir()) == []


def test_ctrl_c_while_unpacking_leaves_nothing(server, root, monkeypatch):
    def read_until_the_trees(_, member):
        if member.endswith(".conllu"):
            raise KeyboardInterrupt
        return b""

    server.offer("Japanese-GSD")
    monkeypatch.setattr(zipfile.ZipFile, "read", read_until_the_trees)
    with pytest.raises(KeyboardInterrupt):
        download(root, "Japanese-GSD", "2.2", server.url)
    assert list(root.iterdir()) == []


@pytest.mark.parametrize("headers", [{}, {"Content-Length": len(ARCHIVE)}])
def test_a_terminal_shows_progress(server, root, monkeypatch, headers):
    terminal = io.StringIO()
    terminal.isatty = lambda: True
    monkeypatch.setattr(sys, "stderr", terminal)
    server.offer("Japanese-GSD", headers=headers)
    download(root, "Japanese-GSD", "2.2", server.url)
    assert "Japanese-GSD: " in terminal.getvalue()
    assert ("%" in terminal.getvalue()) == bool(headers)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["ja", "wo"], "'wo' is neither a treebank, such as Wolof-WTB, nor one of: ar bg"),
        (["data/Wolof-WTB"], "neither a treebank"),
        (["pool", "ja"], "in two commands"),
        (["pool", "--release", "2.2"], "Leave out --release"),
        (["ja", "--release", "latest"], "'latest' is not a UD release"),
    ],
)
def test_mistakes_are_refused_before_any_download(server, run, arguments, message):
    with pytest.raises(InputError, match=message):
        run(*arguments)
    assert server.requests == []


def test_every_language_is_defined_under_its_own_code():
    assert all(language["name"] == code for code, language in options("language").items())
    assert options("language")["no"]["treebanks"] == ["Norwegian-Bokmaal", "Norwegian-Nynorsk"]


def test_the_root_is_the_users_data_folder_unless_set(root, monkeypatch):
    assert data_root() == root
    monkeypatch.setenv("TREESHIFT_DATA", "")
    assert data_root().parts[-2:] == ("treeshift", "ud")


def test_splits_are_found_plain_or_gzipped_but_not_in_parts(root):
    folder = root / "UD_Czech-PDT"
    folder.mkdir(parents=True)
    for name in ("._cs_pdt-ud-dev.conllu", "cs_pdt-ud-dev.conllu.gz", "cs_pdt-ud-train-c.conllu"):
        (folder / name).touch()
    assert find_split(root, "Czech-PDT", "dev") == folder / "cs_pdt-ud-dev.conllu.gz"
    assert find_split(root, "Czech-PDT", "test") is None
    assert find_split(root, "Czech-CAC", "dev") is None
    with pytest.raises(InputError, match=r"Join them into one file named cs_pdt-ud-train\.conllu"):
        find_split(root, "Czech-PDT", "train")


@pytest.fixture
def pool(server, tmp_path, monkeypatch):
    monkeypatch.setenv("TREESHIFT_POOL", str(tmp_path / "pool"))
    for entry in pool_entries():
        server.offer(entry.treebank, release="2.15")
    return tmp_path / "pool"


def test_the_pool_keeps_the_first_words_of_one_split_with_the_licence(server, root, pool, run):
    english = pool_entries()[0]
    long = "".join(f"{word}\tw\t_\tX\t_\t_\t{word - 1}\tdep\t_\t_\n" for word in range(1, 701)) + "\n"
    files = {"en_ewt-ud-dev.conllu": long * 30, "en_ewt-ud-test.conllu": long, "LICENSE.txt": "Terms"}
    server.offer(english.treebank, zipped(files), "2.15")
    with pytest.raises(InputError, match=r"Run `treeshift download pool`$"):
        english.file(pool_root())
    assert "1/56 English-EWT: downloaded (dev). Licence: CC BY-SA 4.0" in run("pool")
    assert POOL_WORDS <= sum(map(len, read_trees(english.file(pool)))) < POOL_WORDS + 700
    assert {path.name for path in english.file(pool).parent.iterdir()} == {"en_ewt-ud-dev.conllu.gz", "LICENSE.txt"}
    assert all(forms(pool, entry.treebank, entry.split) == [entry.split] for entry in pool_entries()[1:])
    assert len(list(pool.iterdir())) == 56
    assert not root.exists()


def test_the_pool_goes_on_after_a_failure(server, pool, run):
    first, second = pool_entries()[:2]
    server.offer(second.treebank, zipped({"de_gsd-ud-test.conllu": one_word("a")}), "2.15")
    with pytest.raises(InputError, match="German-GSD has no dev file"):
        run("pool")
    assert list(pool.iterdir()) == [first.file(pool).parent]
    server.offer(second.treebank, release="2.15")
    assert "English-EWT: already there" in run("pool")
    assert len(server.requests) == 57


def test_the_pool_is_not_taken_from_another_release(server, root, pool, run):
    server.offer("English-EWT")
    run("en")
    with pytest.raises(InputError, match=r"this is release 2\.2, but the pool is from 2\.15"):
        run("pool", "--root", str(root))


def test_the_pools_licences():
    commercial = {entry.language: entry.commercial for entry in pool_entries()}
    assert len(commercial) == 56
    assert [commercial[code] for code in ("no", "gl", "lzh", "it", "pl")] == [True, True, True, False, False]
