"""UD's universal rules (level 3 of its validator), as questions that can be asked of many words at once.

The rules know a relation by its *kind*: the universal relation, except that an outer subject is a kind of its own.
A set of kinds is an integer with one bit for each.
"""

from functools import cached_property

import numpy as np

from treeshift.treebank.arrays import Bools, Ints, Vocabulary
from treeshift.treebank.relations import UD_RELATIONS, relation_of
from treeshift.treebank.sentence import UPOS

KINDS = (*UD_RELATIONS, "nsubj:outer", "csubj:outer", "")
NO_ARC = KINDS.index("")  # the kind of position 0 and of padding

# The relations that a function word's dependents may have.
_DEPENDENTS = {
    "case": "advmod cc conj fixed goeswith obl punct reparandum",
    "mark": "advmod cc conj fixed goeswith obl punct reparandum",
    "clf": "advmod cc conj fixed goeswith obl punct reparandum",
    "aux": "cc conj fixed goeswith punct reparandum",
    "cop": "cc conj fixed goeswith punct reparandum",
    "det": "advmod case cc clf compound conj det discourse fixed flat goeswith obl parataxis punct reparandum",
    "cc": "conj fixed goeswith punct reparandum",
    "fixed": "conj goeswith punct reparandum",
    "goeswith": "",
    "punct": "",
}
_PROMOTED = (
    "acl advcl ccomp conj csubj dep parataxis reparandum root"  # the relations of a word that may have an orphan
)
# The tags that a relation's dependent may have. PUNCT, for its part, takes only `punct` and `root`.
_TAGS = {
    "advmod": "ADJ ADV CCONJ DET PART SYM",
    "aux": "AUX",
    "case": "ADP ADV CCONJ INTJ NOUN PART SCONJ SYM VERB X",
    "cc": "ADP ADV CCONJ PART SCONJ SYM X",
    "cop": "AUX DET PRON SYM",
    "det": "DET PRON",
    "expl": "DET PART PRON",
    "fixed": " ".join(tag for tag in UPOS if tag not in ("PROPN", "PUNCT")),
    "goeswith": "X",
    "mark": "ADP ADV CCONJ PART SCONJ SYM VERB X",
    "nummod": "NOUN NUM SYM",
    "punct": "PUNCT",
    "root": " ".join(UPOS),
}


def is_ud(vocabulary: Vocabulary) -> bool:
    """Return whether all of the tags and relations are UD's, with or without subtypes."""
    return set(vocabulary.tags) <= set(UPOS) and set(map(relation_of, vocabulary.relations)) <= set(UD_RELATIONS)


def kind_of(deprel: str) -> int:
    """Return an index into `KINDS`. A relation that UD lacks is as free as `dep`."""
    return next(KINDS.index(name) for name in (deprel, relation_of(deprel), "dep") if name in KINDS)


def kinds_named(relations: str) -> int:
    """Return the set of the kinds that belong to these universal relations, which spaces separate."""
    return sum(1 << index for index, kind in enumerate(KINDS) if kind.partition(":")[0] in relations.split())


def contains(sets: Ints | int, kinds: Ints) -> Bools:
    """Return whether each set has each kind."""
    return np.asarray(sets >> kinds & 1, bool)


ROOT, PUNCT, OBL, FIXED = map(kinds_named, ("root", "punct", "obl", "fixed"))
RIGHTWARD = kinds_named("appos conj fixed flat goeswith")
CLAUSAL = kinds_named("cop csubj nsubj")  # dependents that show a nominal to be a predicate
_GOESWITH, _ORPHAN = kinds_named("goeswith"), kinds_named("orphan")
_NOMINAL = kinds_named("dislocated expl iobj nmod nsubj obj obl vocative")
_ONE_PER_HEAD = (1 << KINDS.index("nsubj") | 1 << KINDS.index("csubj"), kinds_named("obj"))
_NOMINAL_TAGS = np.isin(UPOS, ("NOUN", "PRON", "PROPN"))
_PROPN, _PUNCT_TAG = UPOS.index("PROPN"), UPOS.index("PUNCT")


def _kinds_below(kind: str) -> int:
    relation = kind.partition(":")[0]
    if not relation:
        return ROOT
    if relation in _DEPENDENTS:
        return kinds_named(_DEPENDENTS[relation])
    return ~ROOT if relation in _PROMOTED.split() else ~(ROOT | _ORPHAN)


def _kinds_for(tag: str) -> int:
    suited = [name for name in UD_RELATIONS if (tag in _TAGS[name].split() if name in _TAGS else tag != "PUNCT")]
    return kinds_named(" ".join(suited))


_BELOW_KIND = np.array([_kinds_below(kind) for kind in KINDS])
_FOR_TAG = np.array([_kinds_for(tag) for tag in UPOS])


