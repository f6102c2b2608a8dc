"""One self-contained HTML page for any number of runs."""

from collections.abc import Sequence
from html import escape
from pathlib import Path

from treeshift.files import write_text
from treeshift.reporting.record import Record


def write_report(records: Sequence[Record], path: Path) -> None:
    rows = (
        f"<tr><td>{escape(record.target)}<td>{escape(key)}<td>{escape(str(value))}"
        for record in records
        for key, value in record.metrics.items()
    )
    write_text(path, f'<!doctype html><meta charset="utf-8"><title>treeshift</title><table>{"".join(rows)}</table>')
