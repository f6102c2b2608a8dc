"""Training and parsing against SuPar, on half of English-EWT, and a profile of both in fp32."""

import json
import sys
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import torch
from timing import PEERS, Options, command, header, peer_header, peer_row, row, seconds

import treeshift
from treeshift.runtime.devices import fastest_dtype
from treeshift.treebank.reading import stream

PRECISIONS = {"bf16": "bf16-mixed", "fp32": "32-true"}
FORMATS = ["bf16", "fp32"] if fastest_dtype(torch.device("cpu")) == torch.bfloat16 else ["fp32"]
OPERATORS = {"LSTMs": ("rnn", "lstm"), "Other matrix products": ("mm",)}  # by parts of their names


def run(options: Options) -> None:
    # SuPar reads neither empty nodes nor ranges as we do, and would count subtypes as labels of their own.
    trees, held_out, tested = (
        [replace(tree.with_tree(tree.heads, tree.relations), comments=(), extras=()) for tree in part]
        for part in (options.english("train", 0.5), options.english("dev")[:64], options.english("test")[:64])
    )
    train, dev, vectors = options.file("train", trees), options.file("dev", held_out), options.folder / "words.vec"
    write_vectors({form.lower() for tree in trees for form in tree.forms}, vectors)
    peer = json.loads(command(sys.executable, PEERS, "supar", train, dev, PYTHONPATH=str(options.supar)).output)
    words = sum(map(len, trees))

    overrides = [
        *("method=baseline", "size=paper", "batch_words=2000", "trainer.max_epochs=1", "optimizer.min_batches=1"),
        *("features=fasttext", f"features.source_vectors={vectors}", f"features.target_vectors={vectors}"),
        *("ud_rules=false", f"target.test={options.file('test', tested)}"),
    ]
    peer_header()
    for name in FORMATS:
        job = [*options.job(name, train, dev), *overrides, f"trainer.precision={PRECISIONS[name]}"]
        ours = seconds(partial(treeshift.train, *job, output_dir=options.folder / name))
        peer_row(f"One epoch, {name}", peer["train"], ours, f"{words / ours:,.0f} words a second")
    for name in FORMATS:
        parser = replace(treeshift.load(options.folder / name / "model", "cpu"), exact=name == "fp32")
        ours = seconds(partial(options.file, "parsed", parser.stream(stream(train))))
        peer_row(f"Parsing file to file, {name}", peer["parse"], ours, f"{words / ours:,.0f} words a second")

    some, folder = options.file("some", trees[::4]), options.folder / "profiled"
    job = [*options.job(folder.name, some, dev), *overrides, "trainer.precision=32-true"]
    header("Share of the time, on one core in fp32", *OPERATORS, "Other operators", "Outside torch")
    row("One epoch", *profile(partial(treeshift.train, *job, output_dir=folder)))
    row("Parsing", *profile(partial(options.file, "parsed", parser.stream(stream(some)))))


def profile(work) -> list[str]:
    threads = torch.get_num_threads()
    torch.set_num_threads(1)  # the profiler follows one thread
    with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CPU]) as profiler:
        total = seconds(work)
    torch.set_num_threads(threads)
    shares = {
        event.key: event.self_cpu_time_total / 1e6 / total
        for event in profiler.key_averages()
        if event.key.startswith("aten::")
    }
    named = [
        sum(share for key, share in shares.items() if any(part in key for part in parts))
        for parts in OPERATORS.values()
    ]
    return [f"{share:.0%}" for share in (*named, sum(shares.values()) - sum(named), 1 - sum(shares.values()))]


def write_vectors(words: set[str], path: Path) -> None:
    """Random vectors make our input as wide as SuPar's."""
    values = np.random.default_rng(0).normal(0, 0.06, (len(words), 300)).round(3).astype(str)
    lines = [f"{word} {' '.join(vector)}\n" for word, vector in zip(sorted(words), values.tolist(), strict=True)]
    path.write_text(f"{len(words)} 300\n{''.join(lines)}", encoding="utf-8")
