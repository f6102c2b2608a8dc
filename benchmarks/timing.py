"""What the benchmarks share: their options and data, timed commands, and tables."""

import math
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import treeshift
from treeshift.text.metadata import text_in
from treeshift.treebank.releases import data_root, find_split

ROOT = Path(__file__).parents[1]
PEERS = ROOT / "benchmarks/peers.py"
TREESHIFT = Path(sys.executable).with_name("treeshift")
_ENVIRONMENT = dict(os.environ)  # as it was before this process was tuned, which must not reach a peer


class Options(NamedTuple):
    folder: Path
    scale: float
    supar: Path | None
    spacy: Path | None
    student: Path | None

    def english(self, split: str, share: float = 1) -> list[treeshift.Sentence]:
        """This share of a split of English-EWT, times the scale, evenly spread."""
        if not (file := find_split(data_root(), "English-EWT", split)):
            sys.exit(f"{data_root()} has no English-EWT. Run `treeshift download en ja`, or set TREESHIFT_DATA")
        trees = treeshift.read(file)
        count = min(len(trees), max(10, math.ceil(share * self.scale * len(trees))))
        return [trees[index * len(trees) // count] for index in range(count)]

    def file(self, name: str, sentences) -> Path:
        path = self.folder / f"{name}.conllu"
        treeshift.write(sentences, path)
        return path

    def text(self, name: str, sentences) -> Path:
        path = self.folder / f"{name}.txt"
        path.write_text("".join(f"{text_in(sentence)}\n" for sentence in sentences), encoding="utf-8")
        return path

    def job(self, name: str, train: Path, dev: Path) -> list[str]:
        """Overrides for a run in the folder `name`, with a cold cache, whose source and target are both English."""
        return [
            *("source=custom", f"source.train={train}", f"source.dev={dev}"),
            *("target=custom", f"target.text={dev}", "trainer=cpu", "logger=none"),
            *(f"cache_dir={self.folder / name}-cache", f"output_dir={self.folder / name}"),
        ]


class Measured(NamedTuple):
    seconds: float
    gigabytes: float
    output: str


def letters_only() -> list[str]:
    """Options of `build` for a base that needs no encoder and no pool: its one treebank is English-EWT's dev set."""
    settings = ("features.models=[]", f"source.root={data_root().resolve()}", "source.languages=[en]", "trainer=cpu")
    return [f"--set={setting}" for setting in settings]


def seconds(work) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def command(*arguments, **environment) -> Measured:
    """Run a command to its end. If it fails, so does the benchmark."""
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        process = subprocess.Popen(
            list(map(str, arguments)), env=_ENVIRONMENT | environment, stdout=output, stderr=errors
        )
        _, process.returncode, usage = os.wait4(process.pid, 0)
        taken = time.perf_counter() - start
        output.seek(0)
        errors.seek(0)
        if process.returncode:
            sys.exit(errors.read().decode() or f"{arguments[0]} ended with status {process.returncode}")
        return Measured(taken, usage.ru_maxrss / 2**20, output.read().decode())


def header(first: str, *others: str) -> None:
    print()
    row(first, *others)
    row("---", *["--:"] * len(others))


def row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def peer_header() -> None:
    header("Work", "Peer", "treeshift", "Speed-up", "")


def peer_row(work: str, peer: float, ours: float, note: str = "") -> None:
    row(work, f"{peer:.1f} s", f"{ours:.1f} s", f"{peer / ours:.1f}x", note)
