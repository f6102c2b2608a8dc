"""Finding runs in folders, and choosing among them."""

import logging
import os
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from treeshift.reporting.compare.settings import spelled
from treeshift.reporting.record import DETAILS, METRICS, Record, load
from treeshift.runtime.errors import InputError
from treeshift.runtime.files import user_path

_STARTED = {"config.yaml", DETAILS}
_NO_RUNS_INSIDE = {"wandb", ".hydra", ".submitit"}

logger = logging.getLogger(__name__)


def find(*roots: str | Path) -> list[Record]:
    """Load each finished run under these folders once. An unfinished one is skipped with a warning."""
    records, seen = [], set()
    for root in map(user_path, roots):
        if not root.is_dir():
            raise InputError(f"{root}: no such folder")
        for name, folders, files in os.walk(root, followlinks=True):
            folder = Path(name)
            if folder.resolve() in seen:
                folders.clear()
                continue
            seen.add(folder.resolve())
            folders[:] = sorted(set(folders) - _NO_RUNS_INSIDE, key=_numbers_in_order)
            if METRICS in files and DETAILS in files:
                records.append(load(folder))
            elif METRICS not in files and _STARTED.intersection(files):
                logger.warning("%s: skipped, since no training has finished there", folder)
    if not records:
        raise InputError(f"no finished run under {', '.join(map(str, roots))}")
    return records


def select(records: Sequence[Record], conditions: Iterable[str]) -> list[Record]:
    """Return the runs that meet every `key=a,b` and `key!=a,b`, in the order of the values."""
    chosen = list(records)
    for condition in reversed(list(conditions)):
        key, equals, values = condition.partition("=")
        wanted, key, patterns = not key.endswith("!"), key.removesuffix("!"), values.split(",")
        if not equals:
            raise InputError(f"'{condition}' should be KEY=VALUE or KEY!=VALUE")
        known = {name for record in records for name in record.settings}
        key = next((name for name in (key, f"{key}.name") if name in known), key)
        if key != "folder" and key not in known:
            raise InputError(f"no run's config has the key '{key}'")
        ranked = [(_first_match(record, key, patterns), record) for record in chosen]
        chosen = [one for rank, one in sorted(ranked, key=lambda pair: pair[0]) if (rank < len(patterns)) == wanted]
        if not chosen:
            raise InputError(f"no run is left by '{condition}'")
    return chosen


def _numbers_in_order(name: str) -> tuple[int, str]:
    """Return a sort key under which a sweep's job 2 comes before its job 10."""
    return len(name) if name.isdigit() else 1, name


def _first_match(record: Record, key: str, patterns: Sequence[str]) -> int:
    """Return the index of the first pattern that the run matches, or else the number of patterns.

    A folder matches by any stretch of its path, and 1.0 matches as 1 too.
    """
    if key == "folder":
        texts = [f"{(record.folder or Path()).absolute().as_posix()}/"]
        patterns = [f"*/{pattern.strip('/')}/*" for pattern in patterns]
    else:
        value = record.settings.get(key)
        texts = [spelled(value), *([f"{value:g}"] if isinstance(value, float) else [])]
    matches = (any(fnmatchcase(text, pattern) for text in texts) for pattern in patterns)
    return next((place for place, match in enumerate(matches) if match), len(patterns))
