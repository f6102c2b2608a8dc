"""Compare correcting the suggested sentences with correcting random ones, for the same number of words.

Each seed deals a test set into two halves. Sentences are chosen from one, and the other is scored. The text is the
forms of both. Self-training and neighbours are off, to save time.
Needs the runs of `small_languages.py FOLDER words`, and a base.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np

import treeshift
from treeshift.analysis.scores import evaluate
from treeshift.annotation.sentences import by_worth
from treeshift.experiment.loading.target import without_glosses
from treeshift.recipes import TargetData
from treeshift.recipes.pool import PoolConfig, pool_recipe
from treeshift.recipes.pooling.adaptation import AdaptationConfig
from treeshift.recipes.pooling.estimating import EstimateConfig
from treeshift.recipes.pooling.neighbours import NeighboursConfig
from treeshift.runtime.process import tune_process
from treeshift.training.context import Context
from treeshift.training.mixture import Mixture


def within(trees, words):
    """The first trees that together have no more than this many words."""
    for tree in trees:
        if len(tree) <= words:
            words -= len(tree)
            yield without_glosses(tree)
        elif words < 10:
            return


def compare(gold, model, config, words, seed):
    context, text = Context(seed=seed), [treeshift.Sentence.of(tree.forms) for tree in gold]
    dataset = model.dataset(text, context.cache)
    confidences = np.split(model.decode(dataset).confidence, dataset.trees.offsets[1:-1])
    candidates, scored = np.array_split(np.random.default_rng(seed).permutation(len(gold)), 2)
    random = [gold[number] for number in candidates]
    suggested = by_worth(random, [confidences[number] for number in candidates])
    for order in (suggested, random):
        parser = pool_recipe(Mixture(), TargetData(text, corrected=list(within(order, words))), config, context).parser
        parses = replace(parser, rules=True).parse_chunk(text, cache=context.cache)
        yield evaluate([gold[number] for number in scored], [parses[number] for number in scored]).las.f1


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("treebanks", type=Path)
    parser.add_argument("base", type=Path)
    parser.add_argument("--runs", type=Path, default=Path("runs/small"))
    parser.add_argument("--words", type=int, default=200)
    parser.add_argument("--only", nargs="+", metavar="CODE")
    arguments = parser.parse_args()
    tune_process()
    quick = {"adaptation": AdaptationConfig(rounds=0), "neighbours": NeighboursConfig(count=0)}
    config = PoolConfig(base=arguments.base, estimate=EstimateConfig(min_trees=10**6), **quick)
    print("| LAS | Suggested | Random |\n|---|--:|--:|")
    scores = []  # by language, seed and way of choosing
    for file in sorted(arguments.treebanks.glob("UD_*/*-test.conllu*")):
        code, gold = file.name.partition("_")[0], treeshift.read(file)
        if arguments.only and code not in arguments.only:
            continue
        model = treeshift.load(arguments.runs / "words" / code / "model")
        scores.append([list(compare(gold, model, config, arguments.words, seed)) for seed in (1, 2, 3)])
        print("| {} | {:.1f} | {:.1f} |".format(code, *np.mean(scores[-1], 0)), flush=True)
    for seed, means in enumerate(np.mean(scores, 0), 1):
        print("| **Mean, seed {}** | {:.1f} | {:.1f} |".format(seed, *means))


if __name__ == "__main__":
    main()
