"""Find a language's files."""

import logging
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from treeshift.experiment.config.groups import options
from treeshift.experiment.config.schema import Data, Language
from treeshift.runtime.errors import InputError
from treeshift.treebank.releases import SPLITS, data_root, find_split
from treeshift.treebank.sentence import Sentence

log = logging.getLogger(__name__)


class LanguageFiles:
    """A language's files for each split: the user's own, else the paper's treebanks, else their stand-ins."""

    def __init__(self, role: str, language: Language, data: Data) -> None:
        self.role = role
        self.language = language
        self.root = data.root or data_root()
        self.caveats: list[str] = []
        definition = options("language").get(language.name, {})
        self.papers_treebanks = tuple(definition.get("treebanks", ()))
        self.treebanks = self._present(language.treebanks) or self._present(language.stand_ins)
        # The paper's treebanks may be there in part. Those that the user lists must all be there.
        listed = language.stand_ins if self.treebanks and not self._present(language.treebanks) else language.treebanks
        if list(listed) not in (definition.get("treebanks"), definition.get("stand_ins")):
            self._require(listed)

    def files(self, split: str) -> list[Path]:
        if own := getattr(self.language, split):
            return [own]
        found = [path for treebank in self.treebanks if (path := find_split(self.root, treebank, split))]
        if found and self.has_stand_ins:
            used, wanted = " + ".join(self.treebanks), " + ".join(self.papers_treebanks)
            self.note(f"The {self.role} is {used}, not the paper's {wanted}, so scores are not comparable with it.")
        return found

    @property
    def has_stand_ins(self) -> bool:
        """Whether the paper has this language, but other treebanks of it are used."""
        return bool(self.papers_treebanks and self.treebanks) and self.treebanks != self.papers_treebanks

    def inputs(self) -> list[Path]:
        """Return every file that might be read."""
        own = [path for split in SPLITS if (path := getattr(self.language, split)) and path.is_file()]
        return own + [path for name in self.treebanks for s in SPLITS if (path := find_split(self.root, name, s))]

    def note(self, caveat: str) -> None:
        if caveat not in self.caveats:
            self.caveats.append(caveat)
            log.warning(caveat)

    def missing(self, what: str, key: str) -> InputError:
        advice = f"{self.role}.{key}=FILE"
        name, treebanks = self.language.name, self.language.treebanks
        if not treebanks:
            return InputError(f"the {self.role} has no {what}. Give {advice}")
        wanted = name if treebanks == self.papers_treebanks else " ".join(treebanks)
        return InputError(
            f"{self.root}: no {what} for '{name}' ({', '.join(treebanks)}). "
            f"Run `treeshift download {wanted}`, point data.root at a UD release, or give {advice}"
        )

    def _require(self, treebanks: Sequence[str]) -> None:
        if absent := " ".join(name for name in treebanks if not self._present([name])):
            raise InputError(
                f"{self.root}: the {self.role}'s {absent} is not there. Check the name, "
                f"run `treeshift download {absent}`, or point data.root at a UD release"
            )

    def _present(self, treebanks: Sequence[str]) -> tuple[str, ...]:
        return tuple(name for name in treebanks if any(find_split(self.root, name, split) for split in SPLITS))


def read_all(files: Sequence[Path], reader: Callable[[Path], Iterable[Sentence]]) -> list[Sentence]:
    return [sentence for path in files for sentence in reader(path)]
