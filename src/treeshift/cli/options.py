"""Arguments and options that several commands take."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

ENCODER = "FacebookAI/xlm-roberta-base"

English = Annotated[Path, Argument(metavar="ENGLISH", help="CoNLL-U trees, or with --english-model, text to parse.")]
Target = Annotated[Path, Argument(metavar="TARGET", help="The translations: tokenised lines, or CoNLL-U.")]
Output = Annotated[Path | None, Option("--output", "-o", help="Standard output if not given.")]
Language = Annotated[str | None, Option("--language", "-l", help="The target's code. Packs: ar, es, hi, zh.")]
PackFile = Annotated[Path | None, Option("--pack", help="A language pack of your own.")]
Model = Annotated[Path | None, Option(help="A treeshift model that parses the English side.")]
AlignerName = Annotated[Literal["encoder", "eflomal"], Option()]
Encoder = Annotated[str, Option(help="The Hugging Face name or the folder of the aligner's encoder.")]
LinkFile = Annotated[Path | None, Option(help="Use these Pharaoh links, English first, instead of an aligner.")]
Device = Annotated[Literal["auto", "cpu", "gpu"], Option()]
