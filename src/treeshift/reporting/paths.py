"""Shorten the paths in runs, so that a page or a table can be shared without showing anyone's folders."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from treeshift.reporting.record import Record

_OUTSIDE = re.compile(r"[/\\]|\.\.[/\\]|[A-Za-z]:[/\\]")  # the start of a path that leaves the working folder
_FOLDERS_IN_TEXT = re.compile(r"(?<![^\s'\"(=])/(?:[^\s/]+/)+")


def with_short_paths(records: Sequence[Record]) -> list[Record]:
    """Return the runs with each absolute path cut to its name, or to as many parts as tell it from the others."""
    paths = {text for record in records for text in _texts(record.config) if _OUTSIDE.match(text)}
    parts = {path: tuple(filter(None, re.split(r"[/\\]", path))) for path in paths}
    namesakes: dict[tuple[str, ...], set[tuple[str, ...]]] = {}
    for own in parts.values():
        namesakes.setdefault(own[-1:], set()).add(own)
    short = {path: _shortest(own, namesakes[own[-1:]]) for path, own in parts.items()} | {str(Path.home()): "~"}

    def in_config(value: Any) -> Any:
        if isinstance(value, Mapping):
            return {key: in_config(inner) for key, inner in value.items()}
        if isinstance(value, list):
            return list(map(in_config, value))
        return short.get(value, value) if isinstance(value, str) else value

    def in_text(text: str) -> str:
        for path in sorted((path for path in paths if len(parts[path]) > 1), key=len, reverse=True):
            text = text.replace(path, short[path])
        return _FOLDERS_IN_TEXT.sub("…/", text)

    shortened = []
    for record in records:
        data = record.trained_on and replace(
            record.trained_on, treebanks=tuple(map(in_text, record.trained_on.treebanks))
        )
        caveats = list(map(in_text, record.caveats))
        shortened.append(replace(record, config=in_config(record.config), caveats=caveats, trained_on=data))
    return shortened


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, Mapping | list):
        for inner in value.values() if isinstance(value, Mapping) else value:
            yield from _texts(inner)


def _shortest(path: tuple[str, ...], namesakes: set[tuple[str, ...]]) -> str:
    kept = 1
    while kept < len(path) and any(other[-kept:] == path[-kept:] for other in namesakes - {path}):
        kept += 1
    return "/".join(["…", *path[-kept:]])
