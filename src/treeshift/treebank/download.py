"""Fetch treebanks from Universal Dependencies' own repositories, where each release is a tag."""

import re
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
from treeshift.treebank.releases import PAPER_RELEASE, REPOSITORIES, SPLITS, treebank_folder

_RELEASE_FILE = "release.txt"
# A repository holds a large split in parts, such as `cs_pdt-ud-train-c.conllu`, which UD's releases join.
_SPLIT_FILE = re.compile(rf"(\w[\w-]*-ud-(?:{'|'.join(SPLITS)}))(?:-[\w-]+)?\.conllu")
_NOTICE_FILE = re.compile(r"(?:README|LICENSE)(?:\.md|\.txt)?")
_LICENCE = re.compile(r"^License: *(\S.*?)\s*$", re.MULTILINE)


def choose_release(root: Path, asked: str | None) -> str:
    """The release to add to `root`. A root holds only one, since annotation changes between releases."""
    if asked is not None and not re.fullmatch(r"\d+\.\d+", asked):
        raise InputError(f"'{asked}' is not a UD release. Give its number, such as {PAPER_RELEASE}")
    release = asked
    for folder in sorted(root.glob("UD_*/")):
        if not (folder / _RELEASE_FILE).is_file():
            raise InputError(f"{folder}: its release is unknown, and releases are never mixed. Choose another --root")
        held = (folder / _RELEASE_FILE).read_text(encoding="utf-8").strip()
        if held != (release := release or held):
            raise InputError(f"{folder}: this is release {held}. Choose another --root for release {release}")
    return release or PAPER_RELEASE


def download(root: Path, treebank: str, release: str, base_url: str = REPOSITORIES) -> bool:
    """Put a treebank under `root`, whole or not at all. False if it was there already."""
    choose_release(root, release)
    folder = treebank_folder(root, treebank)
    if folder.exists():
        return False
    url = f"{base_url.rstrip('/')}/{folder.name}/archive/refs/tags/r{release}.zip"
    with atomic(folder) as draft, tempfile.TemporaryFile(dir=draft.parent) as archive:
        try:
            _fetch(url, archive, treebank)
            _unpack(archive, draft)
        except requests.HTTPError as error:
            status = error.response.status_code if error.response is not None else None
            missing = f"UD {release} has no treebank {treebank}. Check the name, or try another --release"
            raise InputError(f"{url}: {missing if status == 404 else f'the server answered {status}'}") from error
        except requests.RequestException as error:
            raise InputError(f"{url}: the download failed ({type(error).__name__}). Check the network") from error
        except (BadZipFile, zlib.error) as error:
            raise InputError(f"{url}: the download is cut short or is no archive. Try again") from error
        if not any(draft.glob("*.conllu")):
            raise InputError(f"{url}: {treebank} has no train, dev or test file in UD {release}")
        (draft / _RELEASE_FILE).write_text(f"{release}\n", encoding="utf-8")
    return True


def licence(folder: Path) -> str | None:
    """The licence's name, from the machine-readable part of the treebank's README."""
    readmes = (path.read_text(encoding="utf-8", errors="replace") for path in sorted(folder.glob("README*")))
    names = _LICENCE.findall("\n".join(readmes))
    return "".join(filter(str.isprintable, names[-1])) if names else None


class _Progress(tqdm):  # type: ignore[misc]
    def __bool__(self) -> bool:
        return True  # pooch ignores a false bar, and tqdm's is false while the size is unknown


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
