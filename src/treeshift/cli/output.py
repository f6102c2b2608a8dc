"""Where a command's output goes."""

import sys
from collections.abc import Iterable
from pathlib import Path

from treeshift.runtime.files import STANDARD_STREAM, write_parts
from treeshift.treebank.sentence import Sentence
from treeshift.treebank.writing import serialize


def emit(sentences: Iterable[Sentence], output: Path | None) -> None:
    """Write sentences as CoNLL-U to a file, or to standard output if `output` is None or `-`."""
    emit_text(map(serialize, sentences), output)


def emit_text(parts: Iterable[str], output: Path | None) -> None:
    """Like `emit`, for any text."""
    if output is None or output == STANDARD_STREAM:
        sys.stdout.buffer.writelines(part.encode() for part in parts)
        sys.stdout.buffer.flush()
    else:
        write_parts(output, parts)
