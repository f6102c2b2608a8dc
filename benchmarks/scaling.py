"""Time each feature on 10, 12,000 and 120,000 sentences, and print the table of docs/performance.md.

Usage: python benchmarks/scaling.py     Needs `treeshift download en fi sv`, or TREESHIFT_DATA, and an idle machine.

Swedish trees are repeated to make the inputs, and Finnish is the target. Copies get a few tags changed, so that the
search cannot share their work.
"""

import os
import subprocess
import sys
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from peers import seconds

import treeshift
from treeshift.treebank.releases import data_root, find_split
from treeshift.treebank.sentence import UPOS

SIZES = (10, 12_000, 120_000)
TREESHIFT = Path(sys.executable).with_name("treeshift")


def repeated(trees, count: int):
    rng = np.random.default_rng(0)
    for index in range(count):
        tree = trees[index % len(trees)]
        tags = list(tree.upos)
        for word in rng.integers(len(tags), size=2):
            tags[word] = UPOS[rng.integers(len(UPOS))]
        yield replace(tree, upos=tuple(tags), comments=())


def command(*arguments) -> str:
    """Its time and its peak memory."""
    process = subprocess.Popen([TREESHIFT, *map(str, arguments)], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    ended = []
    took = seconds(lambda: ended.extend(os.wait4(process.pid, 0)))
    _, status, usage = ended
    if status:
        sys.exit(f"failed: treeshift {' '.join(map(str, arguments))}")
    return f"{took:.1f} s, {usage.ru_maxrss / 2**20:.1f} GB"


def main(folder: Path) -> None:
    trees = treeshift.read(find_split(data_root(), "Swedish-Talbanken", "test"))
    files = [folder / f"{size}.conllu" for size in SIZES]
    for size, file in zip(SIZES, files, strict=True):
        treeshift.write(repeated(trees, size), file)
    common = ("target=fi", "logger=none", "trainer=cpu", "trainer.max_epochs=1", f"cache_dir={folder / 'cache'}")
    for decoder in ("graph", "stack"):
        command("train", *common, "method=baseline", f"decoder={decoder}", f"output_dir={folder / decoder}")

    def job(name, *overrides):
        return lambda file: command(
            name, *common, *(o.format(file) for o in overrides), f"output_dir={tempfile.mkdtemp(dir=folder)}"
        )

    def copy(file):
        treeshift.write(treeshift.read(file), folder / "copy.conllu")

    features = {
        "`treeshift evaluate`": lambda file: command("evaluate", file, file),
        "`treeshift parse`, graph": partial(command, "parse", folder / "graph/model"),
        "`treeshift parse`, stack": partial(command, "parse", folder / "stack/model"),
        "`treeshift reorder method=cursor`": job("reorder", "input={}"),
        "`treeshift reorder method=grammar`": job("reorder", "method=grammar", "input={}"),
        "`treeshift reorder method=minidiver`": job("reorder", "method=minidiver", "input={}"),
        "`treeshift train method=baseline`, one epoch": job("train", "method=baseline", "source.train={}"),
        # Last, since a command's peak memory starts from that of the process that ran it.
        "`treeshift.read` and `write`": lambda file: f"{seconds(partial(copy, file)):.1f} s",
    }
    print("| Sentences |", " | ".join(f"{size:,}" for size in SIZES), "|\n| --- | --: | --: | --: |")
    for name, measure in features.items():
        print(f"| {name} |", " | ".join(map(measure, files)), "|", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
