"""Compare finished runs, and other parsers with them."""

import logging
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from treeshift.runtime.errors import InputError
from treeshift.runtime.files import write_text


def report(
    folders: Annotated[list[Path], Argument(metavar="RUN_DIR...", help="Folders with runs, at any depth.")],
    output: Annotated[
        Path | None,
        Option("--output", "-o", help="A page (.html), or one table (.csv, .md, .tex).", show_default="dashboard.html"),
    ] = None,
    table: Annotated[
        str, Option(help="The table to export: languages, systems, seeds, settings, runs, sweep or effects.")
    ] = "languages",
    where: Annotated[
        list[str] | None, Option(metavar="KEY=A,B", help="Keep the runs with such a config value, or `folder`.")
    ] = None,
    split: Annotated[Literal["test", "dev"] | None, Option(help="The exported scores. Test, if not given.")] = None,
    hide: Annotated[list[str] | None, Option(metavar="gain|paper|cost", help="Columns to leave out.")] = None,
    update: Annotated[Path | None, Option(metavar="FILE.md", help="Refresh the marked tables in this file.")] = None,
) -> None:
    """Compare runs in one self-contained page, or export the tables.

    Examples:

    \b
      treeshift report runs -o dashboard.html
      treeshift report runs -o table.tex --where method=baseline,cursor
    """
    from treeshift.reporting import dashboard
    from treeshift.reporting.compare import results, runs
    from treeshift.reporting.render import export

    output = output or (None if update else Path("dashboard.html"))
    if output and output.suffix not in (".html", *export.FORMATS):
        raise InputError(f"{output}: the name must end in .html, {', '.join(export.FORMATS)}")
    if output and output.suffix == ".html" and (table != "languages" or split or hide):
        raise InputError(f"--table, --split and --hide are for an output in {', '.join(export.FORMATS)}")
    if output and update and output.resolve() == update.resolve():
        raise InputError(f"{output}: this file is also an input. Give the output another name")
    logging.basicConfig(format="note: %(message)s")
    records = runs.select(runs.find(*folders), where or [])
    if update:
        results.update(update, records)
    if output and output.suffix == ".html":
        dashboard.write_report(records, output)
    elif output:
        write_text(output, export.FORMATS[output.suffix](results.table(records, table, split, hide or ())))
    for written in filter(None, (update, output)):
        typer.echo(f"Wrote {written} from {len(records)} run{'s' * (len(records) > 1)}", err=True)


def import_parses(
    gold: Annotated[Path, Argument(metavar="GOLD", help="The test set, as CoNLL-U.")],
    parsed: Annotated[Path, Argument(metavar="PARSED", help="Another parser's output. It may be split otherwise.")],
    label: Annotated[str, Option(metavar="NAME", help="The parser's name in reports.")],
    language: Annotated[str, Option(metavar="CODE", help="The target's name in the runs to compare with.")],
    output: Annotated[Path, Option("--output", "-o", metavar="RUN_DIR", help="Where the scores go.")],
) -> None:
    """Score another parser's output as a run, for `report` to show.

    Example:

    \b
      treeshift import gold.conllu udpipe.conllu --label UDPipe \\
          --language ja -o runs/udpipe
    """
    from treeshift.reporting import importing

    metrics = importing.import_parses(gold, parsed, output, label=label, language=language).metrics
    typer.echo(f"Wrote {output}: UAS {metrics['test/uas']:.2f}, LAS {metrics['test/las']:.2f}", err=True)


def workspace(
    entity: Annotated[str, Argument(metavar="ENTITY", help="Your W&B user or team.")],
    project: Annotated[str, Option(help="The project that the runs were logged to.")] = "treeshift",
    target: Annotated[str | None, Option(help="For jobs with several targets: the one whose curves to show.")] = None,
) -> None:
    """Save a view with the dashboard's panels to a W&B project. This contacts the W&B server.

    Example:

    \b
      treeshift workspace my-team --project treeshift
    """
    from treeshift.reporting.workspace import build, save

    typer.echo(save(build(entity, project, target)))
