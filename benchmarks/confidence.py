"""Measure how well confidence tells right arcs from wrong, in the runs of `small_languages.py`.

For each folder of runs, it also prints the calibration that fits them best, as `method.calibration` takes it.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np
import yaml

import treeshift
from treeshift.analysis.scores import judge
from treeshift.parsing.inference.annotating import annotated
from treeshift.parsing.inference.calibration import Calibration, fit_calibration
from treeshift.parsing.inference.constraints import Constraints
from treeshift.runtime.cache import Cache


def judged(run):
    """Each word's raw and calibrated confidence, and whether its head and relation are right."""
    gold = treeshift.read(yaml.safe_load((run / "config.yaml").read_bytes())["target"]["test"])
    parser, text = treeshift.load(run / "model"), [treeshift.Sentence.of(tree.forms) for tree in gold]
    dataset = parser.dataset(text, Cache())
    constraints = Constraints.of_text(dataset.trees, parser.rules)
    prediction = replace(parser, calibration=Calibration()).decode(dataset, constraints)
    parses = annotated(text, prediction, constraints.vocabulary)
    right = np.concatenate([judge(tree, parse)[1] for tree, parse in zip(gold, parses, strict=True)])
    return prediction.confidence, parser.calibration(prediction.confidence), right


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
        rows = {
            code: (auc(raw, right), 100 * sure.mean(), 100 * right.mean()) for code, (raw, sure, right) in runs.items()
        }
        print(f"\n| {folder.name} | AUC | Mean confidence | LAS |\n|---|--:|--:|--:|")
        for name, row in (*rows.items(), ("**Mean**", np.mean(list(rows.values()), 0))):
            print("| {} | {:.3f} | {:.1f} | {:.1f} |".format(name, *row))
        raw, _, right = map(np.concatenate, zip(*runs.values(), strict=True))
        print(f"\nAUC over all words: {auc(raw, right):.3f}. {fit_calibration(raw, right)}")


if __name__ == "__main__":
    main()
