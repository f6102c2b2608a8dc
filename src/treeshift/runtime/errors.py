"""The one error that users are meant to see."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager


class InputError(Exception):
    """A mistake in a file or setting. The message says where it is and what is wrong."""


def missing_extra(feature: str, extra: str) -> InputError:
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
        sys.exit(f"error: {error.filename}: {error.strerror}" if error.filename else f"error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
