"""`treeshift parse` with XLM-R, against an earlier commit's. That commit trains the model that both parse with."""

import sys
from functools import partial

from peers import EARLIER, export_earlier
from timing import TREESHIFT, Options, command, header, row

import treeshift
from treeshift.analysis.scores import score


def run(options: Options) -> None:
    export_earlier(options.folder / "earlier")
    earlier = partial(
        command, sys.executable, "-Pc", "import treeshift.cli as c; c.main()", PYTHONPATH=f"{options.folder}/earlier"
    )
    gold = options.english("test", 0.5)
    train, ten = options.file("train", options.english("train", 0.05)), options.file("ten", gold[:10])
    text = options.file("text", [treeshift.Sentence.of(tree.forms, tree.upos) for tree in gold])
    # The target's mean vector comes from its text, which should be more than ten sentences.
    settings = ("method=baseline", "features=pretrained", "features.layers=[6,7,8]", "batch_words=500")
    earlier("train", *options.job("run", train, ten), *settings, f"target.text={train}", f"target.test={ten}")

    arguments = ("parse", options.folder / "run/model", "--device", "cpu")
    systems = {
        f"Commit {EARLIER}": partial(earlier, *arguments),
        "treeshift": partial(command, TREESHIFT, *arguments),
        "treeshift `--fp32`": partial(command, TREESHIFT, *arguments, "--fp32"),
    }
    words, parsed, rates = sum(map(len, gold)), options.folder / "parsed.conllu", []
    header("Parsing with XLM-R", "Ten sentences", f"{words:,} words", "Words a second, once started", "Speed-up", "LAS")
    for name, parse in systems.items():
        whole = parse(text, "-o", parsed)
        few = min(parse(ten) for _ in range(2))
        rates.append((words - sum(map(len, gold[:10]))) / (whole.seconds - few.seconds))
        row(
            name,
            *(f"{taken.seconds:.1f} s, {taken.gigabytes:.1f} GB" for taken in (few, whole)),
            f"{rates[-1]:,.0f}",
            f"{rates[-1] / rates[0]:.2f}x",
            f"{score(gold, treeshift.read(parsed)).las:.2f}",
        )
