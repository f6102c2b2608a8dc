"""UD's relations, and the part of a DEPREL that is trained on and scored."""

from functools import lru_cache

UD_RELATIONS = (
    "acl", "advcl", "advmod", "amod", "appos", "aux", "case", "cc", "ccomp", "clf", "compound", "conj", "cop", "csubj",
    "dep", "det", "discourse", "dislocated", "expl", "fixed", "flat", "goeswith", "iobj", "list", "mark", "nmod",
    "nsubj", "nummod", "obj", "obl", "orphan", "parataxis", "punct", "reparandum", "root", "vocative", "xcomp",
)  # fmt: skip


@lru_cache(maxsize=4096)
def relation_of(deprel: str) -> str:
    """Return a DEPREL without its subtype, in lower case if it is one of UD's or SUD's.

    SUD writes subtypes after `@`. Its `comp:obj` and `comp:aux` are relations of their own, and stay whole.
    """
    relation, *subtypes = (deprel.partition("@")[0] or deprel).split(":")
    if relation.lower() == "comp" and subtypes:
        return f"{relation}:{subtypes[0]}".lower()
    return relation.lower() if relation.lower() in UD_RELATIONS else relation
