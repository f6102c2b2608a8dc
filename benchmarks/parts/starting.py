"""How long a command takes to start."""

import sys

from timing import TREESHIFT, Options, command, header, row

import treeshift


def run(options: Options) -> None:
    trees = options.english("dev")
    train, one = options.file("train", trees[1:]), options.file("one", trees[:1])
    job = [*options.job("run", train, one), "method=baseline", "trainer.max_epochs=1", "optimizer.min_batches=1"]
    treeshift.train(*job, output_dir=options.folder / "run")
    commands = {
        "treeshift --help": (TREESHIFT, "--help"),
        "treeshift evaluate": (TREESHIFT, "evaluate", one, one),
        "treeshift parse": (TREESHIFT, "parse", options.folder / "run/model", one, "--device", "cpu"),
        "python -c 'import torch'": (sys.executable, "-c", "import torch"),
    }
    header("Command, on one sentence", "Best of 3")
    for name, arguments in commands.items():
        row(f"`{name}`", f"{min(command(*arguments).seconds for _ in range(3)):.2f} s")
