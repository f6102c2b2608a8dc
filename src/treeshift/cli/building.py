"""Build a parser for a language from its text, and make a small copy of it."""

import itertools
import shlex
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

import treeshift
from treeshift.cli.jobs import start
from treeshift.cli.options import Device, ModelFolder, RawOrTokenised, Texts, Trees
from treeshift.cli.suggesting import read_for
from treeshift.runtime.files import refuse_to_overwrite
from treeshift.runtime.process import tune_process


def build(
    texts: Texts,
    language: Annotated[str, Option("--language", "-l", metavar="CODE", help="The language's code, such as fo.")],
    output: Annotated[Path, Option("--output", "-o", metavar="RUN", help="The folder for the parser and the drafts.")],
    tokenised: Annotated[
        bool, Option("--tokenised", help="Plain text has a sentence a line, with spaces between the words.")
    ] = False,
    words: Annotated[Path | None, Option(metavar="FILE", help="A word list with tags or glosses.")] = None,
    trees: Trees = None,
    english: Annotated[Path | None, Option(metavar="FILE", help="The text in English, line for line.")] = None,
    like: Annotated[str | None, Option(metavar="CODES", help="Related languages of the pool, such as de,nl.")] = None,
    test: Annotated[Path | None, Option(metavar="FILE", help="Gold trees to score the parser on.")] = None,
    base: Annotated[
        Path | None,
        Option(metavar="DIR", help="Use the base in this folder, with no pool. If there is none, save one there."),
    ] = None,
    settings: Annotated[
        list[str] | None, Option("--set", metavar="KEY=VALUE", help="Any setting of train. May be repeated.")
    ] = None,
) -> None:
    """Build a parser from a language's text, and draft a tree for each sentence.

    The first build trains on the pool, in about half an hour. Later ones, for any language, take a minute or two.
    After Ctrl-C, the same command goes on from where it stopped. Example:

    \b
      treeshift build stories.txt --language fo -o runs/fo
    """
    from treeshift.experiment.config.overrides import quoted

    def listed(values: list[str]) -> str:
        return f"[{','.join(map(quoted, values))}]"

    files = {
        "target.words": words,
        "target.corrected": trees,
        "target.test": test,
        "method.english": english,
        "method.base": base,
        "output_dir": output,
    }
    overrides = [
        *("experiment=pool", "target=custom", "logger=none", f"target.name={quoted(language)}"),
        f"target.text={listed(list(map(str, texts))) if len(texts) > 1 else quoted(str(texts[0]))}",
        f"data.raw={not tokenised}",
        *(f"{key}={quoted(str(path))}" for key, path in files.items() if path),
        *([f"method.like={listed(like.replace(',', ' ').split())}"] if like else []),
    ]
    own_keys = {setting.partition("=")[0] for setting in settings or ()}
    start("train", [one for one in overrides if one.partition("=")[0] not in own_keys] + (settings or []))
    typer.echo(_next_steps(texts, output, has_words=bool(words), trees=trees))


def distill(
    model: ModelFolder,
    texts: Texts,
    output: Annotated[Path, Option("--output", "-o", metavar="DIR", help="The folder for the small model.")],
    trees: Annotated[
        Path | None,
        Option(metavar="FILE", help="Corrected sentences. By default, those that the model was built with."),
    ] = None,
    raw: RawOrTokenised = None,
    device: Device = "auto",
) -> None:
    """Train a small, fast parser that needs no encoder, on a built parser's trees for the text.

    The more text, the nearer it comes to its teacher. Example:

    \b
      treeshift distill runs/fo/model stories.txt -o fo-small
    """
    refuse_to_overwrite(output, [model, *texts])
    tune_process()
    from treeshift.experiment.jobs.distill import check_folder, save_student

    check_folder(output)
    teacher = treeshift.load(model, device)
    save_student(teacher, model, list(read_for(teacher, texts, raw)), trees, output)
    typer.echo(f"Wrote {output}. To use it: {shlex.join(['treeshift', 'parse', str(output), 'FILE'])}")


def _next_steps(texts: list[Path], run: Path, *, has_words: bool, trees: Path | None) -> str:
    model, text = str(run / "model"), list(map(str, texts))
    lines = [f"\nThe drafts are in {run / 'parsed.conllu'}, and {run / 'model' / 'README.md'} describes the parser."]
    if not has_words:
        words = _unused("words", ".tsv")
        lines += [f"\nTo improve them, tag some common words, and build again with --words {words}:"]
        lines += ["  " + shlex.join(["treeshift", "suggest", "words", *text, "--model", model, "-o", words])]
    drafts, done = _unused("next" if trees else "trees", ".conllu"), ["--trees", str(trees)] if trees else []
    advice = f"add them to {trees}, and build again" if trees else f"and build again with --trees {drafts}"
    lines += [f"\nCorrect the sentences that teach most, {advice}:"]
    lines += ["  " + shlex.join(["treeshift", "suggest", "sentences", model, *text, *done, "-o", drafts])]
    return "\n".join(lines)


def _unused(stem: str, suffix: str) -> str:
    names = (f"{stem}{number if number > 1 else ''}{suffix}" for number in itertools.count(1))
    return next(name for name in names if not Path(name).exists())
