"""Build a parser for each treebank in a folder, and print a table of scores. Run it again to go on.

A language's text is the bare forms of its test sentences, as it is for a user who wants that text parsed. A word list
and corrected trees come from the dev split, else from the train split, if there is one.
A setting is a name like `words`, `list100` or `list300+trees50`.

    words     the forms alone             tags     with gold tags        glosses  with the treebank's glosses
    raw       the `.txt` beside the test  listN    N listed words        treesN   N corrected trees, or all
    half      score the second half of the test set, and take the list and the trees from the first
"""

import argparse
import json
import re
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path
from statistics import fmean

import treeshift
from treeshift.analysis.scores import score
from treeshift.experiment.config.overrides import quoted
from treeshift.experiment.loading.target import without_glosses
from treeshift.runtime.process import tune_process
from treeshift.treebank.overlap import fingerprints, without


def split(treebank, name, suffix="conllu"):
    return next(treebank.glob(f"*-{name}.{suffix}*"), None)


def word_list(trees, count):
    """The commonest words, each with its commonest tag."""
    tags = defaultdict(Counter)
    for tree in trees:
        for form, tag in zip(tree.forms, tree.upos, strict=True):
            if any(map(str.isalpha, form)):
                tags[form.lower()][tag] += 1
    commonest = sorted(tags, key=lambda form: -tags[form].total())[:count]
    return "form\tupos\n" + "".join(f"{form}\t{tags[form].most_common(1)[0][0]}\n" for form in commonest)


def inputs(treebank, setting, folder):
    """Write what a user would bring, and return it under the keys of `train`."""
    folder.mkdir(parents=True, exist_ok=True)
    parts, test = dict(re.findall(r"([a-z]+)(\d*)", setting)), treeshift.read(split(treebank, "test"))
    files = {"target.test": split(treebank, "test"), "target.text": folder / "text.conllu"}
    text = [treeshift.Sentence.of(tree.forms, tree.upos if "tags" in parts else None) for tree in test]
    if "glosses" in parts:
        text = [replace(sentence, misc=tree.misc) for sentence, tree in zip(text, test, strict=True)]
    treeshift.write(text, files["target.text"])
    if "raw" in parts:
        files["target.text"] = split(treebank, "test", "txt")

    own = split(treebank, "dev") or split(treebank, "train")
    annotated = treeshift.read(own) if own else []
    if "half" in parts:
        annotated = without(test[: len(test) // 2], fingerprints(test[len(test) // 2 :]))
        del files["target.test"]  # the drafts are scored instead, which spares encoding the sentences again
    if "list" in parts and annotated:
        files["target.words"] = folder / "words.tsv"
        files["target.words"].write_text(word_list(annotated, int(parts["list"])), encoding="utf-8")
    if "trees" in parts and annotated:
        files["target.corrected"] = folder / "trees.conllu"
        trees = annotated[: int(parts["trees"] or len(annotated))]
        treeshift.write(map(without_glosses, trees), files["target.corrected"])
    return [f"data.raw={'raw' in parts}", *(f"{key}={quoted(str(file))}" for key, file in files.items())]


def scores(treebank, setting, arguments):
    code = split(treebank, "test").name.partition("_")[0]
    run = arguments.runs / setting / code
    if not (run / "metrics.json").is_file():
        overrides = inputs(treebank, setting, arguments.runs / "inputs" / setting / code)
        common = [f"experiment={arguments.experiment}", "target=custom", f"target.name={quoted(code)}", "logger=none"]
        treeshift.train(*common, *overrides, *arguments.set, output_dir=run)
    if "half" not in setting:
        return code, json.loads((run / "metrics.json").read_bytes())["test/las_all"]
    return code, second_half_las(treebank, run)


def second_half_las(treebank, run):
    gold, drafts = treeshift.read(split(treebank, "test")), treeshift.read(run / "parsed.conllu")
    return score(gold[len(gold) // 2 :], drafts[len(gold) // 2 :]).las_all


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("treebanks", type=Path, help="a folder laid out like a UD release")
    parser.add_argument("settings", nargs="+")
    parser.add_argument("--runs", type=Path, default=Path("runs/small"))
    parser.add_argument("--only", default=".", help="a pattern for the names of the treebanks to run")
    parser.add_argument("--experiment", default="pool", help="`best` starts from English, and needs the setting tags")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    arguments = parser.parse_args()
    tune_process()
    treebanks = sorted(folder for folder in arguments.treebanks.glob("UD_*") if re.search(arguments.only, folder.name))
    columns = [dict(scores(treebank, setting, arguments) for treebank in treebanks) for setting in arguments.settings]
    print("| LAS |", " | ".join(arguments.settings), "|\n|---|" + "--:|" * len(columns))
    for code in sorted(columns[0]):
        print(f"| {code} |", " | ".join(f"{column[code]:.1f}" for column in columns), "|")
    means = (fmean(column.values()) for column in columns)
    print("| **Mean** |", " | ".join(f"**{mean:.1f}**" for mean in means), "|")


if __name__ == "__main__":
    main()
