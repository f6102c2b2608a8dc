"""Find treebanks in a folder that is laid out like a UD release."""

import os
from pathlib import Path

from platformdirs import user_data_path

from treeshift.runtime.errors import InputError
from treeshift.runtime.files import user_path

SPLITS = ("train", "dev", "test")
RELEASE_FILE = "release.txt"
PAPER_RELEASE = "2.2"
REPOSITORIES = "https://github.com/UniversalDependencies"


def data_root() -> Path:
    """Return the folder that holds treebanks unless the user names another."""
    return data_folder("TREESHIFT_DATA", "ud")


def data_folder(variable: str, name: str) -> Path:
    """Return the folder that an environment variable names, else the one called `name` in the user's data folder."""
    return user_path(os.environ.get(variable) or user_data_path("treeshift", appauthor=False) / name)


def treebank_folder(root: Path, treebank: str) -> Path:
    return root / f"UD_{treebank}"


def find_split(root: Path, treebank: str, split: str) -> Path | None:
    """Return the file of a split such as `dev` of a treebank such as `Japanese-GSD`, plain or gzipped."""
    folder = treebank_folder(root, treebank)
    for suffix in (".conllu", ".conllu.gz"):
        if found := sorted(folder.glob(f"[!.]*-ud-{split}{suffix}")):  # macOS leaves `._` twins in archives
            return found[0]
    if parts := sorted(folder.glob(f"[!.]*-ud-{split}-*.conllu")):  # a clone of UD's repository, not a release
        whole = f"{parts[0].name.partition('-ud-')[0]}-ud-{split}.conllu"
        raise InputError(f"{folder}: the {split} split is in parts. Join them into one file named {whole}")
    return None


def release_of(folder: Path) -> str | None:
    file = folder / RELEASE_FILE
    return file.read_text(encoding="utf-8").strip() if file.is_file() else None
