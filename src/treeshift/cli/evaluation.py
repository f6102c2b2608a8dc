"""Score a parsed file."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from treeshift.analysis import scores
from treeshift.analysis.scores import Counts, Evaluation
from treeshift.runtime.files import refuse_to_share_a_pipe
from treeshift.treebank.reading import read_trees

_TITLES = {"sentences": "Sentences", "words": "Words", "upos": "UPOS", "uas": "UAS", "las": "LAS", "clas": "CLAS"}
_COMPARED = {
    "uas": "UAS, no PUNCT or SYM",
    "las": "LAS, no PUNCT or SYM",
    "uas_all": "UAS, all words",
    "las_all": "LAS, all words",
}


def evaluate(
    gold: Annotated[str, Argument(metavar="GOLD", help="CoNLL-U with the right trees.")],
    system: Annotated[str, Argument(metavar="SYSTEM", help="The same text, parsed. It may be split otherwise.")],
    relations: Annotated[bool, Option("--relations", help="Add a table by relation.")] = False,
    subset: Annotated[bool, Option("--subset", help="Score just the sentences that GOLD has.")] = False,
    against: Annotated[
        str | None, Option(metavar="OTHER", help="Test whether SYSTEM differs from this other parse.")
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print JSON.")] = False,
) -> None:
    """Score parses against gold trees.

    Examples:

    \b
      treeshift evaluate gold.conllu parsed.conllu --relations
      treeshift evaluate corrected.conllu new.conllu --subset --against old.conllu
    """
    refuse_to_share_a_pipe(map(Path, filter(None, (gold, system, against))))
    trees = read_trees(gold)
    evaluation = scores.evaluate(trees, read_trees(system), subset=subset)
    gains = _gains(evaluation, scores.evaluate(trees, read_trees(against), subset=subset)) if against else {}
    if as_json:
        typer.echo(json.dumps(_figures(evaluation) | ({"against": gains} if gains else {})))
        return
    metrics = {_TITLES[name]: counts for name, counts in _metrics(evaluation).items()}
    tables = [_scores_table(evaluation.scores), _counts_table("CoNLL 2018", metrics)]
    if relations:
        tables.append(_counts_table("Relation", evaluation.relations))
    if gains:
        tables.append(_gains_table(gains))
    typer.echo("\n\n".join("\n".join(table) for table in tables))


def _metrics(evaluation: Evaluation) -> dict[str, Counts]:
    return {name: counts for name in _TITLES if (counts := getattr(evaluation, name))}


def _figures(evaluation: Evaluation) -> dict[str, Any]:
    def spelt_out(table: dict[str, Counts]) -> dict[str, Any]:
        return {
            name: {**counts._asdict(), "precision": counts.precision, "recall": counts.recall, "f1": counts.f1}
            for name, counts in table.items()
        }

    return {
        **asdict(evaluation.scores),
        "conll18": spelt_out(_metrics(evaluation)),
        "relations": spelt_out(evaluation.relations),
    }


def _gains(system: Evaluation, other: Evaluation) -> dict[str, dict[str, Any]]:
    from treeshift.analysis.significance import compare  # which imports NumPy

    return {
        name: {
            "other": getattr(other.scores, name),
            "gain": difference.gain,
            "interval": difference.interval(),
            "p": difference.p_value,
        }
        for name, difference in compare(other.alignment, system.alignment).items()
    }


def _scores_table(found: scores.Scores) -> list[str]:
    return [
        f"{'':24}{'UAS':>7}{'LAS':>7}{'words':>9}",
        f"{'Without PUNCT and SYM':24}{found.uas:7.2f}{found.las:7.2f}{found.words:9}",
        f"{'All words (CoNLL 2018)':24}{found.uas_all:7.2f}{found.las_all:7.2f}{found.words_all:9}",
    ]


def _counts_table(title: str, table: dict[str, Counts]) -> list[str]:
    lines = [f"{title:14}{'F1':>7}{'precision':>11}{'recall':>8}{'gold':>9}{'system':>9}{'right':>9}"]
    for name, row in table.items():
        ratios = f"{row.f1:7.2f}{row.precision:11.2f}{row.recall:8.2f}"
        lines.append(f"{name:14}{ratios}{row.gold:9}{row.system:9}{row.right:9}")
    return lines


def _gains_table(gains: dict[str, dict[str, Any]]) -> list[str]:
    lines = [f"{'Paired bootstrap':24}{'other':>7}{'gain':>8}{'95% interval':>19}{'p':>7}"]
    for name, row in gains.items():
        interval = "{:+.2f} to {:+.2f}".format(*row["interval"])
        lines.append(f"{_COMPARED[name]:24}{row['other']:7.2f}{row['gain']:+8.2f}{interval:>19}{row['p']:7.3f}")
    return lines
