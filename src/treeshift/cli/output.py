"""Where a command's sentences go."""

import sys
from collections.abc import Iterable
from pathlib import Path

from treeshift.treebank.sentence import Sentence
from treeshift.treebank.writing import serialize, write


def emit(sentences: Iterable[Sentence], output: Path | None) -> None:
    if output is None or output == Path("-"):
        sys.stdout.buffer.writelines(serialize(sentence).encode() for sentence in sentences)
    else:
        write(sentences, output)
