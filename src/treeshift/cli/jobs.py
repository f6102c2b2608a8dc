"""Training and reordering, whose arguments are Hydra's, and the commands built on them."""

import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

import treeshift
from treeshift.runtime.process import tune_process

# Hydra reads every argument itself, `--help` and `-m` too.
PASS_THROUGH = {"allow_extra_args": True, "ignore_unknown_options": True, "help_option_names": []}
_DEMO = (
    "source=sample_en",
    "target=sample_ja",
    "batch_words=200",
    "optimizer.min_batches=1",
    "trainer.max_epochs=15",
    "data.root=null",
)


def train(context: typer.Context) -> None:
    """Train and test a parser: treeshift train target=ja method=cursor"""
    _start("train", context)


def reorder(context: typer.Context) -> None:
    """Reorder a treebank: treeshift reorder target=ja input=en.conllu output=out.conllu"""
    _start("reorder", context)


def similarity(
    overrides: Annotated[list[str], Argument(help="As for train, such as source=he 'targets=[de,hi,sv]'.")],
) -> None:
    """Measure how like each target a source is (M), and the range that cursor_ensemble needs."""
    from treeshift.experiment.entry import compose
    from treeshift.experiment.jobs.similarity import similarities

    tune_process()
    measured = similarities(compose("train", overrides))
    for code, value in measured.items():
        typer.echo(f"{code}\t{value:.3f}")
    typer.echo(f"source.similarity_range=[{min(measured.values()):.3f},{max(measured.values()):.3f}]")


def demo(output: Annotated[Path, Option("--output", "-o", help="Where the runs go.")] = Path("runs/demo")) -> None:
    """Compare the baseline with CURSOR on the bundled sample."""
    from treeshift.reporting import record
    from treeshift.reporting.dashboard import write_report

    tune_process()
    methods = ("baseline", "cursor")
    runs = {method: treeshift.train(*_DEMO, f"method={method}", output_dir=output / method) for method in methods}
    write_report([record.load(output / method) for method in methods], output / "report.html")
    typer.echo(f"\n{'English to Japanese':22}{'UAS':>6}{'LAS':>7}")
    for method, metrics in runs.items():
        typer.echo(f"{method:22}{metrics['test/uas']:6.1f}{metrics['test/las']:7.1f}")
    typer.echo(f"\nReport: {output / 'report.html'}")
    typer.echo("The sample is small and model-labelled: it shows the workflow, and is no benchmark.")


def _start(job: str, context: typer.Context) -> None:
    from treeshift.experiment.entry import main

    sys.argv[1:] = context.args
    main(job)
