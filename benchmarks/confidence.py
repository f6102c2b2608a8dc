"""Measure how well confidence tells right arcs from wrong, in folders of runs of `small_languages.py`."""

import argparse
from pathlib import Path

import numpy as np
import yaml

import treeshift
from treeshift.analysis.scores import judge
from treeshift.runtime.cache import Cache


def judged(run):
    """Each word's confidence, and whether its head and relation are right."""
    target = yaml.safe_load((run / "config.yaml").read_bytes())["target"]
    gold, text, parser = treeshift.read(target["test"]), treeshift.read(target["text"]), treeshift.load(run / "model")
    right = [
        judge(tree, parse)[1] for tree, parse in zip(gold, treeshift.read(run / "predictions.conllu"), strict=True)
    ]
    return parser.decode(parser.dataset(text, Cache())).confidence, np.concatenate(right)


def auc(confidence, right):
    """The probability that a right arc has more confidence than a wrong one."""
    wrong = np.sort(confidence[~right])
    below = np.searchsorted(wrong, confidence[right], "left") + np.searchsorted(wrong, confidence[right], "right")
    return below.mean() / 2 / len(wrong)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    for folder in parser.parse_args().folders:
        runs = {run.name: judged(run) for run in sorted(folder.iterdir())}
        rows = {code: (auc(sure, right), 100 * sure.mean(), 100 * right.mean()) for code, (sure, right) in runs.items()}
        print(f"\n| {folder.name} | AUC | Mean confidence | LAS |\n|---|--:|--:|--:|")
        for name, row in (*rows.items(), ("**Mean**", np.mean(list(rows.values()), 0))):
            print("| {} | {:.3f} | {:.1f} | {:.1f} |".format(name, *row))
        print(f"\nAUC over all words: {auc(*map(np.concatenate, zip(*runs.values(), strict=True))):.3f}")


if __name__ == "__main__":
    main()
