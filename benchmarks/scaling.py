"""Time each feature on 10, 12,000 and 120,000 sentences, and print the table of docs/performance.md.

    python benchmarks/scaling.py PUD_FOLDER [--sizes 10 12000] [--only parse]

Needs `treeshift download en fi sv`, or TREESHIFT_DATA, an idle machine and an hour. PUD_FOLDER is as for duster.py.
Swedish trees are repeated to make the inputs, and Finnish is the target. Copies get two tags changed, so that the
search cannot share their work, and in running text their long words get new endings. `build` has a small base that
reads letters alone. Projection repeats PUD's English-Spanish pairs.
"""

import argparse
import contextlib
import itertools
import shlex
import string
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import timing

import treeshift
from treeshift.treebank.permuting import text_of
from treeshift.treebank.reading import stream
from treeshift.treebank.releases import data_root, find_split
from treeshift.treebank.sentence import UPOS

DATA = str(data_root().resolve())
JOB = "target=fi logger=none trainer=cpu trainer.max_epochs=1 cache_dir=cache output_dir={output}"
TRAIN, REORDER = (f"python {shlex.quote(str(timing.ROOT / script))} {JOB}" for script in ("train.py", "reorder.py"))
BUILD = f"treeshift build -l sv --base base --set=size=small {shlex.join(timing.letters_only())}"
PYTHON = "python -c 'import treeshift as t; {}'"
LONG_WORD = 11

# What other commands need, by the name of its folder.
MODELS = {
    "graph": "method=baseline",
    "stack": "method=baseline decoder=stack",
    "encoder": "method=baseline features=pretrained source.train=some.conllu target.text=few.conllu",
}
FEATURES = {
    "`read`, then `write`, in Python": PYTHON.format('t.write(t.read("{trees}"), "{output}")'),
    "`Parser.parse`, in Python": PYTHON.format('t.load("graph/model").parse(t.read("{trees}"))'),
    "`treeshift evaluate`": "treeshift evaluate {trees} {trees}",
    "`treeshift evaluate`, split otherwise": "treeshift evaluate {trees} resplit{size}.conllu",
    "`treeshift parse`": "treeshift parse graph/model {trees}",
    "`treeshift parse`, stack decoder": "treeshift parse stack/model {trees}",
    "`treeshift parse`, XLM-R": "treeshift parse encoder/model {trees}",
    "`treeshift parse`, running text": "treeshift parse built/model {text}",
    "`treeshift build`": f"{BUILD} {{text}} -o {{output}}",
    "`treeshift suggest words`": "treeshift suggest words {text} --model built/model -o {output}.tsv",
    "`treeshift suggest sentences`": "treeshift suggest sentences built/model {text}",
    "`treeshift distill`": "treeshift distill built/model {text} -o {output}",
    "`reorder.py`, the LM on this much text": f"{REORDER} input=few.conllu target.text={{trees}}",
    "`reorder.py method=cursor`": f"{REORDER} input={{trees}}",
    "`reorder.py method=grammar`": f"{REORDER} method=grammar input={{trees}}",
    "`reorder.py method=minidiver`": f"{REORDER} method=minidiver input={{trees}}",
    "`train.py method=baseline`": f"{TRAIN} method=baseline source.train={{trees}} source.dev=few.conllu",
    "`train.py method=grammar`, on this much text": (
        f"{TRAIN} method=grammar source.train=some.conllu target.text={{trees}}"
    ),
    "`train.py method=lagrarelax`, on this much text": f"{TRAIN} method=lagrarelax target.text={{trees}}",
    "`train.py features=fasttext`, 21 vectors for each": (
        f"{TRAIN} method=baseline source.train=few.conllu features=fasttext "
        "features.source_vectors={size}.vec features.target_vectors={size}.vec"
    ),
    "`train.py`, scoring and reporting on a test set": f"{TRAIN} method=baseline target.test={{trees}}",
    "`treeshift report`, of two such runs": "treeshift report compared{size} -o {output}.html",
    "`treeshift project --links`": "treeshift project {english} {spanish} -l es --links {links}",
    "`treeshift project`, aligned by XLM-R": "treeshift project {english} {spanish} -l es",
}


def measure(command: str, **places) -> str:
    """Its time and its peak memory."""
    program, *arguments = shlex.split(command.format(**places))
    taken = timing.command(
        Path(sys.executable).with_name(program), *arguments, TREESHIFT_DATA=DATA, TREESHIFT_CACHE="cache"
    )
    return f"{taken.seconds:.1f} s, {taken.gigabytes:.1f} GB"


def repeated(items, count: int):
    return itertools.islice(itertools.cycle(items), count)


