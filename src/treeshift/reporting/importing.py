"""Score another parser's output, and keep it as a run that reports show beside treeshift's own."""

from pathlib import Path

from treeshift.analysis.scores import evaluate
from treeshift.reporting import record
from treeshift.reporting.record import DETAILS, IMPORTED, METRICS, Record
from treeshift.runtime.errors import InputError
from treeshift.runtime.files import refuse_to_overwrite, refuse_to_share_a_pipe
from treeshift.treebank.reading import read_trees

_SCORES = ("uas", "las", "uas_all", "las_all")


def import_parses(gold: Path, parsed: Path, folder: Path, *, label: str, language: str) -> Record:
    """Score `parsed` against `gold`, and save the result in `folder`, which may hold an earlier import."""
    refuse_to_share_a_pipe([gold, parsed])
    _check_folder(folder)
    for name in (METRICS, DETAILS):
        refuse_to_overwrite(folder / name, [gold, parsed])
    trees = read_trees(gold)
    evaluation = evaluate(trees, read_trees(parsed))
    metrics = {f"test/{name}": getattr(evaluation.scores, name) for name in _SCORES}
    results = record.describe(
        config={
            "label": label,
            "method": {"name": IMPORTED, "parses": str(parsed)},
            "target": {"name": language, "test": str(gold)},
        },
        metrics=metrics | {"test/upos": evaluation.upos.f1},
        caveats=[],
        curves={},
        source=[],
        reshaped=None,
        gold=trees,
        predicted=evaluation.alignment.parsed,
        sections={},
    )
    record.save(results, folder)
    return results


def _check_folder(folder: Path) -> None:
    """Refuse a folder in which an import would replace a training run's results, or a user's files."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder}: this is a file. Choose a folder")
    present = {name for name in (METRICS, DETAILS, "config.yaml") if (folder / name).exists()}
    if present and not (present == {METRICS, DETAILS} and record.load(folder).is_imported):
        raise InputError(
            f"{folder}: its {min(present)} is not from an import, and would be lost. Choose another folder"
        )
