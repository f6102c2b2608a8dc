"""Pseudo-English (E′): an English tree that was rewritten to look like its translation."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from treeshift.projection.pairs import Links
from treeshift.treebank.sentence import Sentence


class Application(NamedTuple):
    """One use of a rule, with the placeholders that it added."""

    rule: str
    placeholders: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class PseudoEnglish:
    """A placeholder stands for any target word of a class, and has the name of the class as its form."""

    tree: Sentence
    origins: tuple[tuple[int, ...], ...]  # for each word, the 0-based English words that it came from
    placeholders: frozenset[int]
    applications: tuple[Application, ...]

    @property
    def split_words(self) -> dict[int, int]:
        """Map each placeholder that split off from a word and now heads it to that word.

        When "fear" becomes "LightVB fear", both come from the English verb, and LightVB maps to "fear".
        """
        return {
            head - 1: word
            for word, head in enumerate(self.tree.heads)
            if head - 1 in self.placeholders and self.origins[word] and self.origins[word] == self.origins[head - 1]
        }

    def english_links(self, links: Links) -> Links:
        """Turn links from the words of E′ into links from the English words."""
        return sorted({(origin, target) for word, target in links for origin in self.origins[word]})

    def annotated(self) -> Sentence:
        """Return the tree with the ids of each word's English words in MISC."""
        ids = (",".join(str(word + 1) for word in origin) or "None" for origin in self.origins)
        return replace(self.tree, misc=tuple(f"Origin={origin}" for origin in ids))
