"""Time treeshift and its peers side by side on English-EWT, and print the tables of docs/performance.md.

Needs `treeshift download en ja`, or TREESHIFT_DATA, and an otherwise idle machine.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import torch
from peers import seconds

import treeshift
from treeshift.experiment.config.schema import Config, validate
from treeshift.experiment.context import make_context
from treeshift.experiment.entry import compose
from treeshift.experiment.jobs.trial import plan
from treeshift.reordering import genetic
from treeshift.runtime.devices import fastest_dtype
from treeshift.runtime.process import tune_process
from treeshift.training.fitting import fit_tag_model
from treeshift.treebank.arrays import TreeArrays
from treeshift.treebank.reading import stream

ROOT = Path(__file__).parents[1]
PEERS = ROOT / "benchmarks/peers.py"
TREESHIFT = Path(sys.executable).with_name("treeshift")
CPU = torch.device("cpu")
FORMATS = ["bf16", "fp32"] if fastest_dtype(CPU) == torch.bfloat16 else ["fp32"]


def command(*arguments, **environment) -> str:
    run = subprocess.run(list(map(str, arguments)), env=os.environ | environment, capture_output=True, text=True)
    if run.returncode:
        sys.exit(run.stderr)
    return run.stdout


def row(work: str, peer: float, ours: float, note: str = "") -> None:
    print(f"| {work} | {peer:.1f} s | {ours:.1f} s | {peer / ours:.1f}x | {note} |", flush=True)


def reordering(trial, folder: Path) -> None:
    trees = trial.sources.mixture.trees
    text = TreeArrays.of_text(trial.target.text, trees.vocabulary)
    model, _ = fit_tag_model(text, trial.config.lm, make_context(trial.config))
    (folder / "lengths.json").write_text(json.dumps(trees.lengths.tolist()))
    peer = json.loads(command(sys.executable, PEERS, "algorithm", folder / "lengths.json"))
    for name in ("int8", "fp32"):
        search = partial(genetic.search, model=model, config=trial.config.ga, seed=1, quantised=name == "int8")
        search(trees.select(np.arange(100)))  # compiles
        results = []
        ours = seconds(lambda: results.append(search(trees)))  # noqa: B023
        row(f"GA search, {name}", peer, ours, f"mean fitness {model.score(results[0].trees).mean():.2f}")
    overrides = ("target=ja", "trainer=cpu", f"cache_dir={folder / 'cold'}", f"output_dir={folder / 'reorder'}")
    row(
        "`python reorder.py`, cold cache",
        peer,
        seconds(partial(command, sys.executable, ROOT / "reorder.py", *overrides)),
    )


def parsing(trial, folder: Path, supar: Path) -> None:
    # SuPar reads neither empty nodes nor ranges as we do, and would count subtypes as labels of their own.
    trees = [replace(t.with_tree(t.heads, t.relations), comments=(), extras=()) for t in trial.sources.train]
    train, dev, vectors = folder / "train.conllu", folder / "dev.conllu", folder / "words.vec"
    treeshift.write(trees, train)
    treeshift.write(trees[:64], dev)
    write_vectors({form.lower() for tree in trees for form in tree.forms}, vectors)
    peer = json.loads(command(sys.executable, PEERS, "supar", train, dev, PYTHONPATH=str(supar)))
    words = sum(map(len, trees))

    overrides = [
        *(
            "method=baseline",
            "size=paper",
            "batch_words=2000",
            "trainer=cpu",
            "trainer.max_epochs=1",
            "ud_rules=false",
            "logger=none",
        ),
        *("source=custom", f"source.train={train}", f"source.dev={dev}"),
        *("target=custom", f"target.text={dev}", f"target.test={dev}", f"cache_dir={folder / 'cache'}"),
        *("features=fasttext", f"features.source_vectors={vectors}", f"features.target_vectors={vectors}"),
    ]
    for name in FORMATS:
        precision = "trainer.precision=" + {"bf16": "bf16-mixed", "fp32": "32-true"}[name]
        ours = seconds(partial(treeshift.train, *overrides, precision, output_dir=folder / name))
        row(f"One epoch, {name}", peer["train"], ours, f"{words / ours:,.0f} words a second")
    for name in FORMATS:
        parser = replace(treeshift.load(folder / name / "model", "cpu"), exact=name == "fp32")
        ours = seconds(partial(treeshift.write, parser.stream(stream(train)), folder / "parsed.conllu"))
        row(f"Parsing file to file, {name}", peer["parse"], ours, f"{words / ours:,.0f} words a second")


def write_vectors(words: set[str], path: Path) -> None:
    """Random vectors make our input as wide as SuPar's."""
    values = np.random.default_rng(0).normal(0, 0.06, (len(words), 300)).round(3).astype(str)
    lines = [f"{word} {' '.join(vector)}\n" for word, vector in zip(sorted(words), values.tolist(), strict=True)]
    path.write_text(f"{len(words)} 300\n{''.join(lines)}", encoding="utf-8")


def starting(folder: Path) -> None:
    one = folder / "one.conllu"
    treeshift.write(treeshift.read(folder / "dev.conllu")[:1], one)
    commands = {
        "treeshift --help": (TREESHIFT, "--help"),
        "treeshift evaluate": (TREESHIFT, "evaluate", one, one),
        "treeshift parse": (TREESHIFT, "parse", folder / "fp32/model", one, "--device", "cpu"),
        "python -c 'import torch'": (sys.executable, "-c", "import torch"),
    }
    print("\n| Command, on one sentence | Best of 3 |\n| --- | --: |")
    for name, arguments in commands.items():
        print(f"| `{name}` | {min(seconds(partial(command, *arguments)) for _ in range(3)):.2f} s |")


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--supar", type=Path, required=True, help="a folder in which supar 1.1.4 is installed")
    supar = options.parse_args().supar
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        request = compose("train", ["target=ja", "trainer=cpu", "logger=none", f"cache_dir={folder / 'cache'}"])
        config = validate(request.composed, Config)
        (trial,) = plan(request, config, folder)
        tune_process()
        print("| Work | Peer | treeshift | Speed-up | |\n| --- | --: | --: | --: | --- |")
        reordering(trial, folder)
        parsing(trial, folder, supar)
        starting(folder)


if __name__ == "__main__":
    main()