class Checker:
    """Says what the rules allow a word of some labelled trees, if all other words stay as they are.

    It is made from `[sentence, 1 + word]` arrays, and its methods take *nodes*: indices into those arrays, flattened.
    `tags` and `external_tags` index `UPOS`. `Constraints` explains `external_tags` and `joinable`.
    """

    def __init__(self, heads: Ints, kinds: Ints, tags: Ints, external_tags: Ints, joinable: Bools) -> None:
        self.width = heads.shape[1]
        self.nodes = np.arange(heads.size)
        self.kinds, self.tags = kinds.ravel(), tags.ravel()
        self.external_tags, self.joinable = external_tags.ravel(), joinable.ravel()
        self.is_word = self.kinds != NO_ARC
        self.parents = np.where(self.is_word, (heads + self.nodes[:: self.width, None]).ravel(), self.nodes)
        self.bits = 1 << self.kinds
        has_child = np.zeros((heads.size, 64), bool)
        has_child[self.parents, self.kinds] = self.is_word
        self.child_kinds = np.packbits(has_child, bitorder="little").view("<i8")
        self.open_kinds = _BELOW_KIND[self.kinds] & ~self._barred_below(self.nodes, self.tags, self.kinds)
        self.taken = []  # for subjects and for objects: which words are one, and how many each head has
        for group in _ONE_PER_HEAD:
            members = self.bits & group != 0
            self.taken.append((group, members, np.bincount(self.parents[members], minlength=heads.size)))

    def faults(self, crossings: bool = True) -> Bools:
        """Return which nodes take part in breaking a rule. `crossings` says whether the rule on punctuation counts."""
        suited = contains(_FOR_TAG[self._acting_tags(self.nodes, self.tags)], self.kinds)
        placed = self.kinds_under(self.nodes, self.parents, crossings) & self.bits != 0
        faults: Bools = self.is_word & ~(suited & placed & (self.child_kinds & ~self.open_kinds == 0))
        return faults

    def suits(self, nodes: Ints, tags: Ints, kinds: Ints) -> Bools:
        """Return whether each node could have this tag and kind, given its dependents. The arguments broadcast."""
        barred = ~_BELOW_KIND[kinds] | self._barred_below(nodes, tags, kinds)
        suits: Bools = self.child_kinds[nodes] & barred == 0
        return suits & contains(_FOR_TAG[self._acting_tags(nodes, tags)], kinds)

    def kinds_under(self, nodes: Ints, heads: Ints, crossings: bool = True) -> Ints:
        """Return the set of kinds by which each node could depend on each head. The arguments broadcast."""
        allowed: Ints = self.open_kinds[heads]
        stays = self.parents[nodes] == heads
        for group, members, counts in self.taken:
            allowed &= ~(group * (counts[heads] > (stays & members[nodes])))
        previous = nodes - 1
        adjacent = heads == previous
        extends_fixed = (self.bits[previous] == FIXED) & (self.parents[previous] == heads)
        allowed &= ~(RIGHTWARD * (heads > nodes))
        allowed &= ~(FIXED * ~(adjacent | extends_fixed) | _GOESWITH * ~(adjacent & self.joinable[nodes]))
        if crossings:
            crosses_any, crosses_punct = self._crossings(np.minimum(nodes, heads), np.maximum(nodes, heads))
            allowed &= ~(PUNCT * crosses_any) * ~crosses_punct
        return allowed

    def _acting_tags(self, nodes: Ints, tags: Ints) -> Ints:
        external = self.external_tags[nodes]
        return np.where(external < 0, tags, external)

    def _barred_below(self, nodes: Ints, tags: Ints, kinds: Ints) -> Ints:
        """Return what a tag bars below a word: `obl` for a nominal, `fixed` for a name, and all for punctuation."""
        acting = self._acting_tags(nodes, tags)
        nominal = _NOMINAL_TAGS[tags] & (self.child_kinds[nodes] & CLAUSAL == 0) & contains(_NOMINAL, kinds)
        barred: Ints = (
            OBL * nominal | FIXED * (acting == _PROPN) | ~ROOT * ((acting == _PUNCT_TAG) & (1 << kinds != ROOT))
        )
        return barred

    def _crossings(self, left: Ints, right: Ints) -> tuple[Bools, Bools]:
        """Return whether an arc between these nodes would cross any arc, and whether it would cross a `punct` arc.

        It does if a node strictly between them has an arc that ends outside them.
        """
        between = right - left - 1
        level = np.frexp(np.maximum(between, 1))[1] - 1  # two runs of 2 ** level nodes cover those between
        first_run = level * len(self.nodes) + left + 1
        runs = [self._reach.take(run, 0, mode="clip") for run in (first_run, first_run + between - (1 << level))]
        reach = np.minimum(*runs)
        crosses_any = (reach[..., 0] < left) | (-reach[..., 1] > right)
        crosses_punct = (reach[..., 2] < left) | (-reach[..., 3] > right)
        return crosses_any & (between > 0), crosses_punct & (between > 0)

    @cached_property
    def _reach(self) -> Ints:
        """`[level * node, 4]`: a sparse table of how far the arcs of the 2 ** level nodes from each node on extend.

        The columns are the leftmost end and minus the rightmost end of all arcs, then the same for `punct` arcs.
        """
        table = np.empty(((self.width - 1).bit_length(), len(self.nodes), 4), np.int32)
        punct_parents = np.where(self.bits == PUNCT, self.parents, self.nodes)
        for column, (parents, sign) in enumerate((p, s) for p in (self.parents, punct_parents) for s in (1, -1)):
            ends = sign * parents
            np.minimum.at(ends, parents, sign * self.nodes)
            table[0, :, column] = ends
        for level in range(1, len(table)):
            half, shorter = 1 << level - 1, table[level - 1]
            np.minimum(shorter[:-half], shorter[half:], out=table[level, :-half])
            table[level, -half:] = shorter[-half:]
        return table.reshape(-1, 4)
