"""A distilled parser on running text, with UD's rules and without, against spaCy's smallest English model."""

import json
from dataclasses import replace
from pathlib import Path

from timing import ROOT, TREESHIFT, Options, command, header, letters_only, row

import treeshift
from treeshift.parsing import storage

REPEATS = 3


def run(options: Options) -> None:
    trees = options.english("train", 0.5)
    text, ten = (options.text(name, some) for name, some in (("text", trees), ("ten", trees[:10])))
    student, lawless = options.student or cheap_student(options), options.folder / "lawless"
    storage.save(replace(treeshift.load(student, "cpu"), rules=False), lawless)
    parsed = options.folder / "parsed.conllu"

    def timed(model: Path, file: Path) -> tuple[float, int]:
        taken = command(TREESHIFT, "parse", model, file, "--raw", "--device", "cpu", "-o", parsed)
        return taken.seconds, sum(map(len, treeshift.read(parsed)))

    start_up, few = min(timed(student, ten) for _ in range(REPEATS))
    models = {"Student": student, "Student, without UD's rules": lawless}
    # All take turns, so that a slow spell of the machine falls on each. The best turn counts.
    turns = []
    for _ in range(REPEATS):
        turns.append(spacy_rates(options.spacy, text) if options.spacy else {})
        for name, model in models.items():
            taken, words = timed(model, text)
            turns[-1][name] = (words - few) / (taken - start_up)
    rates = {name: max(turn[name] for turn in turns) for name in turns[0]}
    peer = max((rate for name, rate in rates.items() if name not in models), default=None)
    header(f"Tagging and parsing {sum(map(len, trees)):,} words", "Words a second, once started", "Speed-up")
    for name, rate in rates.items():
        row(name, f"{rate:,.0f}", f"{rate / peer:.2f}x" if peer else "no --spacy")
    print(f"\nThe student starts in {start_up:.1f} s.")


def spacy_rates(python: Path, text: Path) -> dict[str, float]:
    peer = json.loads(command(python, ROOT / "benchmarks/spacy_peer.py", text).output)
    return {f"spaCy {peer['version']}, `n_process={count}`": rate for count, rate in peer["rates"].items()}


def cheap_student(options: Options) -> Path:
    """A student of the usual size, on 20,000 words. Its teacher reads letters alone, and knows only the dev set."""
    text = options.text("lesson", options.english("test", 0.8))
    environment = {"TREESHIFT_CACHE": str(options.folder / "cache")}
    teacher, student = options.folder / "teacher", options.folder / "student"
    command(TREESHIFT, "build", text, "-l", "en", "-o", teacher, *letters_only(), **environment)
    command(TREESHIFT, "distill", teacher / "model", text, "-o", student, "--device", "cpu", **environment)
    return student
