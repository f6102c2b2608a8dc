"""Name the annotation scheme of some trees, and refuse to mix two schemes."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from treeshift.runtime.errors import InputError
from treeshift.treebank.relations import UD_RELATIONS, relation_of
from treeshift.treebank.sentence import BLANK, Sentence

__all__ = ["OWN", "SPACY", "STANFORD", "SUD", "UD", "UD_RELATIONS", "check_same_scheme", "check_ud", "scheme_of"]

UD = "UD"
STANFORD = "UD v1 or Stanford dependencies"
SPACY = "spaCy's scheme"
SUD = "SUD"
OWN = "a scheme of its own"

# Each scheme's relations that UD v2 lacks. Of two schemes that fit equally well, the first is named.
_SHARED = {"auxpass", "csubjpass", "dobj", "neg", "nsubjpass"}
_BEYOND_UD = {
    STANFORD: _SHARED | {"foreign", "mwe", "name", "remnant", "nn", "num", "partmod", "possessive", "rcmod", "tmod"},
    SPACY: _SHARED | {
        "acomp", "agent", "attr", "dative", "intj", "meta", "npadvmod", "oprd", "pcomp", "pobj", "poss", "preconj",
        "predet", "prep", "prt", "quantmod", "relcl",
    },
    SUD: {"comp", "comp:aux", "comp:cleft", "comp:obj", "comp:obl", "comp:pred", "mod", "subj", "udep", "unk"},
}  # fmt: skip
_MAX_SLIPS = 0.01  # the share of a UD file's arcs that may be mistyped; `dobj` alone is several times that in UD v1


def scheme_of(trees: Iterable[Sentence]) -> str:
    """Return `UD`, `STANFORD`, `SPACY`, `SUD` or `OWN`. Letter case, subtypes and blank relations do not count."""
    return _Labelling.of(list(trees)).scheme


def check_ud(trees: Iterable[Sentence], reason: str = "UD v2 is needed here") -> None:
    """Refuse trees from any file that is not in UD's relations. `reason` ends the message."""
    for file in _by_file(trees):
        if file.scheme != UD:
            raise file.error(file.beyond_ud, f"the file is in {file.scheme}, but {reason}")


def check_same_scheme(first: Iterable[Sentence], second: Iterable[Sentence]) -> None:
    """Refuse two sets of trees, such as a source and a test set, if a file of each is in a different scheme."""
    for pair in itertools.product(_by_file(first), _by_file(second)):
        if not _agree(*pair):
            odd, other = sorted(pair, key=lambda file: file.beyond_ud.total() / file.counts.total(), reverse=True)
            theirs = "another" if odd.scheme == other.scheme else other.scheme
            cause = f"the file is in {odd.scheme}, but {other.trees[0].file} is in {theirs}. Convert one of them"
            unshared = Counter({name: count for name, count in odd.beyond_ud.items() if name not in other.counts})
            raise odd.error(unshared or odd.beyond_ud, cause)


@dataclass(frozen=True)
class _Labelling:
    """Some trees, and how often they use each relation, in lower case."""

    trees: list[Sentence]
    counts: Counter[str]

    @classmethod
    def of(cls, trees: list[Sentence]) -> Self:
        counts: Counter[str] = Counter()
        for deprel, count in Counter(itertools.chain.from_iterable(tree.deprels for tree in trees)).items():
            counts[relation_of(deprel).lower()] += count
        del counts[BLANK]
        return cls(trees, counts)

    @property
    def beyond_ud(self) -> Counter[str]:
        return Counter({name: count for name, count in self.counts.items() if name not in UD_RELATIONS})

    @property
    def scheme(self) -> str:
        if self.beyond_ud.total() <= _MAX_SLIPS * self.counts.total():
            return UD
        best = max(_BEYOND_UD, key=lambda scheme: self.share_among(_BEYOND_UD[scheme]))
        return best if self.share_among(_BEYOND_UD[best]) > 0.75 else OWN

    def share_among(self, relations: Iterable[str]) -> float:
        """Return the share of the arcs beyond UD that have one of these relations."""
        beyond = self.beyond_ud
        return sum(beyond[name] for name in relations) / beyond.total()

    def error(self, relations: Counter[str], cause: str) -> InputError:
        """Return an error at the first arc with the most frequent of these relations."""
        ((wanted, _),) = relations.most_common(1)
        arcs = ((tree, word, name) for tree in self.trees for word, name in enumerate(tree.relations))
        tree, word = next((tree, word) for tree, word, name in arcs if name.lower() == wanted)
        return tree.error(f"the relation '{tree.deprels[word]}' shows that {cause}", word)


def _by_file(trees: Iterable[Sentence]) -> list[_Labelling]:
    files = defaultdict(list)
    for tree in trees:
        files[tree.file].append(tree)
    return [file for file in map(_Labelling.of, files.values()) if file.counts]


def _agree(first: _Labelling, second: _Labelling) -> bool:
    schemes = {first.scheme, second.scheme}
    if OWN in schemes and UD not in schemes:
        return max(first.share_among(second.counts), second.share_among(first.counts)) > 0.5
    if len(schemes) == 1:
        return True
    # A few trees may use only relations that both schemes have. Of the known schemes, only UD has `obj` and `obl`.
    fewer, more = sorted((set(file.counts) - {"root", "dep"} for file in (first, second)), key=len)
    return fewer <= more and (OWN in schemes or not fewer & {"obj", "obl"})
