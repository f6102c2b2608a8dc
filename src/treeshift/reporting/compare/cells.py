"""Scores, gains and settings as the cells of a table."""

from collections.abc import Sequence
from dataclasses import replace

from treeshift.reporting.compare.comparison import Comparison, Gain, Score
from treeshift.reporting.compare.golds import Gold
from treeshift.reporting.compare.settings import spelled
from treeshift.reporting.compare.systems import System
from treeshift.reporting.render.blocks import Cell

_HALF_UP = 1e-9  # so that the paper's 66.55 is its 66.6


def number_cell(value: float | None, digits: int = 1) -> Cell:
    return Cell() if value is None else Cell(f"{value:.{digits}f}", {"": value})


def value_cell(value: object) -> Cell:
    """Return a cell for a value of a config or a metric, which sorts as a number if it is one."""
    if isinstance(value, int | float) and not isinstance(value, bool):
        return Cell(str(round(value, 4)), {"": value})
    return Cell("" if value is None else spelled(value))


def figures_cell(scores: Sequence[float]) -> Cell:
    """Return a cell that reads UAS / LAS."""
    return Cell(
        " / ".join(f"{score + _HALF_UP:.1f}" for score in scores), dict(zip(("UAS", "LAS"), scores, strict=False))
    )


def score_cell(score: Score | None) -> Cell:
    """Return a cell that reads UAS / LAS, with the spread over seeds if there is one."""
    cell = figures_cell((score.uas, score.las) if score else ())
    if not score or score.spread is None:
        return cell
    return replace(cell, numbers=cell.numbers | {"UAS sd": score.spread}, aside=f"±{score.spread:.1f}")


def system_gain_cell(comparison: Comparison, system: System, golds: Sequence[Gold]) -> Cell:
    """Return the system's gain, marked ‡ if its baseline differs in more than the method."""
    cell = gain_cell(comparison.gain(system, golds))
    return replace(cell, mark="‡") if cell.text and comparison.differences(system) else cell


def gain_cell(gain: Gain | None) -> Cell:
    """Return a gain with its interval, coloured if the interval leaves out zero."""
    if not gain:
        return Cell()
    if not gain.interval:
        return Cell(f"{gain.points:+z.1f}", {"": gain.points})
    low, high = gain.interval
    tone = "gain" if low > 0 else "loss" if high < 0 else ""
    return Cell(f"{gain.points:+z.1f}", {"": gain.points, "low": low, "high": high}, f"[{low:z.1f}, {high:z.1f}]", tone)


def with_best_marked(scores: Sequence[Cell]) -> list[Cell]:
    """Return the cells with the highest UAS marked, if there are several to compare."""
    found = [cell.numbers["UAS"] for cell in scores if cell.numbers]
    best = max(found) if len(found) > 1 else None
    return [replace(cell, tone="best") if cell.numbers and cell.numbers["UAS"] == best else cell for cell in scores]
