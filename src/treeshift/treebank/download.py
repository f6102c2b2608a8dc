"""Fetch treebanks from Universal Dependencies' own repositories, where each release is a tag."""

import re
import shutil
import tempfile
import zlib
from pathlib import Path
from typing import IO
from zipfile import BadZipFile, ZipFile

import pooch
import requests
from tqdm import tqdm

from treeshift.runtime.errors import InputError
from treeshift.runtime.files import atomic
from treeshift.treebank.pool import POOL_RELEASE, PoolEntry, first_words
from treeshift.treebank.reading import stream
from treeshift.treebank.releases import PAPER_RELEASE, RELEASE_FILE, REPOSITORIES, SPLITS, release_of, treebank_folder
from treeshift.treebank.writing import write

# A repository holds a large split in parts, such as `cs_pdt-ud-train-c.conllu`, which UD's releases join.
_SPLIT_FILE = re.compile(rf"(\w[\w-]*-ud-(?:{'|'.join(SPLITS)}))(?:-[\w-]+)?\.conllu")
_NOTICE_FILE = re.compile(r"(?:README|LICENSE)(?:\.md|\.txt)?")
_LICENCE = re.compile(r"^License: *(\S.*?)\s*$", re.MULTILINE)


def choose_release(root: Path, asked: str | None) -> str:
    """Return the release to add to `root`. A root holds only one, since annotation changes between releases."""
    if asked is not None and not re.fullmatch(r"\d+\.\d+", asked):
        raise InputError(f"'{asked}' is not a UD release. Give its number, such as {PAPER_RELEASE}")
    release = asked
    for folder in sorted(root.glob("UD_*/")):
        if (held := release_of(folder)) is None:
            raise InputError(f"{folder}: its release is unknown, and releases are never mixed. Choose another --root")
        release = release or held
        if held != release:
            raise InputError(f"{folder}: this is release {held}. Choose another --root for release {release}")
    return release or PAPER_RELEASE


def download(root: Path, treebank: str, release: str, base_url: str = REPOSITORIES) -> bool:
    """Put a treebank under `root`, whole or not at all. Return False if it was there already."""
    choose_release(root, release)
    folder = treebank_folder(root, treebank)
    if folder.exists():
        return False
    with atomic(folder) as draft:
        _fetch_treebank(draft, treebank, release, base_url)
        (draft / RELEASE_FILE).write_text(f"{release}\n", encoding="utf-8")
    return True


def download_pool_entry(root: Path, entry: PoolEntry, base_url: str = REPOSITORIES) -> bool:
    """Put the part of a treebank that the pool uses under `root`. Return False if it was there already.

    No release is recorded, so that `download` never takes this part for the whole treebank.
    """
    folder = treebank_folder(root, entry.treebank)
    if (held := release_of(folder)) not in (None, POOL_RELEASE):
        raise InputError(
            f"{folder}: this is release {held}, but the pool is from {POOL_RELEASE}. Choose another --root"
        )
    if entry.find(root):
        return False
    root.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".", dir=root) as scratch:
        whole = treebank_folder(Path(scratch), entry.treebank)
        _fetch_treebank(whole, entry.treebank, POOL_RELEASE, base_url)
        if not (split := entry.find(Path(scratch))):
            raise InputError(f"{base_url}: {entry.treebank} has no {entry.split} file in UD {POOL_RELEASE}")
        for notice in whole.iterdir():
            if _NOTICE_FILE.fullmatch(notice.name) and not (folder / notice.name).exists():
                with atomic(folder / notice.name) as draft:
                    shutil.copyfile(notice, draft)
        write(first_words(stream(split)), folder / f"{split.name}.gz")  # last, since it marks the entry as fetched
    return True


def licence(folder: Path) -> str | None:
    """Return the licence's name, from the machine-readable part of the treebank's README."""
    readmes = (path.read_text(encoding="utf-8", errors="replace") for path in sorted(folder.glob("README*")))
    names = _LICENCE.findall("\n".join(readmes))
    return "".join(filter(str.isprintable, names[-1])) if names else None


class _Progress(tqdm):  # type: ignore[misc]
    def __bool__(self) -> bool:
        return True  # pooch ignores a false bar, and tqdm's is false while the size is unknown


def _fetch_treebank(folder: Path, treebank: str, release: str, base_url: str) -> None:
    """Make `folder`, and fill it with the treebank's splits, README and licence."""
    url = f"{base_url.rstrip('/')}/UD_{treebank}/archive/refs/tags/r{release}.zip"
    try:
        with tempfile.TemporaryFile(dir=folder.parent) as archive:
            _fetch(url, archive, treebank)
            _unpack(archive, folder)
    except requests.HTTPError as error:
        status = error.response.status_code if error.response is not None else None
        missing = f"UD {release} has no treebank {treebank}. Check the name, or try another --release"
        raise InputError(f"{url}: {missing if status == 404 else f'the server answered {status}'}") from error
    except requests.RequestException as error:
        raise InputError(f"{url}: the download failed ({type(error).__name__}). Check the network") from error
    except (BadZipFile, zlib.error) as error:
        raise InputError(f"{url}: the download is cut short or is no archive. Try again") from error
    if not any(folder.glob("*.conllu")):
        raise InputError(f"{url}: {treebank} has no train, dev or test file in UD {release}")


def _fetch(url: str, archive: IO[bytes], title: str) -> None:
    with _Progress(desc=title, unit="B", unit_scale=True, leave=False, disable=None) as bar:
        pooch.HTTPDownloader(progressbar=bar, chunk_size=8192)(url, archive, None)


def _unpack(archive: IO[bytes], folder: Path) -> None:
    """Keep what a release has. The archive's top folder may have any name, since repositories get renamed."""
    folder.mkdir()
    with ZipFile(archive) as files:
        for member in sorted(files.namelist()):
            name = member.partition("/")[2]
            if _NOTICE_FILE.fullmatch(name):
                (folder / name).write_bytes(files.read(member))
            elif (split := _SPLIT_FILE.fullmatch(name)) and (rows := files.read(member).rstrip(b"\r\n")):
                with (folder / f"{split[1]}.conllu").open("ab") as whole:
                    whole.writelines([rows, b"\n\n"])
