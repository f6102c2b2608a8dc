"""Find the settings that were typed, but that the job will not read."""

import json
import logging
from collections.abc import Sequence

from treeshift.experiment.config.request import Request
from treeshift.experiment.config.schema import Config
from treeshift.reporting.record import flatten
from treeshift.runtime.errors import InputError

log = logging.getLogger(__name__)

# Both roles share one definition of a language, but no method reads these keys.
_NEVER_READ = {
    "source.text": "A source's trees are source.train, and the text to learn from is target.text",
    "source.test": "The trees to score are target.test",
    "source.words": "A word list belongs to the target, as target.words",
    "source.corrected": "Corrected trees belong to the target, as target.corrected",
    "source.wals": "Only the target's word order is looked up",
    "target.similarity_range": "The range belongs to the source",
}
# Each of these describes one language.
_OF_ONE_TARGET = (
    *("features.target_vectors", "features.target_rotation"),
    *("method.grammar", "method.known", "method.pack", "method.links", "method.like"),
)
_CHOICES_OF_READER = ("method", "experiment", "encoder", "decoder", "features")


def refuse_unread(request: Request, config: Config) -> None:
    """Refuse a key that nothing ever reads, and a sweep over one that none of its jobs reads.

    A key that only another method or parser reads is named but accepted, since one command may run several.
    """
    for key in request.typed:
        for prefix, advice in _NEVER_READ.items():
            if is_under(key, [prefix]):
                raise InputError(f"{key}: nothing reads this key. {advice}")
    if "target.train" in request.typed and config.target.train and config.target.text:
        raise InputError("target.train would only stand in for target.text, which is set. Give one or the other")
    unread = [*config.unused, *_unread_sizes(request)]
    for key in request.typed:
        # DUSTer's English side is source.train unless it is given.
        if is_under(key, unread) and not is_under(key, ["source"]):
            cause = f"{key} has no effect with method={config.method['name']} and this parser"
            if key in request.swept and not set(request.swept) & set(_CHOICES_OF_READER):
                raise InputError(f"{cause}, so every job of this sweep would give the same result")
            log.warning(cause)


def refuse_shared_files(requests: Sequence[Request]) -> None:
    """Refuse to give two of `targets` the same value of a key that describes one language."""
    settings = [dict(flatten(request.composed)) for request in requests]
    for key, value in settings[0].items():
        if is_under(key, _OF_ONE_TARGET) and value not in (None, []) and any(o.get(key) == value for o in settings[1:]):
            raise InputError(
                f"{key} describes one language, but all of targets would share it. "
                f"Run them apart, or give each its own, as in '{key}=${{target.name}}.txt'"
            )


def is_under(key: str, prefixes: Sequence[str]) -> bool:
    return any(f"{key}.".startswith(f"{prefix}.") for prefix in prefixes)


def _unread_sizes(request: Request) -> list[str]:
    """Return the keys under `size` that no other key refers to."""
    others = json.dumps({key: value for key, value in request.unresolved.items() if key != "size"})
    return [key for key, _ in flatten(request.unresolved["size"], "size.") if key not in others]
