"""Link the placeholders of E′ by the pack's word lists, whatever the aligner."""

from collections import defaultdict
from collections.abc import Iterator

from treeshift.projection.pairs import Links
from treeshift.projection.rules.packs import Pack, fold_case
from treeshift.projection.rules.pseudo_english import PseudoEnglish
from treeshift.projection.rules.words import FUNCTION_RELATIONS, Attachments
from treeshift.treebank.sentence import Sentence


def link_placeholders(
    pseudo: PseudoEnglish, target: Sentence, listed: Attachments, links: Links, pack: Pack, reach: int
) -> Links:
    """Return the links, with each placeholder linked to a word of its class or to nothing.

    That word must stand within `reach` words of the translation of the placeholder's companion. The companion is the
    word that the placeholder split off from, as a light verb does from its noun, or else the placeholder's head.
    """
    if not pseudo.placeholders:
        return links
    linker = _Linker(pseudo, target, listed, links, pack, reach)
    split_words = pseudo.split_words
    for placeholder in sorted(pseudo.placeholders):
        if placeholder in split_words:
            linker.link_light_verb(placeholder, split_words[placeholder])
        else:
            linker.link_marker(placeholder, pseudo.tree.heads[placeholder] - 1)
    return sorted((source, word) for source, words in linker.targets_of.items() for word in words)


class _Linker:
    """The links of one pair while they are edited. A `source` is a word of E′, and a `word` one of the target."""

    def __init__(
        self, pseudo: PseudoEnglish, target: Sentence, listed: Attachments, links: Links, pack: Pack, reach: int
    ) -> None:
        self.tree, self.placeholders, self.relations = pseudo.tree, pseudo.placeholders, pseudo.tree.relations
        self.listed, self.reach = listed, reach
        self.classes = [pack.classes_of.get(fold_case(form), ()) for form in target.forms]
        self.targets_of: dict[int, set[int]] = defaultdict(set)
        self.sources_of: dict[int, set[int]] = defaultdict(set)
        for source, word in links:
            if source not in self.placeholders or self._is_in_class(word, source):
                self.targets_of[source].add(word)
                self.sources_of[word].add(source)

    def link_light_verb(self, placeholder: int, noun: int) -> None:
        step = 1 if placeholder > noun else -1
        linked = sorted(self.targets_of[noun] | self.targets_of[placeholder], reverse=step < 0)
        verb = next((word for word in linked if self._is_in_class(word, placeholder) and not self.listed[word]), None)
        if verb is not None:
            # The aligner found the light verb, so the noun is the word beside it.
            neighbour = next(self._walk(verb, -step), None)
            if neighbour is not None and not self.listed[neighbour] and self._is_free(neighbour):
                self._relink(neighbour, noun)
            self._relink(verb, placeholder)
        elif linked and not self.targets_of[placeholder]:
            for word in self._walk(linked[-1], step):
                # A light verb is a content word, so take it even if the aligner gave it to a stray English word.
                taken = self.listed[word] or self.sources_of[word] & self.placeholders
                if self._is_in_class(word, placeholder) and not taken:
                    self._relink(word, placeholder)
                    return

    def link_marker(self, placeholder: int, head: int) -> None:
        """Link a placeholder such as a case marker, which stands beyond the other dependents of its head."""
        if self.targets_of[placeholder] or not self.targets_of[head]:
            return
        step = 1 if placeholder > head else -1
        edge = max(self.targets_of[head]) if step > 0 else min(self.targets_of[head])
        for word in self._walk(edge, step, over_dependents_of=head):
            if self._is_in_class(word, placeholder) and self._is_free(word):
                self._relink(word, placeholder)
                return

    def _is_in_class(self, word: int, placeholder: int) -> bool:
        return self.tree.forms[placeholder] in self.classes[word]

    def _is_free(self, word: int) -> bool:
        """Whether the word is linked to nothing but English function words."""
        return all(
            self.relations[source] in FUNCTION_RELATIONS and source not in self.placeholders
            for source in self.sources_of[word]
        )

    def _relink(self, word: int, source: int) -> None:
        """Replace the word's links with one to `source`."""
        for former in self.sources_of[word]:
            self.targets_of[former].discard(word)
        self.sources_of[word] = {source}
        self.targets_of[source].add(word)

    def _walk(self, start: int, step: int, over_dependents_of: int | None = None) -> Iterator[int]:
        """Yield the words on one side of `start`, up to and including the first content word.

        A content word does not end the walk if it translates a dependent of `over_dependents_of`.
        """
        end = max(-1, min(len(self.listed), start + step * (self.reach + 1)))
        for word in range(start + step, end, step):
            yield word
            dependent = any(self.tree.heads[source] - 1 == over_dependents_of for source in self.sources_of[word])
            if not (self.listed[word] or dependent):
                return
