"""The table of docs/text.md: how well running text is split, alone and with a few corrected sentences.

    python benchmarks/splitting.py FOLDER

FOLDER has a UD_NAME folder for each treebank, with its test set as *-test.conllu[.gz] and as running text in
*-test.txt[.gz]. A *-train.conllu[.gz] beside them serves as the corrected sentences.
"""

import argparse
from pathlib import Path
from statistics import fmean

import treeshift
from treeshift.analysis.scores import evaluate
from treeshift.text.documents import running_text
from treeshift.text.learning import learn_splitter


def scores(gold, text, corrected):
    """Return the F1 of words and of sentences."""
    sentences = treeshift.read(text, raw=True, splitter=learn_splitter(running_text([text]), corrected))
    chains = [one.with_tree(range(len(one)), ["root", *["dep"] * (len(one) - 1)]) for one in sentences]
    evaluation = evaluate(gold, chains)
    return evaluation.words.f1, evaluation.sentences.f1


def print_row(name, figures, count=""):
    cells = [f"{figure:.1f}" for figure in figures]
    print(f"| {' | '.join([name, *cells[:2], count, *cells[2:]])} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    print("| Treebank | Words | Sentences | Corrected sentences | Words with them | Sentences with them |")
    print("|---|--:|--:|--:|--:|--:|")
    rows = []
    for folder in sorted(parser.parse_args().folder.glob("UD_*")):
        gold, text = treeshift.read(next(folder.glob("*-test.conllu*"))), next(folder.glob("*-test.txt*"))
        corrected = [tree for path in folder.glob("*-train.conllu*") for tree in treeshift.read(path)]
        alone = scores(gold, text, [])
        rows.append((*alone, *(scores(gold, text, corrected) if corrected else alone)))
        print_row(folder.name.removeprefix("UD_").replace("_", " "), rows[-1], str(len(corrected)))
    print_row("**Mean**", map(fmean, zip(*rows, strict=True)))


if __name__ == "__main__":
    main()
