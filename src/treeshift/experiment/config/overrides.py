"""Make overrides mean what was typed, before Hydra reads them."""

import re
from collections.abc import Sequence

from hydra.core.override_parser.types import Quote, QuotedString

from treeshift.experiment.config.groups import is_group
from treeshift.runtime.errors import InputError

# Hydra would read a folder named 2024_01_05, or Min Nan's code `nan`, as a number.
_TEXT_KEY = re.compile(
    r"[+]*(output_dir|cache_dir|tagger|method\.base|label|input|output|data\.root|logger\.(project|entity|group)|features\.model"
    r"|(source|target)\.(name|train|text|dev|test|root|words|corrected))"
)
_NOT_READ_AS_TEXT = re.compile(
    r"[+-]?(\d[\d_]*\.?[\d_]*|\.\d[\d_]*)(e[+-]?[\d_]+)?|true|false|nan|-?inf", re.IGNORECASE
)
# With one of these and no choice of language, the user means a language of their own, and not the default one.
_OWN_LANGUAGE_KEYS = {
    "source": ("name", "train", "treebanks"),
    "target": ("name", "text", "train", "dev", "test", "treebanks"),
}
_SEVERAL = {"source": "source=pool 'source.languages={}'", "target": "'targets={}'"}


def prepared(overrides: Sequence[str]) -> list[str]:
    """Return the overrides with text quoted and any implied choice added. Options of Hydra's own pass through."""
    settings = {key.lstrip("+"): value for key, equals, value in (one.partition("=") for one in overrides) if equals}
    for key, value in settings.items():
        if value.startswith("[") and key != "callbacks" and is_group(key):
            advice = _SEVERAL[key].format(value) if key in _SEVERAL else f"-m {key}={value.strip('[]')}"
            raise InputError(f"{key}={value}: a run has one {key}. For several, give {advice}")
    implied = [
        f"{group}=custom"
        for group, keys in _OWN_LANGUAGE_KEYS.items()
        if group not in settings and any(f"{group}.{key}" in settings for key in keys)
    ]
    # Next to the first setting, since Hydra wants all settings in one run.
    first = next((place for place, one in enumerate(overrides) if "=" in one and not one.startswith("-")), 0)
    return [*overrides[:first], *implied, *map(_with_text_quoted, overrides[first:])]


def quoted(text: str) -> str:
    """Return any text as a value that Hydra reads back unchanged."""
    escaped = re.sub(r"(\\*)\$\{", lambda found: 2 * found[1] + r"\${", text)  # or it would be an interpolation
    return QuotedString(escaped, Quote.double).with_quotes()


def key_of(override: str) -> str:
    return override.partition("=")[0].lstrip("+~")


def swept_keys(overrides: Sequence[str]) -> list[str]:
    """Return the keys that are given several values, as in `seed=1,2` or `seed=range(3)`."""
    return [key_of(one) for one in overrides if re.fullmatch(r"[^=]+=([^\[{'\"]*,.*|(range|choice)\(.*)", one)]


def _with_text_quoted(override: str) -> str:
    key, equals, values = override.partition("=")
    if not _TEXT_KEY.fullmatch(key) or re.search(r"['\"({\[\\]", values):
        return override
    return key + equals + ",".join(f"'{one}'" if _NOT_READ_AS_TEXT.fullmatch(one) else one for one in values.split(","))
