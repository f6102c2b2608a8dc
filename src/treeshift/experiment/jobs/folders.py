"""A run's folder belongs to one config."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import yaml
from filelock import FileLock, Timeout

from treeshift.reporting.record import DETAILS, METRICS, flatten
from treeshift.runtime.errors import InputError
from treeshift.runtime.files import refuse_to_overwrite, write_text

# These say where results go and what is shown, not what is computed.
_FREE_KEYS = ("output_dir", "cache_dir", "logger", "trainer.enable_progress_bar")
# Keys under these are never missing because of a run's age, since users name them.
_ADDED_KEYS = ("callbacks.", "method.known.")

_CONFIG = "config.yaml"
_TREEBANKS = ("predictions.conllu", "reordered.conllu", "projected.conllu")
_RESULTS = (METRICS, DETAILS, "report.html", "grammar.yaml", "model", *_TREEBANKS)


def check(folder: Path, composed: Mapping[str, Any], typed: Collection[str]) -> None:
    """Refuse a folder in which this config would write over another run's results, or a user's files."""
    if folder.exists() and not folder.is_dir():
        cause = "it is a file"
    elif earlier := _saved_config(folder):
        now = dict(flatten(composed))
        # A run from before a key existed lacks it. That key counts only if the user has set it now.
        compared = [
            key for key in now | earlier if key in earlier or key.startswith(_ADDED_KEYS) or _is_under(key, typed)
        ]
        changed = [key for key in compared if earlier.get(key) != now.get(key) and not key.startswith(_FREE_KEYS)]
        if not changed:
            return
        cause = f"it holds a run with {changed[0]}={earlier.get(changed[0])}, not {now.get(changed[0])}"
    elif taken := _present(folder, _CONFIG, *_RESULTS):
        cause = f"its {taken[0]} is not from a run, and would be lost"
    else:
        return
    raise InputError(f"{folder}: {cause}. Choose another output_dir")


def refuse_inputs_among_results(folder: Path, inputs: Iterable[Path]) -> None:
    inputs = list(inputs)
    for result in [*(folder / name for name in _RESULTS), *folder.glob("model/*")]:
        refuse_to_overwrite(result, inputs)


@contextmanager
def claimed(folder: Path, composed: Mapping[str, Any], typed: Collection[str]) -> Iterator[None]:
    """Hold `folder` for this config, which may be going on from an earlier attempt."""
    check(folder, composed, typed)  # first without the lock, to leave no file in a folder that is refused
    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / ".treeshift-lock").acquire(blocking=False)
    except Timeout as error:
        raise InputError(f"{folder}: another run is using this folder") from error
    with lock:
        check(folder, composed, typed)
        write_text(folder / _CONFIG, yaml.safe_dump(dict(composed), sort_keys=False, allow_unicode=True))
        try:
            yield
        except InputError:
            if not _present(folder, *_RESULTS):  # leave the folder free for the corrected command
                (folder / _CONFIG).unlink()
            raise


def _saved_config(folder: Path) -> dict[str, Any]:
    """Return the folder's config under dotted keys, or nothing if it has none that is a run's."""
    try:
        saved = yaml.safe_load((folder / _CONFIG).read_bytes())
    except (OSError, yaml.YAMLError):
        return {}
    return dict(flatten(saved)) if isinstance(saved, dict) and {"source", "target", "method"} <= saved.keys() else {}


def _is_under(key: str, prefixes: Collection[str]) -> bool:
    return any(f"{key}.".startswith(f"{prefix}.") for prefix in prefixes)


def _present(folder: Path, *names: str) -> list[str]:
    return [name for name in names if (folder / name).exists()]
