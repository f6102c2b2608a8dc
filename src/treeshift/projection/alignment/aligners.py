"""Link the words of E′ to those of the translation: by eflomal, or as a file says."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from treeshift.projection.config import ProjectionConfig
from treeshift.projection.pairs import Links, Pair, read_links
from treeshift.projection.rules.packs import Pack
from treeshift.projection.rules.pseudo_english import PseudoEnglish
from treeshift.runtime.errors import missing_extra
from treeshift.treebank.sentence import Sentence

_NEIGHBOURS = [(down, across) for down in (0, -1, 1) for across in (0, -1, 1) if down or across]


class Aligner(Protocol):
    @property
    def batch_words(self) -> int:
        """The number of words that it should be given at once."""

    def align(
        self, pairs: Sequence[Pair], pseudo: Sequence[PseudoEnglish], pack: Pack, config: ProjectionConfig
    ) -> list[Links]:
        """Return each pair's links from E′ to the target."""


@dataclass(frozen=True)
class GivenLinks:
    """The links that came with each pair. They count English words, or with `over_pseudo` those of E′."""

    over_pseudo: bool = False
    batch_words = 50_000

    def align(
        self, pairs: Sequence[Pair], pseudo: Sequence[PseudoEnglish], pack: Pack, config: ProjectionConfig
    ) -> list[Links]:
        return list(map(self._links, pairs, pseudo))

    def _links(self, pair: Pair, pseudo: PseudoEnglish) -> Links:
        if not pair.given:
            return []
        if self.over_pseudo:
            return pair.given.checked(pseudo.tree, pair.target, "E′")
        derived_from: list[list[int]] = [[] for _ in pair.english.forms]
        for word, origins in enumerate(pseudo.origins):
            for origin in origins:
                derived_from[origin].append(word)
        links = pair.given.checked(pair.english, pair.target)
        return sorted({(word, target) for origin, target in links for word in derived_from[origin]})


class EflomalAligner:
    """A statistical aligner, which learns from the text that it aligns. It takes no seed."""

    batch_words = 500_000

    def __init__(self) -> None:
        try:
            import eflomal
        except ImportError as error:
            raise missing_extra("the eflomal aligner", "eflomal") from error
        self._eflomal = eflomal

    def align(
        self, pairs: Sequence[Pair], pseudo: Sequence[PseudoEnglish], pack: Pack, config: ProjectionConfig
    ) -> list[Links]:
        links: list[Links] = [[] for _ in pairs]
        non_empty = [index for index, pair in enumerate(pairs) if pair.english and pair.target]
        if non_empty:
            prefix = config.eflomal_prefix
            aligner = self._eflomal.Aligner(source_prefix_len=prefix, target_prefix_len=prefix)
            with tempfile.TemporaryDirectory() as folder:
                paths = [str(Path(folder, name)) for name in ("forward", "backward")]
                sources, targets = (
                    [as_line(pseudo[i].tree) for i in non_empty],
                    [as_line(pairs[i].target) for i in non_empty],
                )
                aligner.align(sources, targets, *paths)
                for index, forward, backward in zip(non_empty, *map(read_links, paths), strict=True):
                    links[index] = symmetrise(forward.links, backward.links)
        return links


def as_line(sentence: Sentence) -> str:
    """Return the sentence as a line with one token a word, even where a form has a space in it."""
    return " ".join("_".join(form.split()) or "_" for form in sentence.forms)


def symmetrise(forward: Links, backward: Links) -> Links:
    """Merge the links of both directions by grow-diag-final-and (Koehn et al. 2005)."""
    either = {*forward, *backward}
    links = sorted({*forward} & {*backward})
    sources, targets = {source for source, _ in links}, {target for _, target in links}

    def add(source: int, target: int) -> None:
        links.append((source, target))
        sources.add(source)
        targets.add(target)

    for row, column in links:  # the list grows as it is read
        for source, target in ((row + down, column + across) for down, across in _NEIGHBOURS):
            if (source, target) in either and (source not in sources or target not in targets):
                add(source, target)
    for source, target in sorted(either):
        if source not in sources and target not in targets:
            add(source, target)
    return sorted(links)
