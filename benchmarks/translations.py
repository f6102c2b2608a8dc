"""Score `build` on PUD with and without `--english`, with hi, es, ar and zh left out of the pool.

The text is the words of sentences 501-1000, and the English is their `# text`.
"""

import argparse
from pathlib import Path

import treeshift
from treeshift.experiment.config.overrides import quoted
from treeshift.runtime.process import tune_process
from treeshift.text.metadata import text_in

LANGUAGES = ("hi", "es", "ar", "zh")


def second_half(pud, code):
    return treeshift.read(next(pud.glob(f"{code}_pud-ud-test.conllu*")))[500:]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pud", type=Path)
    parser.add_argument("--runs", type=Path, default=Path("runs/translations"))
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    arguments = parser.parse_args()
    tune_process()
    runs = arguments.runs
    runs.mkdir(parents=True, exist_ok=True)
    (runs / "en.txt").write_text("\n".join(map(text_in, second_half(arguments.pud, "en"))), encoding="utf-8")
    print("| UAS / LAS | From the words alone | With `--english` |\n|---|--:|--:|")
    for code in LANGUAGES:
        gold, files = second_half(arguments.pud, code), {key: runs / f"{code}-{key}.conllu" for key in ("text", "test")}
        treeshift.write(gold, files["test"])
        treeshift.write((treeshift.Sentence.of(tree.forms) for tree in gold), files["text"])
        job = ["experiment=pool", f"source.exclude=[{','.join(LANGUAGES)}]", f"target.name={code}", "logger=none"]
        job += [*(f"target.{key}={quoted(str(file))}" for key, file in files.items()), *arguments.set]
        cells = []
        for name, more in {"alone": [], "english": [f"method.english={quoted(str(runs / 'en.txt'))}"]}.items():
            metrics = treeshift.train(*job, *more, output_dir=runs / name / code)
            cells.append(f"{metrics['test/uas']:.1f} / {metrics['test/las']:.1f}")
        print(f"| {code} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
