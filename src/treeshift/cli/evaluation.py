"""Score a parsed file."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from treeshift.analysis.scores import score
from treeshift.runtime.files import refuse_to_share_a_pipe
from treeshift.treebank.reading import read_trees


def evaluate(
    gold: Annotated[str, Argument(metavar="GOLD", help="CoNLL-U with the right trees.")],
    system: Annotated[str, Argument(metavar="SYSTEM", help="The same words, parsed.")],
    as_json: Annotated[bool, Option("--json", help="Print JSON.")] = False,
) -> None:
    """Score parses against gold trees."""
    refuse_to_share_a_pipe(map(Path, (gold, system)))
    scores = score(read_trees(gold), read_trees(system))
    if as_json:
        typer.echo(json.dumps(asdict(scores)))
        return
    typer.echo(f"{'':24}{'UAS':>7}{'LAS':>7}{'words':>9}")
    typer.echo(f"{'Without PUNCT and SYM':24}{scores.uas:7.2f}{scores.las:7.2f}{scores.words:9}")
    typer.echo(f"{'All words (CoNLL 2018)':24}{scores.uas_all:7.2f}{scores.las_all:7.2f}{scores.words_all:9}")
