"""Tables by name, and Markdown files that keep them fresh between marker comments."""

import logging
import re
import shlex
from collections.abc import Callable, Collection, Sequence
from pathlib import Path

from treeshift.reporting.compare import sweep, tables
from treeshift.reporting.compare.comparison import Comparison
from treeshift.reporting.compare.runs import select
from treeshift.reporting.paths import with_short_paths
from treeshift.reporting.record import Record
from treeshift.reporting.render.blocks import Table
from treeshift.reporting.render.export import to_markdown
from treeshift.runtime.errors import InputError
from treeshift.runtime.files import write_text
from treeshift.treebank.lines import numbered_lines
from treeshift.treebank.sentence import error_at

_OF_ANY_SPLIT: dict[str, Callable[[Comparison], Table]] = {
    "languages": tables.languages,
    "systems": tables.systems,
    "seeds": tables.seeds,
    "settings": tables.settings,
    "runs": tables.runs,
}
_OF_SWEEPS = {"sweep": sweep.table, "effects": sweep.effects}
_START = re.compile(r"<!--\s*table:(.*)-->\s*")
_END = "<!-- /table -->"

logger = logging.getLogger(__name__)


def table(
    records: Sequence[Record], name: str = "languages", split: str | None = None, hide: Collection[str] = ()
) -> Table:
    """Return the table with this name, without the kinds of column in `hide`."""
    _check("table", [name], [*_OF_ANY_SPLIT, *_OF_SWEEPS])
    _check("split", [split or "test"], ["test", "dev"])
    _check("kind of column", hide, ["gain", "paper", "cost"])
    comparison = Comparison(with_short_paths(records), "dev" if name in _OF_SWEEPS else split)
    found = _OF_SWEEPS[name](sweep.sweeps(comparison)) if name in _OF_SWEEPS else _OF_ANY_SPLIT[name](comparison)
    for repeat in comparison.repeats:
        logger.warning("%s: left out of means, since an earlier run has its system, test set and seed", repeat.folder)
    if not found.rows:
        raise InputError(f"these runs give the table '{name}' no rows")
    return found.without(hide)


def update(path: Path, records: Sequence[Record]) -> None:
    """Rewrite what stands between each `<!-- table: NAME CONDITION… -->` and the next `<!-- /table -->`."""
    lines, opened, refreshed = [], 0, False
    for number, line in numbered_lines(path):
        marker = _START.fullmatch(line)
        if marker and opened:
            break
        if line.strip() == _END:
            opened = 0
        if not opened:
            lines.append(line)
        if marker:
            try:
                lines += ["", to_markdown(_requested(shlex.split(marker[1]), records))]
            except (InputError, ValueError) as error:
                raise error_at(str(path), number, None, str(error)) from None
            opened, refreshed = number, True
    if opened:
        raise error_at(str(path), opened, None, f"this table needs a line {_END} after it")
    if not refreshed:
        raise InputError(f"{path}: no line such as <!-- table: languages --> says where a table goes")
    write_text(path, "".join(f"{line}\n" for line in lines))


def _requested(words: Sequence[str], records: Sequence[Record]) -> Table:
    name, *rest = words or [""]
    options = dict(word.split("=", 1) for word in rest if word.startswith(("split=", "hide=")))
    conditions = [word for word in rest if word.partition("=")[0] not in options]
    hide = options["hide"].split(",") if "hide" in options else ()
    return table(select(records, conditions), name, options.get("split"), hide)


def _check(what: str, given: Collection[str], known: Sequence[str]) -> None:
    for name in given:
        if name not in known:
            raise InputError(f"'{name}' is not a {what}. Choose from: {', '.join(known)}")
