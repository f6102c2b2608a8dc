"""The CURSOR paper's figures, to stand beside ours."""

from collections.abc import Sequence
from importlib.resources import files
from statistics import fmean

import yaml

CREDIT = "Liu et al. (2020)"
SOURCE = "en"
METHODS = ("baseline", "cursor")

_PAPER = yaml.safe_load(files("treeshift.reporting").joinpath("published.yaml").read_bytes())
TUNING: tuple[str, ...] = tuple(_PAPER["tuning"])
HELD_OUT: tuple[str, ...] = tuple(_PAPER["held_out"])
LANGUAGES = TUNING + HELD_OUT


def scores(languages: Sequence[str], parser: str, method: str) -> tuple[float, ...]:
    """Table 1's UAS and LAS, as a mean over these languages. Empty where it lacks any of them."""
    table = _PAPER["tuning"] | _PAPER["held_out"]
    if not languages or set(languages) - set(table) or parser not in _PAPER["parsers"] or method not in METHODS:
        return ()
    rows = [table[language][_PAPER["parsers"].index(parser)] for language in languages]
    return tuple(fmean(row[2 * METHODS.index(method) + metric] for row in rows) for metric in (0, 1))


def held_out_mean(parser: str, method: str, top_k: int) -> tuple[float, ...]:
    """From Table 2, which has more methods, or else from Table 1."""
    if parser == "rnn-graph":
        return tuple(_PAPER["means"].get(method, {}).get(top_k, ()))
    return scores(HELD_OUT, parser, method) if top_k == 1 else ()
