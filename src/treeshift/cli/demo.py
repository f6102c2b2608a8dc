"""The demo: every main job on the bundled sample, with no network."""

from importlib import resources
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

import treeshift
from treeshift.runtime.files import write_text
from treeshift.runtime.process import tune_process
from treeshift.text.metadata import text_in

_SAMPLE = Path(str(resources.files("treeshift") / "sample"))
_SMALL = ("batch_words=200", "optimizer.min_batches=1", "trainer.max_epochs=15", "data.root=null")


def demo(output: Annotated[Path, Option("--output", "-o", help="Where the runs go.")] = Path("runs/demo")) -> None:
    """Build a Japanese parser from the bundled sample, beside the baseline and CURSOR. It needs no network.

    Example:

    \b
      treeshift demo -o runs/demo
    """
    from treeshift.experiment.config.overrides import quoted
    from treeshift.reporting import record
    from treeshift.reporting.dashboard import write_report

    tune_process()
    text = output / "japanese.txt"
    write_text(text, "\n".join(map(text_in, treeshift.read(_SAMPLE / "ja-text.conllu"))) + "\n")
    on_tags = ["source=sample_en", "target=sample_ja"]
    on_plain_text = [
        *("experiment=pool", "target=sample_ja", "data.raw=true", f"target.text={quoted(str(text))}"),
        *("source.languages=[]", f"source.extra=[{quoted(str(_SAMPLE / 'en-train.conllu'))}]"),
        *("method.adaptation.rounds=1", "method.neighbours.count=0", "method.pretraining.enciphered_words=0"),
        *("features.models=[]", "features.ngram_buckets=4096", "size.rnn.hidden=64", "size.rnn.layers=2"),
    ]
    corrections = f"target.corrected={quoted(str(_SAMPLE / 'ja-corrected.conllu'))}"
    runs = {
        "plain": ("build, on plain text", on_plain_text),
        "corrected": ("build, with 10 corrected trees", [*on_plain_text, corrections]),
        "baseline": ("baseline, on gold words and tags", [*on_tags, "method=baseline"]),
        "cursor": ("CURSOR, on gold words and tags", [*on_tags, "method=cursor"]),
    }
    rows = []
    for name, (title, overrides) in runs.items():
        metrics = treeshift.train(*overrides, *_SMALL, output_dir=output / name)
        rows.append(f"{title:34}{metrics['test/uas']:6.1f}{metrics['test/las']:7.1f}")
    write_report([record.load(output / name) for name in runs], output / "report.html")
    typer.echo("\n".join([f"\n{'English to Japanese':34}{'UAS':>6}{'LAS':>7}", *rows]))
    typer.echo(f"\nDrafts: {output / 'corrected' / 'parsed.conllu'}\nReport: {output / 'report.html'}")
    typer.echo("The sample is small and model-labelled: it shows the workflow, and is no benchmark.")
