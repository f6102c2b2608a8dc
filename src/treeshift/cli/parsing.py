"""Parse a file, and score a parsed one."""

import json
from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

import treeshift
from treeshift.analysis.scores import score
from treeshift.cli.options import Device, Output
from treeshift.cli.output import emit
from treeshift.runtime.files import refuse_to_overwrite, refuse_to_share_a_pipe
from treeshift.runtime.process import tune_process
from treeshift.treebank.reading import STANDARD_INPUT, read_trees, stream


def parse(
    model: Annotated[Path, Argument(metavar="MODEL_DIR", help="The model folder of a run.")],
    text: Annotated[
        str, Argument(metavar="[IN]", help="CoNLL-U, word<TAB>tag lines, or tokenised lines.")
    ] = STANDARD_INPUT,
    output: Output = None,
    device: Device = "auto",
    fp32: Annotated[bool, Option("--fp32", help="Keep to fp32 on a processor that has bf16.")] = False,
) -> None:
    """Give each sentence a dependency tree."""
    if output:
        refuse_to_overwrite(output, [Path(text), *model.glob("*")])
    tune_process()
    parser = replace(treeshift.load(model, device), exact=fp32)
    emit(parser.stream(stream(text)), output)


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
