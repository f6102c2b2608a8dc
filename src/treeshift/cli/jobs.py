"""Training and reordering, whose arguments are Hydra's, and the commands built on them."""

import sys
from typing import Annotated

import typer
from typer import Argument

from treeshift.runtime.process import tune_process

# Hydra reads every argument itself, `--help` and `-m` too.
PASS_THROUGH = {"allow_extra_args": True, "ignore_unknown_options": True, "help_option_names": []}


def train(context: typer.Context) -> None:
    """Train and test a parser: treeshift train target=ja method=cursor"""
    start("train", context.args)


def reorder(context: typer.Context) -> None:
    """Reorder a treebank: treeshift reorder target=ja input=en.conllu output=out.conllu"""
    start("reorder", context.args)


def similarity(
    overrides: Annotated[list[str], Argument(help="As for train, such as source=he 'targets=[de,hi,sv]'.")],
) -> None:
    """Measure how like each target a source is (M), and the range that cursor_ensemble needs.

    Example:

    \b
      treeshift similarity source=he 'targets=[de,hi,sv]'
    """
    from treeshift.experiment.entry import compose
    from treeshift.experiment.jobs.similarity import similarities

    tune_process()
    measured = similarities(compose("train", overrides))
    for code, value in measured.items():
        typer.echo(f"{code}\t{value:.3f}")
    typer.echo(f"source.similarity_range=[{min(measured.values()):.3f},{max(measured.values()):.3f}]")


def start(job: str, arguments: list[str]) -> None:
    from treeshift.experiment.entry import main

    sys.argv[1:] = arguments
    main(job)
