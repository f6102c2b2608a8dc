"""The one error that users are meant to see."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_MAX_MESSAGE = 1800  # characters
_LONG_VALUE = re.compile(r"(\S{100})\S{300,}(\S{100})")
_CONTROL_CHARACTER = re.compile(r"[\0-\x08\x0b-\x1f\x7f-\x9f]")


class InputError(Exception):
    """A mistake in a file or setting. The message says where it is and what is wrong."""

    def __init__(self, message: str) -> None:
        super().__init__(readable(message))


def readable(message: str) -> str:
    """Shorten a message that quotes a huge value, and spell out the characters that a terminal would obey."""
    if len(message) > _MAX_MESSAGE:
        half = _MAX_MESSAGE // 2 - 1  # the start says where, and the end says why
        message = f"{message[:half]}…{message[-half:]}"
    message = _LONG_VALUE.sub(r"\1…\2", message)
    spelt_out = _CONTROL_CHARACTER.sub(lambda found: ascii(found[0])[1:-1], message)
    return message if spelt_out == message else readable(spelt_out)


def missing_extra(feature: str, extra: str) -> InputError:
    """Return the error for a feature whose optional dependencies are not installed."""
    return InputError(f"{feature} needs the '{extra}' extra. In the treeshift folder, run: pip install '.[{extra}]'")


@contextmanager
def short_errors() -> Iterator[None]:
    """End a command on a user's mistake with one line and no traceback."""
    try:
        yield
    except BrokenPipeError:
        sys.exit(141)
    except InputError as error:
        sys.exit(f"error: {error}")
    except OSError as error:
        sys.exit(readable(f"error: {error.filename}: {error.strerror}" if error.filename else f"error: {error}"))
    except KeyboardInterrupt:
        sys.exit(130)
