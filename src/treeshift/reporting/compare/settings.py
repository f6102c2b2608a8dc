"""Helpers for a run's settings: its config under dotted keys."""

import json
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, TypeVar

Settings = dict[str, Any]
Item = TypeVar("Item")
Key = TypeVar("Key", bound=Hashable)

_FOLLOWERS = {"size.name": ("encoder.", "decoder."), "batch_words": ("optimizer.batch_words",)}


def differing(settings: Sequence[Settings], *, shared: bool = False) -> list[str]:
    """Return the keys that have more than one value. With `shared`, a missing key is no difference."""
    keys = dict.fromkeys(key for one in settings for key in one)
    return [key for key in keys if len({spelled(one.get(key)) for one in settings if key in one or not shared}) > 1]


def grouped(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    """Group items by key, in the order in which the keys first occur."""
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return dict(groups)


def spelled(value: object) -> str:
    """Return a value as it is typed in an override."""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, sort_keys=True)


def numbered(names: Sequence[str]) -> list[str]:
    """Return the names, with a version number after each that occurs more than once."""
    return [
        f"{name}, version {names[: place + 1].count(name)}" if names.count(name) > 1 else name
        for place, name in enumerate(names)
    ]


def independent(keys: Sequence[str], settings: Sequence[Settings]) -> list[str]:
    """Return the keys less those that only follow from another, as the widths follow from `size.name`."""

    def follows(key: str, leader: str) -> bool:
        prefixes = _FOLLOWERS.get(leader) or ((leader.removesuffix("name"),) if leader.endswith(".name") else ())
        pairs = {(spelled(one.get(leader)), spelled(one.get(key))) for one in settings}
        return not key.endswith(".name") and key.startswith(prefixes) and len(pairs) == len(dict(pairs))

    return [key for key in keys if not any(follows(key, leader) for leader in keys)]
