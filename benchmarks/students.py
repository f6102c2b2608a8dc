"""Score students that were distilled on more and more of a dev set's words, beside their teachers.

The teachers are the runs of `small_languages.py FOLDER words`. The test set is new to the students.
"""

import argparse
from pathlib import Path

import treeshift
from treeshift.analysis.scores import score
from treeshift.recipes.pooling.distillation import DistillationConfig, distilled
from treeshift.runtime.process import tune_process
from treeshift.training.context import Context
from treeshift.treebank.pool import first_words


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("treebanks", type=Path)
    parser.add_argument("codes", nargs="+")
    parser.add_argument("--runs", type=Path, default=Path("runs/small"))
    parser.add_argument("--words", type=int, nargs="+", default=[2000, 8000])
    arguments = parser.parse_args()
    tune_process()
    context = Context()
    print("| LAS | Teacher |", " | ".join(f"{words:,}" for words in arguments.words), "|")
    for code in arguments.codes:
        dev, test = (treeshift.read(next(arguments.treebanks.glob(f"*/{code}_*-{s}.conllu*"))) for s in ("dev", "test"))
        lesson, text = ([treeshift.Sentence.of(tree.forms) for tree in trees] for trees in (dev, test))
        teacher = treeshift.load(arguments.runs / "words" / code / "model")
        parses = teacher.parse(first_words(lesson, max(arguments.words)))
        lessons = (list(first_words(parses, words)) for words in arguments.words)
        parsers = [teacher, *(distilled(teacher, trees, [], DistillationConfig(), context) for trees in lessons)]
        scores = (score(test, one.parse_chunk(text, cache=context.cache)).las_all for one in parsers)
        print(f"| {code} |", " | ".join(f"{las:.1f}" for las in scores), "|", flush=True)


if __name__ == "__main__":
    main()
