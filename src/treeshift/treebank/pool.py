"""The default pool: the treebanks that a parser for any language is trained on, and where they are kept."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

from treeshift.runtime.errors import InputError
from treeshift.treebank.releases import data_folder, find_split, treebank_folder
from treeshift.treebank.sentence import Sentence

POOL_RELEASE = "2.15"
POOL_WORDS = 15_000  # of each treebank


class Credit(NamedTuple):
    """Whose trees were trained on. The licence of a user's own treebank is not known."""

    language: str
    treebank: str
    licence: str = ""

    def __str__(self) -> str:
        return f"{self.treebank} ({self.licence or 'licence not known'})"


@dataclass(frozen=True)
class PoolEntry:
    """One split of one treebank, such as `dev` of `English-EWT`, whose language is `en`."""

    language: str
    treebank: str
    split: str
    licence: str

    @property
    def commercial(self) -> bool:
        """Whether the licence allows commercial use. Of UD's licences, only Creative Commons' NC ones forbid it."""
        return "-NC" not in self.licence

    def find(self, root: Path) -> Path | None:
        """Return the entry's file under `root`, if it is there."""
        return find_split(root, self.treebank, self.split)

    def file(self, root: Path) -> Path:
        """Return the entry's file under `root`, or name the command that fetches it."""
        if found := self.find(root):
            return found
        missing = f"{treebank_folder(root, self.treebank)}: the pool's {self.split} file is missing"
        option = "" if root == pool_root() else " with this pool's folder as --root"
        raise InputError(f"{missing}. Run `treeshift download pool`{option}")


@cache
def pool_entries() -> tuple[PoolEntry, ...]:
    """Return the default pool, with related languages side by side."""
    lines = Path(__file__).with_suffix(".tsv").read_text(encoding="utf-8").splitlines()
    return tuple(PoolEntry(*line.split("\t")) for line in lines if not line.startswith("#"))


def pool_root() -> Path:
    """Return the folder that holds the pool unless the user names another."""
    return data_folder("TREESHIFT_POOL", "pool")


def first_words(sentences: Iterable[Sentence], words: int = POOL_WORDS) -> Iterator[Sentence]:
    """Yield whole sentences until they hold this many words."""
    for sentence in sentences:
        yield sentence
        words -= len(sentence)
        if words <= 0:
            return
