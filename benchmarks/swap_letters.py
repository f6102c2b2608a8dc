"""Make a language that no encoder has seen: swap a treebank's letters, vowels for vowels and others for others.

Usage: python benchmarks/swap_letters.py OUT.conllu IN.conllu...
"""

import random
import sys
import unicodedata
from collections import defaultdict
from dataclasses import replace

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
    treeshift.write(swapped([sentence for path in sys.argv[2:] for sentence in treeshift.read(path)]), sys.argv[1])
