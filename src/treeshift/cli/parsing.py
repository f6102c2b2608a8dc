"""Parse a file."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import treeshift
from treeshift.cli.options import Device, Output
from treeshift.cli.output import emit
from treeshift.runtime.files import refuse_to_overwrite
from treeshift.runtime.process import tune_process
from treeshift.text.metadata import with_metadata
from treeshift.treebank.lines import STANDARD_INPUT
from treeshift.treebank.reading import stream


def parse(
    model: Annotated[Path, Argument(metavar="MODEL_DIR", help="The model folder of a run.")],
    text: Annotated[
        str,
        Argument(metavar="[IN]", help="CoNLL-U, word<TAB>tag lines, or text. Standard input if not given."),
    ] = STANDARD_INPUT,
    output: Output = None,
    device: Device = "auto",
    fp32: Annotated[bool, Option("--fp32", help="Keep to fp32: no bf16, and no 8-bit encoder.")] = False,
) -> None:
    """Give each sentence a dependency tree.

    Example:

    \b
      treeshift parse runs/ja/model text.conllu -o parsed.conllu
    """
    refuse_to_overwrite(output, [Path(text), model])
    tune_process()
    parser = replace(treeshift.load(model, device), exact=fp32)
    emit(with_metadata(parser.stream(stream(text))), output)
