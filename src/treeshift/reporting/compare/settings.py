"""Helpers for a run's settings: its config under dotted keys."""

import json
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, TypeVar

Settings = dict[str, Any]
Item = TypeVar("Item")
Key = TypeVar("Key", bound=Hashable)


def differing(settings: Sequence[Settings], *, shared: bool = False) -> list[str]:
    """The keys that do not have one value throughout. With `shared`, a missing key is no difference."""
    keys = dict.fromkeys(key for one in settings for key in one)
    return [key for key in keys if len({spelled(one.get(key)) for one in settings if key in one or not shared}) > 1]


def grouped(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return dict(groups)


def spelled(value: object) -> str:
    """A value as it is typed in an override."""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, sort_keys=True)
