"""A grammar as a linguist reads, corrects and writes it: one `class: side` a line."""

import difflib
import re
from collections.abc import Sequence
from itertools import compress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from treeshift.reordering.grammar.classes import class_counts, class_names, movable, own_probabilities
from treeshift.runtime.errors import InputError
from treeshift.treebank.arrays import Floats, TreeArrays, Vocabulary
from treeshift.treebank.lines import numbered_lines

_SIDES = {"before": 0.0, "after": 1.0, "either": 0.5}
_FOUND = re.compile(r"# *found ([\w.]+);")
_HEADER = """\
# Where each class of dependent stands: before its head, after it, either, or the probability of standing after.
# Correct a copy of this file and pass it as method.grammar=FILE. A line counts once it differs from what was found,
# or once you delete its comment. The other classes are searched for again.
"""


class Row(NamedTuple):
    name: str
    words: int
    source: float
    found: float
    stated: bool


def rows_of(source: TreeArrays, probabilities: Floats, stated: Floats) -> list[Row]:
    """Return the source's movable classes, the commonest first."""
    names, counts, own = class_names(source.vocabulary), class_counts(source), own_probabilities(source)
    columns = zip(
        names, counts.tolist(), own.tolist(), probabilities.tolist(), (~np.isnan(stated)).tolist(), strict=True
    )
    rows = compress(columns, movable(source.vocabulary) & (counts > 0))
    return sorted((Row(*row) for row in rows), key=lambda row: -row.words)


def to_text(rows: Sequence[Row]) -> str:
    words = {probability: side for side, probability in _SIDES.items()}
    lines = []
    for row in rows:
        found = round(row.found, 2)
        side = words.get(found, found)
        origin = "stated" if row.stated else f"found {side}"
        lines.append(
            f"{f'{row.name}: {side}':28} # {origin}; {row.words} in the source, {row.source:.0%} of them after\n"
        )
    return _HEADER + "".join(lines)


def read(path: Path, vocabulary: Vocabulary) -> dict[str, float]:
    """Return what the user has stated. A line that still says what a run found is no statement."""
    stated: dict[str, float] = {}
    spellings = {name.lower(): name for name in class_names(vocabulary)}
    for number, line in numbered_lines(path):
        name, _, side = (part.strip() for part in line.partition("#")[0].lower().partition(":"))
        name = spellings.get(name, name)
        if name in stated:
            raise InputError(f"{path}, line {number}: '{name}' was already given")
        found = _FOUND.search(line.lower())
        if (name or side) and not (found and found[1] == side):
            stated[name] = probability_of(name, side, vocabulary, f"{path}, line {number}")
    return stated


def probability_of(name: str, side: str | float, vocabulary: Vocabulary, place: str) -> float:
    names = np.array(class_names(vocabulary))[movable(vocabulary)].tolist()
    if name not in names:
        hint = "".join(f". Did you mean '{other}'?" for other in difflib.get_close_matches(name, names, 1))
        raise InputError(f"{place}: '{name}' is not a class that can be moved, as in 'obj: before'{hint}")
    try:
        probability = float(_SIDES.get(str(side), side))
    except ValueError:
        probability = np.nan
    if not 0 <= probability <= 1:
        raise InputError(f"{place}: '{side}' is not before, after, either, or a probability from 0 to 1")
    return probability
