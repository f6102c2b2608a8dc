"""A CURSOR run on an idle machine, and beside one busy process."""

import subprocess
import sys

from timing import TREESHIFT, Options, command, header, row

OPENMP_SPINS = "300000"  # GNU OpenMP's default


def run(options: Options) -> None:
    train, dev = options.file("train", options.english("train", 0.15)), options.file("dev", options.english("dev", 0.1))

    def cursor(name: str, **environment) -> float:
        settings = ("method=cursor", "trainer.max_epochs=3", "optimizer.min_batches=1", "lm.max_epochs=5")
        return command(TREESHIFT, "train", *options.job(name, train, dev), *settings, **environment).seconds

    def beside_a_busy_process() -> float:
        with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as busy:
            try:
                return cursor("shared")
            finally:
                busy.kill()

    shared = beside_a_busy_process()  # first, so that any compiling counts against it
    idle, spinning = cursor("idle"), cursor("spinning", GOMP_SPINCOUNT=OPENMP_SPINS)
    header("A CURSOR run, cold cache", "Time", "Times as long")
    for name, taken in {
        "Idle machine": idle,
        "Beside one busy process": shared,
        "Idle machine, with OpenMP's own spinning": spinning,
    }.items():
        row(name, f"{taken:.1f} s", f"{taken / idle:.2f}")
