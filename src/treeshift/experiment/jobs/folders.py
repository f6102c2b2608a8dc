"""A run's folder belongs to one config, and nothing of the user's in it is ever lost."""

import json
import logging
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any

import yaml
from filelock import FileLock, Timeout

from treeshift.experiment.config.request import Request
from treeshift.experiment.config.unread import is_under
from treeshift.reporting.record import DETAILS, METRICS, flatten
from treeshift.runtime.digests import file_digest
from treeshift.runtime.errors import InputError
from treeshift.runtime.files import refuse_to_overwrite, write_json, write_text

log = logging.getLogger(__name__)

MODEL, REPORT, PREDICTIONS, PARSED = "model", "report.html", "predictions.conllu", "parsed.conllu"

CARD = "README.md"  # in the model's folder
LEARNT = ".treeshift-learnt.conllu"  # the corrected trees as they were learnt, for distilling

_CONFIG = "config.yaml"
_FINISHED = ".treeshift-finished"
_EDITABLE = (PREDICTIONS, PARSED, "reordered.conllu", "projected.conllu", "grammar.yaml")
_RESULTS = (METRICS, DETAILS, REPORT, MODEL, *_EDITABLE)

# These say where results go and what is shown, not what is computed.
_FREE_KEYS = ("output_dir", "cache_dir", "logger", "trainer.enable_progress_bar")
# A parser is built again and again in one folder, as the linguist's material grows.
_LINGUISTS_KEYS = (
    *("target.text", "target.words", "target.corrected", "target.test", "data.raw"),
    *("method.like", "method.english", "method.base", "source.root", "data.root"),
)
# Users name the keys under these, so none is missing merely because a run is old.
_USERS_KEYS = ("callbacks", "method.known", "source.weights")


def check(folder: Path, request: Request) -> None:
    """Refuse a folder in which this request would write over another run's results, or a user's files."""
    if folder.exists() and not folder.is_dir():
        cause = "it is a file"
    elif earlier := _saved_config(folder):
        now = dict(flatten(request.composed))
        # A run from before a key existed lacks it. That key counts only if the user has set it now.
        compared = [
            key for key in now | earlier if key in earlier or is_under(key, [*_USERS_KEYS, *request.typed_keys])
        ]
        free = (*_FREE_KEYS, *_LINGUISTS_KEYS) if earlier.get("method.name") == "pool" else _FREE_KEYS
        changed = [key for key in compared if earlier.get(key) != now.get(key) and not is_under(key, free)]
        if not changed:
            return
        cause = f"it holds a run with {changed[0]}={earlier.get(changed[0])}, not {now.get(changed[0])}"
    elif taken := _present(folder, _CONFIG, *_RESULTS):
        cause = f"its {taken[0]} is not from a run, and would be lost"
    else:
        return
    raise InputError(f"{folder}: {cause}. Choose another folder for the output")


def refuse_inputs_among_results(folder: Path, inputs: Sequence[Path], corrected: Path | None = None) -> None:
    """Drafts may be corrected where they lie, since the corrections are written back among the new drafts."""
    for result in _result_files([folder]):
        is_corrected = result.name == PARSED and corrected is not None and corrected.resolve() == result.resolve()
        refuse_to_overwrite(result, [file for file in inputs if not (is_corrected and file == corrected)])


@contextmanager
def claimed(folder: Path, request: Request) -> Iterator[None]:
    """Hold `folder` for this request, which may be going on from an earlier attempt."""
    check(folder, request)  # first without the lock, to leave no file in a folder that is refused
    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / ".treeshift-lock").acquire(blocking=False)
    except Timeout as error:
        raise InputError(f"{folder}: another run is using this folder") from error
    with lock:
        check(folder, request)
        write_text(folder / _CONFIG, yaml.safe_dump(request.composed, sort_keys=False, allow_unicode=True))
        try:
            yield
        except InputError:
            if not _present(folder, *_RESULTS):  # leave the folder free for the corrected command
                (folder / _CONFIG).unlink()
            raise


def has_finished(folder: Path, fingerprint: str) -> bool:
    """Return whether a job with this fingerprint finished here, and its results are all still as it wrote them."""
    marker = _marker(folder)
    return marker.get("fingerprint") == fingerprint and all(
        _is_intact(folder / name, expected) for name, expected in marker["files"].items()
    )


def start_afresh(folder: Path, subfolders: Iterable[Path] = ()) -> None:
    """Mark the job as unfinished, so that no report shows old scores, and keep the user's edits."""
    places = {folder, *subfolders}
    keep_edits(folder, places)
    for place in places:
        (place / METRICS).unlink(missing_ok=True)
    mark_finished(folder, None, subfolders)


def keep_edits(folder: Path, subfolders: Iterable[Path] = ()) -> None:
    """Copy aside each result that the user has changed since the folder was last marked."""
    written = _marker(folder).get("files")  # None where no run has recorded its results
    aside = folder / f"edited-{datetime.now():%Y-%m-%d-%H%M%S}"
    for file in _result_files({folder, *subfolders}):
        name = file.relative_to(folder).as_posix()
        is_users = file.name in _EDITABLE or (file.parent.name == MODEL and file.suffix != ".safetensors")
        if is_users and written is not None and not _is_intact(file, written.get(name)):
            (aside / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(file, aside / name)
            log.warning("%s was changed after it was written, so it is kept as %s", file, aside / name)


def mark_finished(folder: Path, fingerprint: str | None, subfolders: Iterable[Path] = ()) -> None:
    """Record the job's fingerprint, and a digest of each result."""
    files = {file.relative_to(folder).as_posix(): file_digest(file) for file in _result_files({folder, *subfolders})}
    write_json(folder / _FINISHED, {"fingerprint": fingerprint, "files": files})


def _marker(folder: Path) -> dict[str, Any]:
    try:
        return dict(json.loads((folder / _FINISHED).read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def _is_intact(file: Path, digest: str | None) -> bool:
    return file.is_file() and file_digest(file) == digest


def _result_files(folders: Iterable[Path]) -> list[Path]:
    paths = [
        path for folder in folders for path in (*(folder / name for name in _RESULTS), *folder.glob(f"{MODEL}/**/*"))
    ]
    return sorted(filter(Path.is_file, paths))


def _saved_config(folder: Path) -> dict[str, Any]:
    """Return the folder's config under dotted keys, or nothing if it has none that is a run's."""
    try:
        saved = yaml.safe_load((folder / _CONFIG).read_bytes())
    except (OSError, yaml.YAMLError):
        return {}
    return dict(flatten(saved)) if isinstance(saved, dict) and {"source", "target", "method"} <= saved.keys() else {}


def _present(folder: Path, *names: str) -> list[str]:
    return [name for name in names if (folder / name).exists()]
