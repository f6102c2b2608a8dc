"""Encipher pool text, to show the parser what a language looks like that its encoders do not know."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from anyascii import anyascii

from treeshift.runtime.bounds import Natural, Probability
from treeshift.treebank.sentence import Sentence

_VOWELS, _CONSONANTS = "aeiou", "bcdfghjklmnpqrstvwxyz"


@dataclass(frozen=True, kw_only=True)
class CipherConfig:
    light: Probability = 0.25
    """The share of passages in which only a few letters change, as in a close relative of a known language."""
    light_letters: tuple[Natural, Natural] = (2, 6)
    """How many vowels and how many consonants those are."""
    glossed: Probability = 0.15
    """The share of passages whose commonest words stay as they are, as a user's glosses would."""
    glossed_words: Natural = 100
    names: Probability = 0.5
    """The share of passages whose names stay as they are."""


def enciphered(
    passage: Sequence[Sentence], counts: Counter[str], config: CipherConfig, rng: np.random.Generator
) -> list[tuple[str, ...]]:
    """Return the passage in Latin letters, under a new cipher. `counts` has its language's words in lower case."""
    draw = rng.random()
    table = _cipher(config.light_letters if draw < config.light else (len(_VOWELS), len(_CONSONANTS)), rng)
    plain = {form for form, _ in counts.most_common(config.glossed_words)} if draw > 1 - config.glossed else set()
    plain_tag = "PROPN" if rng.random() < config.names else None
    return [
        tuple(
            form if form.lower() in plain or tag == plain_tag else (anyascii(form).strip() or form).translate(table)
            for form, tag in zip(sentence.forms, sentence.upos, strict=True)
        )
        for sentence in passage
    ]


def _cipher(sizes: tuple[int, int], rng: np.random.Generator) -> dict[int, int]:
    """Return a table that swaps this many vowels among themselves, and this many consonants."""
    plain = cipher = ""
    for letters, size in zip((_VOWELS, _CONSONANTS), sizes, strict=True):
        chosen = "".join(rng.permutation(list(letters))[:size])
        plain, cipher = plain + chosen, cipher + chosen[1:] + chosen[:1]
    return str.maketrans(plain + plain.upper(), cipher + cipher.upper())
