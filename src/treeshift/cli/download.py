"""Download UD treebanks."""

import re
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from treeshift.experiment.config.groups import options
from treeshift.runtime.errors import InputError
from treeshift.treebank.releases import PAPER_RELEASE, REPOSITORIES, SPLITS, data_root, find_split, treebank_folder

_TREEBANK = re.compile(r"(?:UD_)?([A-Z]\w*-\w+)", re.ASCII)


def download(
    names: Annotated[list[str], Argument(metavar="LANGUAGE", help="Codes such as ja, or treebanks such as Wolof-WTB.")],
    release: Annotated[
        str | None, Option(help=f"The UD release. If not given, the one already in the root, else {PAPER_RELEASE}.")
    ] = None,
    root: Annotated[
        Path | None, Option(help="Where treebanks go. If not given, $TREESHIFT_DATA, else your user data folder.")
    ] = None,
    base_url: Annotated[str, Option(help="UD's repositories, or a mirror of them.")] = REPOSITORIES,
) -> None:
    """Fetch treebanks from Universal Dependencies, and show their licences."""
    from treeshift.treebank import download as fetching

    treebanks = dict.fromkeys(treebank for name in names for treebank in _treebanks(name))
    root = (root or data_root()).expanduser()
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