def varied(trees):
    rng = np.random.default_rng(0)
    for tree in trees:
        tags = list(tree.upos)
        for word in rng.integers(len(tags), size=2):
            tags[word] = UPOS[rng.integers(len(UPOS))]
        yield replace(tree, upos=tuple(tags), comments=())


def respelt(trees, period: int):
    """Give the long words of each copy an ending of its own, so that the vocabulary grows as a real text's does."""
    endings = ["", *map("".join, itertools.product(string.ascii_lowercase, repeat=2))]
    for number, tree in enumerate(trees):
        ending = endings[number // period % len(endings)]
        yield replace(tree, forms=tuple(form + ending * (len(form) > LONG_WORD) for form in tree.forms))


def write_text(trees, path: str) -> None:
    Path(path).write_text(" ".join(map(text_of, trees)), encoding="utf-8")


def write_inputs(sizes: list[int]) -> None:
    trees = treeshift.read(find_split(Path(DATA), "Swedish-Talbanken", "test"))
    treeshift.write(trees[:10], "few.conllu")
    treeshift.write(trees, "some.conllu")
    write_text(trees, "some.txt")
    for size in sizes:
        treeshift.write(varied(repeated(trees, size)), f"trees{size}.conllu")
        write_text(respelt(repeated(trees, size), len(trees)), f"text{size}.txt")


def write_pairs(pud: Path, sizes: list[int]) -> None:
    english, spanish = (next(pud.glob(f"{code}_pud-ud-test.conllu*")) for code in ("en", "es"))
    for side, file in {"english": english, "spanish": spanish}.items():
        sentences = treeshift.read(file)
        for size in sizes:
            treeshift.write(repeated(sentences, size), f"{side}{size}.conllu")
    measure(shlex.join(["treeshift", "project", str(english), str(spanish), "-l", "es", "--write-links", "links"]))
    links = Path("links").read_text(encoding="utf-8").splitlines(keepends=True)
    for size in sizes:
        Path(f"links{size}").write_text("".join(repeated(links, size)), encoding="utf-8")


def write_vectors(count: int, path: Path) -> None:
    values = np.random.default_rng(0).normal(0, 0.06, (1000, 300)).round(4).astype(str)
    words = map("".join, itertools.product(string.ascii_lowercase, repeat=5))
    with path.open("w", encoding="utf-8") as file:
        file.write(f"{count} 300\n")
        file.writelines(map("{} {}\n".format, words, repeated(map(" ".join, values), count)))


def prepare(command: str, size: int) -> None:
    """Whatever the command reads but is not about. A run that has finished is not run again."""
    if command.startswith((TRAIN, REORDER)) and not Path("lm").exists():
        measure(f"{TRAIN} {MODELS['graph']}", output="graph")  # leaves the baseline in the cache
        measure(f"{REORDER} input=few.conllu", output="lm")  # and the LM
    for name, overrides in MODELS.items():
        if f"{name}/model" in command:
            measure(f"{TRAIN} {overrides}", output=name)
    if any(word in command for word in (BUILD, "built/model", "resplit")) and not Path("built").exists():
        measure(f"{BUILD} some.txt -o built")  # also saves the base
    if "resplit" in command:
        # Streamed, since Linux counts this process's peak memory in that of each later command.
        write_text(stream(f"trees{size}.conllu"), "whole.txt")
        measure(f"treeshift parse built/model whole.txt -o resplit{size}.conllu")
    if ".vec" in command:
        write_vectors(21 * size, Path(f"{size}.vec"))  # 120,000 sentences give the 2.5 million of a real file
    if "compared" in command:
        for method in ("baseline", "lagrarelax"):
            measure(f"{TRAIN} method={method} target.test=trees{size}.conllu", output=f"compared{size}/{method}")


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    options.add_argument("pud", type=lambda path: Path(path).resolve())
    options.add_argument("--sizes", nargs="+", type=int, default=[10, 12_000, 120_000])
    options.add_argument("--only", nargs="+", default=[""], help="the features whose names have one of these")
    arguments = options.parse_args()
    features = {name: command for name, command in FEATURES.items() if any(word in name for word in arguments.only)}
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        write_inputs(arguments.sizes)
        if any("{english}" in command for command in features.values()):
            write_pairs(arguments.pud, arguments.sizes)
        print("| Sentences |", " | ".join(f"{size:,}" for size in arguments.sizes), "|")
        print("| --- |" + " --: |" * len(arguments.sizes))
        for row, (name, command) in enumerate(features.items()):
            cells = []
            for size in arguments.sizes:
                prepare(command, size)
                files = {side: f"{side}{size}.conllu" for side in ("trees", "english", "spanish")}
                files |= {"text": f"text{size}.txt", "links": f"links{size}"}
                cells.append(measure(command, size=size, output=f"out{row}-{size}", **files))
            print(f"| {name} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
