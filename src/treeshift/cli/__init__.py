"""The `treeshift` command. Each subcommand imports what it needs when it runs, so that the others start quickly."""

import re
import sys
from pathlib import Path
from typing import Annotated

import typer

from treeshift.cli import building, demo, download, evaluation, jobs, packs, parsing, projection, reporting, suggesting
from treeshift.cli.help import use_plain_help
from treeshift.runtime.errors import short_errors

_HOME = re.compile(r"^((?:--[\w-]+=)?)~(?=/)")  # a shell leaves it alone in quotes, and in --output=~/file

app = typer.Typer(
    context_settings={"help_option_names": ["-h", "--help"]},
    rich_markup_mode=None,
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(building.build)
app.command()(parsing.parse)
app.add_typer(suggesting.app, name="suggest")
app.command()(building.distill)
app.command(context_settings=jobs.PASS_THROUGH)(jobs.train)
app.command(context_settings=jobs.PASS_THROUGH)(jobs.reorder)
app.command()(evaluation.evaluate)
app.command()(projection.project)
app.command()(projection.rewrite)
app.command()(projection.aer)
app.add_typer(packs.app, name="pack")
app.command()(reporting.report)
app.command("import")(reporting.import_parses)
app.command()(reporting.workspace)
app.command()(download.download)
app.command()(jobs.similarity)
app.command()(demo.demo)
use_plain_help(app)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(f"treeshift {version('treeshift')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    """A dependency parser for a language with no treebank.

    To try it, and to read about a command:

    \b
      treeshift demo
      treeshift build --help
    """


def main() -> None:
    """Run the command line, and end on a user's mistake with one line."""
    with short_errors():
        app([_HOME.sub(lambda found: f"{found[1]}{Path.home()}", argument) for argument in sys.argv[1:]])
