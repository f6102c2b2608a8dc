"""Download UD treebanks."""

import re
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from treeshift.experiment.config.groups import options
from treeshift.runtime.errors import InputError
from treeshift.runtime.files import user_path
from treeshift.treebank.pool import POOL_RELEASE, pool_entries, pool_root
from treeshift.treebank.releases import PAPER_RELEASE, REPOSITORIES, SPLITS, data_root, find_split, treebank_folder

_TREEBANK = re.compile(r"(?:UD_)?([A-Z]\w*-\w+)", re.ASCII)


def download(
    names: Annotated[
        list[str], Argument(metavar="NAME...", help="pool, or codes such as ja, or treebanks such as Wolof-WTB.")
    ],
    release: Annotated[
        str | None,
        Option(metavar="NUMBER", help=f"The UD release. If not given, the one in the root, else {PAPER_RELEASE}."),
    ] = None,
    root: Annotated[
        Path | None,
        Option(
            metavar="FOLDER",
            help="Where they go. If not given, $TREESHIFT_DATA or for the pool $TREESHIFT_POOL, else your data folder.",
        ),
    ] = None,
    base_url: Annotated[str, Option(metavar="URL", help="UD's repositories, or a mirror of them.")] = REPOSITORIES,
) -> None:
    """Fetch treebanks from Universal Dependencies, and show their licences.

    Examples:

    \b
      treeshift download pool
      treeshift download en ja Wolof-WTB --release 2.15
    """
    if "pool" not in names:
        _download_treebanks(names, release, root, base_url)
    elif set(names) != {"pool"}:
        raise InputError("the pool has a folder of its own. Download it and the other treebanks in two commands")
    elif release not in (None, POOL_RELEASE):
        raise InputError(f"the pool is from UD {POOL_RELEASE}. Leave out --release")
    else:
        _download_pool(user_path(root or pool_root()), base_url)


def _download_pool(root: Path, base_url: str) -> None:
    from treeshift.treebank.download import download_pool_entry

    entries = pool_entries()
    typer.echo(f"The pool: {len(entries)} treebanks of UD {POOL_RELEASE} in {root}")
    for number, entry in enumerate(entries, 1):
        outcome = "downloaded" if download_pool_entry(root, entry, base_url) else "already there"
        typer.echo(f"{number}/{len(entries)} {entry.treebank}: {outcome} ({entry.split}). Licence: {entry.licence}")
    restricted = sum(not entry.commercial for entry in entries)
    typer.echo(f"{restricted} of them forbid commercial use. source.commercial=true leaves those out of training.")
    if root.resolve() != pool_root().resolve():
        typer.echo("To use this pool, give this folder as source.root or as $TREESHIFT_POOL.")


def _download_treebanks(names: list[str], release: str | None, root: Path | None, base_url: str) -> None:
    from treeshift.treebank import download as fetching

    treebanks = dict.fromkeys(treebank for name in names for treebank in _treebanks(name))
    root = user_path(root or data_root())
    release = fetching.choose_release(root, release)
    typer.echo(f"UD {release} in {root}")
    for treebank in treebanks:
        outcome = "downloaded" if fetching.download(root, treebank, release, base_url) else "already there"
        splits = ", ".join(split for split in SPLITS if find_split(root, treebank, split))
        licence = fetching.licence(treebank_folder(root, treebank)) or "not named, see the treebank's folder"
        typer.echo(f"{treebank}: {outcome} ({splits}). Licence: {licence}")
    if root.resolve() != data_root().resolve():
        typer.echo("To use these treebanks, give this folder as data.root or as $TREESHIFT_DATA.")


def _treebanks(name: str) -> list[str]:
    if treebank := _TREEBANK.fullmatch(name):
        return [treebank[1]]
    known = {code: language["treebanks"] for code, language in options("language").items() if language.get("treebanks")}
    if name not in known:
        raise InputError(f"'{name}' is neither a treebank, such as Wolof-WTB, nor one of: {' '.join(known)}")
    return list(known[name])
