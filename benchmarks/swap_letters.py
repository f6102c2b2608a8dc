"""Make a language that no encoder has seen: swap a treebank's letters, vowels for vowels and others for others.

Usage: python benchmarks/swap_letters.py FOLDER xx_a-ud-dev.conllu xx_a-ud-test.conllu ...
Writes FOLDER/xx-dev.conllu and so on.
"""

import random
import re
import sys
import unicodedata
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import treeshift


def swapped(sentences: list[treeshift.Sentence]) -> list[treeshift.Sentence]:
    letters = {letter for sentence in sentences for letter in "".join(sentence.forms).lower() if letter.isalpha()}
    groups = defaultdict(list)
    for letter in sorted(letters):
        script = unicodedata.name(letter).split()[0]
        groups[script, letter.isascii(), unicodedata.normalize("NFD", letter)[0] in "aeiouy"].append(letter)
    table = {}
    for group in groups.values():
        random.Random(0).shuffle(group)
        for old, new in zip(group, group[1:] + group[:1], strict=True):
            table |= {ord(old.upper()[0]): new.upper(), ord(old): new}
    return [replace(s, forms=tuple(form.translate(table) for form in s.forms), comments=()) for s in sentences]


if __name__ == "__main__":
    by_name = defaultdict(list)
    # All files at once, so that they get the same swaps.
    for sentence in swapped([sentence for path in sys.argv[2:] for sentence in treeshift.read(path)]):
        by_name[re.sub(r"_.*-ud(-\w+).*", r"\1.conllu", Path(sentence.file).name)].append(sentence)
    for name, sentences in by_name.items():
        treeshift.write(sentences, Path(sys.argv[1], name))
