"""The CURSOR paper's figures, to stand beside ours."""

from collections.abc import Sequence
from importlib.resources import files
from statistics import fmean

import yaml

CREDIT = "Liu et al. (2020)"
SOURCE = "en"
METHODS = ("baseline", "cursor")

_PAPER = yaml.safe_load(files("treeshift.reporting.compare").joinpath("published.yaml").read_bytes())
TUNING: tuple[str, ...] = tuple(_PAPER["tuning"])
HELD_OUT: tuple[str, ...] = tuple(_PAPER["held_out"])
LANGUAGES = TUNING + HELD_OUT


def scores(languages: Sequence[str], parser: str, method: str, top_k: int = 1) -> tuple[float, ...]:
    """Return the paper's mean UAS and LAS on these languages, or nothing where it has no such figure."""
    if tuple(languages) == HELD_OUT:  # as printed, since a mean of rounded figures can differ in the last digit
        return tuple(_PAPER["means"].get(parser, {}).get(method, {}).get(top_k, ()))
    table = _PAPER["tuning"] | _PAPER["held_out"]
    in_table = parser in _PAPER["parsers"] and method in METHODS and top_k == 1
    if not (in_table and languages and set(languages) <= set(table)):
        return ()
    rows = [table[language][_PAPER["parsers"].index(parser)] for language in languages]
    return tuple(fmean(row[2 * METHODS.index(method) + metric] for row in rows) for metric in (0, 1))
