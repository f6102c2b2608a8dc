"""Project a tree across links (Hwa et al. 2005). A `source` is a word of E′, and a `word` one of the target."""

from dataclasses import replace
from typing import NamedTuple

from treeshift.projection.config import RepairConfig
from treeshift.projection.pairs import Links
from treeshift.projection.rules.packs import Pack
from treeshift.projection.rules.pseudo_english import PseudoEnglish
from treeshift.projection.rules.words import FUNCTION_RELATIONS, FUNCTION_TAGS, PUNCTUATION, Attachments
from treeshift.projection.transfer.attaching import attach_function_words
from treeshift.projection.transfer.repair import ROOT, UNATTACHED, PartialTree, repair
from treeshift.treebank.sentence import UPOS, Sentence

# Pairs of an English tag and a pack's tag. A link between them makes the listed word a content word after all:
# "has" may be a verb, and "this" a pronoun.
_PROMOTIONS = frozenset(
    {("VERB", "AUX"), ("PRON", "PRON"), ("PRON", "DET"), ("PRON", "SCONJ"), ("NUM", "DET"), ("NOUN", "NOUN")}
)


class ProjectedTree(NamedTuple):
    tree: Sentence
    coverage: float  # the share of content words whose arc came from E′ and survived the repair
    guessed: frozenset[int]  # the content words whose arc has no exact counterpart in E′


def project_tree(
    pseudo: PseudoEnglish, target: Sentence, listed: Attachments, links: Links, pack: Pack, config: RepairConfig
) -> ProjectedTree:
    """Give the target a tree and tags. The UD tags that it has already are kept."""
    english, top_down = pseudo.tree, _top_down(pseudo.tree)
    content_links, function_links = _split_links(pseudo, listed, links, pack)
    tags = [(entry or pack.unlinked).upos for entry in listed]
    tree = PartialTree([UNATTACHED] * len(target), [pack.unlinked.deprel] * len(target), tags)
    translation_of, source_of = _choose_translations(pseudo, top_down, content_links, tree, pack)
    _copy_arcs(english, top_down, translation_of, source_of, tree)

    content = [word for word, entry in enumerate(listed) if tree.heads[word] != UNATTACHED or not entry] or [0]
    copied_heads = list(tree.heads)
    repair(tree, content, listed, pack, config)
    function_arcs = {
        word: (translation_of.get(english.heads[source] - 1), english.deprels[source])
        for word, source in function_links.items()
    }
    attach_function_words(tree, listed, function_arcs)

    kept_arcs = sum(tree.heads[word] == copied_heads[word] for word in source_of)
    english_content = sum(relation != "punct" and relation not in FUNCTION_RELATIONS for relation in english.relations)
    coverage = kept_arcs / max(len(content), english_content - len(pseudo.split_words))
    projected = target.with_tree([head + 1 for head in tree.heads], tree.deprels)
    upos = tuple(given if given in UPOS else tag for given, tag in zip(target.upos, tree.tags, strict=True))
    exact = {
        word for word, source in source_of.items() if tree.heads[word] == translation_of.get(english.heads[source] - 1)
    }
    return ProjectedTree(replace(projected, upos=upos), coverage, frozenset(content) - exact)


def _top_down(tree: Sentence) -> list[int]:
    """Return the words in breadth-first order, so that each head comes before its dependents."""
    dependents: list[list[int]] = [[] for _ in range(len(tree) + 1)]
    for word, head in enumerate(tree.heads):
        dependents[head].append(word)
    order = dependents[0]
    for word in order:  # the list grows as it is read
        order += dependents[word + 1]
    return order


def _split_links(
    pseudo: PseudoEnglish, listed: Attachments, links: Links, pack: Pack
) -> tuple[list[list[int]], dict[int, int]]:
    """Return the content words that each source is linked to, and the source of each linked function word."""
    tags, relations = pseudo.tree.upos, pseudo.tree.relations
    content_links: list[list[int]] = [[] for _ in tags]
    function_links: dict[int, int] = {}
    for source, word in sorted(links):
        entry, source_is_functional = listed[word], relations[source] in FUNCTION_RELATIONS
        if entry is PUNCTUATION or relations[source] == "punct":
            if entry is PUNCTUATION and relations[source] == "punct":
                function_links[word] = source
        elif not entry:
            if not (source_is_functional and pack.attachments):  # the pack would list a function word
                content_links[source].append(word)
        elif not source_is_functional and (source in pseudo.placeholders or (tags[source], entry.upos) in _PROMOTIONS):
            content_links[source].append(word)
        else:
            function_links.setdefault(word, source)
    return content_links, function_links


def _choose_translations(
    pseudo: PseudoEnglish, top_down: list[int], links: list[list[int]], tree: PartialTree, pack: Pack
) -> tuple[dict[int, int], dict[int, int]]:
    """Return the one word that stands for each source, and the source whose arc each of those words takes.

    Where several words translate one source, the others are attached to that one in `tree`. Where several sources
    share a translation, it takes the arc of the highest.
    """
    translation_of: dict[int, int] = {}
    source_of: dict[int, int] = {}
    for source in top_down:
        tag = pseudo.tree.upos[source]
        if unclaimed := [word for word in links[source] if tree.heads[word] == UNATTACHED]:
            head = unclaimed[0 if pack.compound_head == "first" else -1]
            translation_of[source], source_of[head] = head, source
            deprel_after = "flat" if tag == "PROPN" else "fixed" if tag in FUNCTION_TAGS else "nmod"
            for word in unclaimed:
                tree.set(word, head, "compound" if word < head else deprel_after, tag)
        elif links[source]:
            translation_of[source] = links[source][0]
    for light_verb, noun in pseudo.split_words.items():
        if light_verb not in translation_of and noun in translation_of and source_of.get(translation_of[noun]) == noun:
            word = translation_of[noun]  # no light verb was found, so the noun's translation is a plain verb
            translation_of[light_verb], source_of[word] = word, light_verb
            tree.tags[word] = pseudo.tree.upos[light_verb]
    return translation_of, source_of


def _copy_arcs(
    english: Sentence, top_down: list[int], translation_of: dict[int, int], source_of: dict[int, int], tree: PartialTree
) -> None:
    """Attach each source's translation to that of its nearest ancestor that has one."""
    nearest_translation = {-1: ROOT}  # of a source itself, or else of an ancestor
    for source in top_down:
        head = nearest_translation[english.heads[source] - 1]
        word = nearest_translation[source] = translation_of.get(source, head)
        if source_of.get(word) == source:
            tree.heads[word], tree.deprels[word] = head, english.deprels[source]
