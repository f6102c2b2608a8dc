"""Project a tree across links (Hwa et al. 2005)."""

from dataclasses import replace

from treeshift.projection.config import RepairConfig
from treeshift.projection.pairs import Links
from treeshift.projection.rules.packs import Pack
from treeshift.projection.rules.rewriting import Pseudo
from treeshift.projection.rules.words import FUNCTION_RELATIONS, FUNCTION_TAGS, PUNCTUATION, Listed
from treeshift.projection.transfer.attaching import attach_listed
from treeshift.projection.transfer.repair import LOOSE, ROOT, Draft, repair
from treeshift.treebank.sentence import Sentence

# A listed word is a content word after all where these tags are linked: "has" may be a verb, and "this" a pronoun.
_PROMOTIONS = frozenset(
    {("VERB", "AUX"), ("PRON", "PRON"), ("PRON", "DET"), ("PRON", "SCONJ"), ("NUM", "DET"), ("NOUN", "NOUN")}
)


def project_tree(
    pseudo: Pseudo, target: Sentence, listed: Listed, links: Links, pack: Pack, config: RepairConfig
) -> tuple[Sentence, float]:
    """The target under a tree with one root, and its coverage: the share of content words with an arc from E′."""
    source, order = pseudo.tree, _top_down(pseudo.tree)
    content_links, listed_links = _sort_links(pseudo, listed, links, pack)
    tags = [(entry or pack.unlinked).upos for entry in listed]
    draft = Draft([LOOSE] * len(target), [pack.unlinked.deprel] * len(target), tags)
    images, roles = _choose_images(pseudo, order, content_links, draft, pack)
    _copy_arcs(source, order, images, roles, draft)

    content = [word for word, entry in enumerate(listed) if draft.heads[word] != LOOSE or not entry] or [0]
    copied = list(draft.heads)
    repair(draft, content, listed, pack, config)
    arcs = {word: (images.get(source.heads[own] - 1), source.deprels[own]) for word, own in listed_links.items()}
    attach_listed(draft, listed, arcs)

    kept = sum(draft.heads[word] == copied[word] for word in roles)
    on_offer = sum(relation != "punct" and relation not in FUNCTION_RELATIONS for relation in source.relations)
    tree = target.with_tree([head + 1 for head in draft.heads], draft.deprels)
    return replace(tree, upos=tuple(draft.tags)), kept / max(len(content), on_offer - len(pseudo.twins))


def _top_down(tree: Sentence) -> list[int]:
    dependents: list[list[int]] = [[] for _ in range(len(tree) + 1)]
    for word, head in enumerate(tree.heads):
        dependents[head].append(word)
    order = dependents[0]
    for word in order:  # the list grows as it is read
        order += dependents[word + 1]
    return order


def _sort_links(pseudo: Pseudo, listed: Listed, links: Links, pack: Pack) -> tuple[list[list[int]], dict[int, int]]:
    """The content words that each word of E′ is linked to, and the word of E′ that each listed word is linked to."""
    tags, relations = pseudo.tree.upos, pseudo.tree.relations
    content: list[list[int]] = [[] for _ in tags]
    others: dict[int, int] = {}
    for source, word in sorted(links):
        entry, functional = listed[word], relations[source] in FUNCTION_RELATIONS
        if entry is PUNCTUATION or relations[source] == "punct":
            if entry is PUNCTUATION and relations[source] == "punct":
                others[word] = source
        elif not entry:
            if not (functional and pack.attachments):  # the pack would list a function word
                content[source].append(word)
        elif not functional and (source in pseudo.placeholders or (tags[source], entry.upos) in _PROMOTIONS):
            content[source].append(word)
        else:
            others.setdefault(word, source)
    return content, others


def _choose_images(
    pseudo: Pseudo, order: list[int], links: list[list[int]], draft: Draft, pack: Pack
) -> tuple[dict[int, int], dict[int, int]]:
    """The target word that stands for each word of E′, and the word of E′ whose arc each of those takes."""
    images: dict[int, int] = {}
    roles: dict[int, int] = {}
    for source in order:  # of several words that share a translation, the highest comes first and keeps it
        tag = pseudo.tree.upos[source]
        if own := [word for word in links[source] if draft.heads[word] == LOOSE]:
            top = images[source] = own[0 if pack.compound_head == "first" else -1]
            roles[top] = source
            after = "flat" if tag == "PROPN" else "fixed" if tag in FUNCTION_TAGS else "nmod"
            for word in own:
                draft.set(word, top, "compound" if word < top else after, tag)
        elif links[source]:
            images[source] = links[source][0]
    for placeholder, twin in pseudo.twins.items():
        if placeholder not in images and roles.get(images.get(twin, LOOSE)) == twin:  # no light verb: a plain one
            word = images[placeholder] = images[twin]
            roles[word], draft.tags[word] = placeholder, pseudo.tree.upos[placeholder]
    return images, roles


def _copy_arcs(tree: Sentence, order: list[int], images: dict[int, int], roles: dict[int, int], draft: Draft) -> None:
    """A head with no translation is climbed over."""
    nearest = {-1: ROOT}
    for source in order:
        head = nearest[tree.heads[source] - 1]
        word = nearest[source] = images.get(source, head)
        if roles.get(word) == source:
            draft.heads[word], draft.deprels[word] = head, tree.deprels[source]
