"""Settle the links of placeholders by the pack's lists, whatever the aligner."""

from collections import defaultdict
from collections.abc import Iterator

from treeshift.projection.pairs import Links
from treeshift.projection.rules.packs import Pack, fold
from treeshift.projection.rules.rewriting import Pseudo
from treeshift.projection.rules.words import FUNCTION_RELATIONS, Listed
from treeshift.treebank.sentence import Sentence


def settle(pseudo: Pseudo, target: Sentence, listed: Listed, links: Links, pack: Pack, reach: int) -> Links:
    """A placeholder gets a word of its class that stands by its companion's translation, or no word.

    The companion is the word that it split off from, as a light verb does, or else its head.
    """
    if not pseudo.placeholders:
        return links
    tree, twins, relations = pseudo.tree, pseudo.twins, pseudo.tree.relations
    classes = [pack.classes_of.get(fold(form), ()) for form in target.forms]
    targets_of, sources_of = defaultdict(set), defaultdict(set)
    for source, word in links:
        if source not in pseudo.placeholders or tree.forms[source] in classes[word]:
            targets_of[source].add(word)
            sources_of[word].add(source)

    def move(word: int, source: int) -> None:
        for other in sources_of[word]:
            targets_of[other].discard(word)
        sources_of[word] = {source}
        targets_of[source].add(word)

    def is_free(word: int) -> bool:
        return all(
            relations[source] in FUNCTION_RELATIONS and source not in pseudo.placeholders for source in sources_of[word]
        )

    def walk(start: int, step: int, through: int | None) -> Iterator[int]:
        """Over function words and the translations of `through`'s dependents, up to the first other word."""
        for word in range(start + step, max(-1, min(len(target), start + step * (reach + 1))), step):
            yield word
            if not listed[word] and all(tree.heads[source] - 1 != through for source in sources_of[word]):
                return

    for placeholder in sorted(pseudo.placeholders):
        name, twin = tree.forms[placeholder], twins.get(placeholder)
        companion = tree.heads[placeholder] - 1 if twin is None else twin
        step = 1 if placeholder > companion else -1
        own = sorted(targets_of[companion] | targets_of[placeholder], reverse=step < 0)
        light = next((word for word in own if name in classes[word] and not listed[word]), None)
        if twin is not None and light is not None:
            # The aligner gave the verb its light verb, so the noun is the word that comes before that.
            noun = next(walk(light, -step, None), None)
            if noun is not None and not listed[noun] and is_free(noun):
                move(noun, twin)
            move(light, placeholder)
        elif own and not targets_of[placeholder]:
            for word in walk(own[-1], step, companion if twin is None else None):
                # A light verb is a content word, so the aligner may have given it to a stray English word.
                available = (
                    is_free(word) if twin is None else not (listed[word] or sources_of[word] & pseudo.placeholders)
                )
                if name in classes[word] and available:
                    move(word, placeholder)
                    break
    return sorted((source, word) for source, words in targets_of.items() for word in words)
