"""What is known about how one language is written."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, Self


@dataclass(frozen=True)
class Splitter:
    """The settings by which running text is split into sentences and words. All words in it are in lower case.

    The default knows no language. `learning.learn_splitter` makes one from a text and corrected sentences.
    """

    # How a mark between letters (A) or digits (0) is split, shown by spaces: "l' A", "A 's", "A - A", "A'".
    marks: tuple[str, ...] = ()
    # Stretches that the rules would split otherwise, with spaces between their tokens: "!//", "can not".
    exceptions: tuple[str, ...] = ()
    # A token and then its words, where * stands for the rest of the token: "du de le", "*ku * ku".
    multiwords: tuple[str, ...] = ()
    # Words after which a full stop ends no sentence. "0" stands for ordinal numbers.
    abbreviations: tuple[str, ...] = ()
    # Marks that end a sentence, beyond Unicode's.
    finals: tuple[str, ...] = ()
    # The words that most often open and close a sentence, likeliest first.
    openers: tuple[str, ...] = ()
    closers: tuple[str, ...] = ()
    # Whether a sentence that follows a full stop opens with a capital.
    capitals: bool = True
    # Whether the text had one sentence on each line.
    sentence_per_line: bool = False
    # A stretch of over `longest` tokens with no final mark is cut into sentences of about `usual_length`.
    longest: int = 120
    usual_length: int = 20

    def to_json(self) -> dict[str, Any]:
        return {key: list(value) if isinstance(value, tuple) else value for key, value in asdict(self).items()}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        fields: dict[str, Any] = {
            key: tuple(value) if isinstance(value, list) else value for key, value in data.items()
        }
        return cls(**fields)
