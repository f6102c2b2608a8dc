"""Arguments and options that several commands take."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

ENCODER = "FacebookAI/xlm-roberta-base"

English = Annotated[Path, Argument(metavar="ENGLISH", help="UD trees, or plain lines for --english-model.")]
Target = Annotated[Path, Argument(metavar="TARGET", help="The translations: a line each, or CoNLL-U.")]
Output = Annotated[Path | None, Option("--output", "-o", metavar="FILE", help="Standard output if not given.")]
Language = Annotated[
    str | None, Option("--language", "-l", metavar="CODE", help="The target language. Bundled packs: ar, es, hi, zh.")
]
PackFile = Annotated[Path | None, Option("--pack", metavar="FILE", help="A language pack of your own.")]
Model = Annotated[Path | None, Option(metavar="DIR", help="A treeshift model that tags and parses the English.")]
AlignerName = Annotated[
    Literal["encoder", "eflomal"],
    Option(metavar="NAME", help="encoder, or eflomal for much text in a language that the encoder never saw."),
]
Encoder = Annotated[str, Option(metavar="NAME", help="The aligner's encoder: a Hugging Face name, or a folder.")]
LinkFile = Annotated[
    Path | None, Option(metavar="FILE", help="Use these word links (3-5, English first) instead of an aligner.")
]
Raw = Annotated[bool, Option("--raw", help="Split the translations into words and sentences.")]
SkipChecks = Annotated[bool, Option("--skip-checks", help="Accept text that seems out of step or untokenised.")]
Device = Annotated[Literal["auto", "cpu", "gpu"], Option(metavar="NAME", help="auto, cpu or gpu.")]
ModelFolder = Annotated[Path, Argument(metavar="MODEL_DIR", help="The model folder of a run.")]
Texts = Annotated[list[Path], Argument(metavar="TEXT", help="Plain text or CoNLL-U, as files or folders.")]
Trees = Annotated[Path | None, Option(metavar="FILE", help="The sentences that you have corrected, as CoNLL-U.")]
RawOrTokenised = Annotated[
    bool | None,
    Option(
        "--raw/--tokenised",
        show_default=False,
        help="Plain text is running text, or has a sentence a line with spaces between the words. "
        "By default it is read as the model's own text was.",
    ),
]
