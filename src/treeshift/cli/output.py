"""Where a command's output goes."""

import sys
from collections.abc import Iterable
from pathlib import Path

from treeshift.runtime.files import write_parts
from treeshift.treebank.sentence import Sentence
from treeshift.treebank.writing import serialize


def emit(sentences: Iterable[Sentence], output: Path | None) -> None:
    emit_text(map(serialize, sentences), output)


def emit_text(parts: Iterable[str], output: Path | None) -> None:
    if output is None or output == Path("-"):
        sys.stdout.buffer.writelines(part.encode() for part in parts)
        sys.stdout.buffer.flush()
    else:
        write_parts(output, parts)
