"""Port DUSTer to a language."""

from itertools import islice
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from treeshift.cli.options import (
    ENCODER,
    AlignerName,
    Device,
    Encoder,
    English,
    LinkFile,
    Model,
    Output,
    Raw,
    SkipChecks,
    Target,
)
from treeshift.cli.output import emit_text
from treeshift.runtime.errors import InputError
from treeshift.runtime.process import tune_process

app = typer.Typer(help="Write and check DUSTer's language packs.", no_args_is_help=True)


@app.command()
def new(
    english: English,
    target: Target,
    name: Annotated[str, Option(help="The language's name.")] = "unnamed",
    output: Output = None,
    raw: Raw = False,
    english_model: Model = None,
    aligner: AlignerName = "encoder",
    encoder: Encoder = ENCODER,
    links: LinkFile = None,
    pairs: Annotated[int, Option(min=1, metavar="N", help="Draft from no more pairs than this.")] = 5000,
    skip_checks: SkipChecks = False,
    device: Device = "auto",
) -> None:
    """Draft a pack from parallel text, for you to correct.

    Example: treeshift pack new en.conllu xx.txt --name Xx -o xx.yaml
    """
    from treeshift.projection.config import ProjectionConfig
    from treeshift.projection.inputs import ParallelText, SentenceFile
    from treeshift.projection.pipeline import draft
    from treeshift.projection.porting.template import serialize_pack

    if output and output.is_file():
        raise InputError(f"{output}: this file exists, and may hold your edits. Remove it, or give another name")
    inputs = ParallelText(
        english=SentenceFile(english),
        translations=SentenceFile(target, raw),
        english_model=english_model,
        aligner=aligner,
        encoder=encoder,
        links=links,
        device=device,
    )
    config = ProjectionConfig(check_text=not skip_checks)
    inputs.check(config)
    if inputs.runs_a_network:
        tune_process()
    pack = draft(list(islice(inputs.pairs(config), pairs)), inputs.make_aligner(), name, config)
    emit_text([serialize_pack(pack)], output)


@app.command()
def check(
    pack: Annotated[str, Argument(metavar="PACK", help="A file, or a bundled pack's code.")],
    english: Annotated[Path | None, Argument(metavar="[ENGLISH]", help="CoNLL-U trees to try it on.")] = None,
    target: Annotated[Path | None, Argument(metavar="[TARGET]", help="Their translations.")] = None,
    raw: Raw = False,
    skip_checks: SkipChecks = False,
) -> None:
    """Find the mistakes in a pack, and show how much of it a text uses.

    Example: treeshift pack check xx.yaml en.conllu xx.txt
    """
    from treeshift.projection.config import ProjectionConfig
    from treeshift.projection.inputs import ParallelText, SentenceFile
    from treeshift.projection.porting.template import count_usage, likely_mistakes
    from treeshift.projection.rules.packs import pack_path, read_pack
    from treeshift.projection.rules.words import is_punctuation

    if english and not target:
        raise InputError("give both sides of the parallel text, or neither")
    language_pack = read_pack(pack_path(pack))
    known = language_pack.classes_of.keys() | language_pack.attachments.keys()
    typer.echo(
        f"{pack}: a valid pack for {language_pack.name}, with {len(known)} words and {len(language_pack.rules)} rules"
    )
    for mistake in likely_mistakes(language_pack):
        typer.echo(f"warning: {mistake}")
    if english and target:
        inputs = ParallelText(english=SentenceFile(english), translations=SentenceFile(target, raw))
        rules, words = count_usage(language_pack, inputs.pairs(ProjectionConfig(check_text=not skip_checks)))
        for name, count in rules.items():
            typer.echo(f"{count:8}  {name}")
        unlisted = [word for word, _ in words.most_common() if word not in known and not is_punctuation(word)]
        typer.echo(f"Listed words that occur in the text: {len(known & words.keys())} of {len(known)}")
        typer.echo(f"The most frequent words in no list: {' '.join(unlisted[:20])}")
