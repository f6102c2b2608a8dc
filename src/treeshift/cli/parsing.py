"""Parse a file."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import treeshift
from treeshift.cli.options import Device, ModelFolder, Output, RawOrTokenised
from treeshift.cli.output import emit
from treeshift.runtime.files import refuse_to_overwrite
from treeshift.runtime.process import tune_process
from treeshift.text.metadata import with_metadata
from treeshift.text.reading import stream
from treeshift.treebank.lines import STANDARD_INPUT
from treeshift.treebank.sentence import Sentence

if TYPE_CHECKING:
    from treeshift.parsing.parser import Parser

_WORKERS_WORDS = 25_000  # at a time. Fewer would fill batches badly, and more would keep the other cores waiting


def parse(
    model: ModelFolder,
    text: Annotated[
        str,
        Argument(metavar="[IN]", help="CoNLL-U, word<TAB>tag lines, or text. Standard input if not given."),
    ] = STANDARD_INPUT,
    output: Output = None,
    raw: RawOrTokenised = None,
    confidence: Annotated[
        bool, Option("--confidence", help="Write in MISC how likely each arc is to be right.")
    ] = False,
    keep: Annotated[bool, Option("--keep", help="Leave sentences that have a whole tree as they are.")] = False,
    device: Device = "auto",
    fp32: Annotated[bool, Option("--fp32", help="Keep to fp32: no bf16, and no 8-bit encoder.")] = False,
) -> None:
    """Give each sentence a dependency tree.

    Given tags stay, and so do the arcs of a partly annotated sentence. Example:

    \b
      treeshift parse runs/fo/model new.txt -o parsed.conllu
    """
    refuse_to_overwrite(output, [Path(text), model])
    tune_process()
    parser = replace(treeshift.load(model, device), exact=fp32)
    sentences = stream(text, raw=bool(parser.splitter) if raw is None else raw, splitter=parser.splitter)
    emit(with_metadata(_on_all_cores(parser, sentences, keep, confidence)), output)


def _on_all_cores(parser: "Parser", sentences: Iterable[Sentence], keep: bool, confidence: bool) -> Iterator[Sentence]:
    """Yield what `parser.stream` would. Half of a small parser's work is in Python, which its threads cannot share."""
    from treeshift.runtime.workers import map_over_processes, worker_count
    from treeshift.treebank.batching import chunks

    if not parser.is_small or parser.device.type != "cpu" or worker_count() == 1:
        return parser.stream(sentences, keep=keep, confidence=confidence)
    work = partial(parser.parse, keep=keep, confidence=confidence)
    return chain.from_iterable(map_over_processes(work, chunks(sentences, _WORKERS_WORDS)))
