"""Put corrected sentences in the places of their drafts, even where the linguist split or joined sentences."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import accumulate, groupby, pairwise

from treeshift.text.splitter import Splitter
from treeshift.text.splitting import as_sentence
from treeshift.treebank.permuting import text_of, with_comment
from treeshift.treebank.sentence import Sentence

_DISTINCTIVE = 20  # letters: a shorter stretch may recur by chance inside another sentence
_ALIKE = 0.8  # the share of letters that a sentence with a mended spelling has in common with its draft

Span = tuple[int, int]
"""A start and an end in the text's letters, which leave out white space."""


def substituted(
    drafts: Sequence[Sentence], corrected: Sequence[Sentence], splitter: Splitter | None, *, append_others: bool = False
) -> list[Sentence]:
    """Return the text with the corrected sentences, untouched, in their places. Drafts give way where ids clash.

    With a `splitter`, a corrected sentence may cover parts of drafts, and what is left of those is split anew.
    With `append_others`, corrected sentences that are not in the text come after it.
    """
    if not corrected:
        return list(drafts)
    text = _Letters(drafts)
    taken = bytearray(len(text.letters))
    starting_at, others = {}, []
    for sentence in corrected:
        places = text.places_of(sentence, anywhere=splitter is not None)
        if place := next(((start, end) for start, end in places if 1 not in taken[start:end]), None):
            start, end = place
            taken[start:end] = b"\1" * (end - start)
            starting_at[start] = sentence
        elif append_others:
            others.append(sentence)

    ids = {sentence.sent_id for sentence in (*starting_at.values(), *others)}
    result = []
    for draft, (start, end) in zip(drafts, text.spans, strict=True):
        if 1 not in taken[start:end]:
            result.append(_with_free_id(draft, ids))
            continue
        for is_taken, run in groupby(range(start, end), taken.__getitem__):
            letters = list(run)
            if is_taken:
                result += [starting_at[letter] for letter in letters if letter in starting_at]
            else:
                assert splitter
                result.append(_with_free_id(_part_of(draft, letters[0] - start, letters[-1] - start, splitter), ids))
    return result + others


class _Letters:
    """A text without its white space, in which sentences are looked up."""

    def __init__(self, drafts: Sequence[Sentence]) -> None:
        by_sentence = list(map(_letters_of, drafts))
        self.letters = "".join(by_sentence)
        self.spans = list(pairwise(accumulate(map(len, by_sentence), initial=0)))
        self._edges = {edge for span in self.spans for edge in span}
        self._by_id = {draft.sent_id: span for draft, span in zip(drafts, self.spans, strict=True)}
        self._by_letters = defaultdict(list)
        for letters, span in zip(by_sentence, self.spans, strict=True):
            self._by_letters[letters].append(span)

    def places_of(self, sentence: Sentence, *, anywhere: bool) -> Iterator[Span]:
        """Yield where the sentence may stand, the likeliest place first."""
        letters, namesake = _letters_of(sentence), self._by_id.get(sentence.sent_id)
        yield from sorted(self._by_letters.get(letters, []), key=lambda span: span != namesake)
        is_near_namesake = bool(namesake) and letters in self.letters[slice(*namesake or (0, 0))]
        for found in re.finditer(re.escape(letters), self.letters) if anywhere else ():
            if len(letters) >= _DISTINCTIVE or (is_near_namesake and not self._edges.isdisjoint(found.span())):
                yield found.span()
        if namesake and SequenceMatcher(None, letters, self.letters[slice(*namesake)], False).ratio() >= _ALIKE:
            yield namesake


def _text(sentence: Sentence) -> str:
    return unicodedata.normalize("NFC", text_of(sentence))


def _letters_of(sentence: Sentence) -> str:
    return "".join(_text(sentence).split())


def _part_of(draft: Sentence, first: int, last: int, splitter: Splitter) -> Sentence:
    """Return, with no tree, the sentence that runs from one of the draft's letters to another."""
    text = _text(draft)
    places = [place for place, character in enumerate(text) if not character.isspace()]
    part = as_sentence(text[places[first] : places[last] + 1], splitter, f"{draft.sent_id}-{first}")
    openings = [line for line in draft.comments if not first and line.startswith(("# newdoc", "# newpar"))]
    return replace(part, comments=(*openings, *part.comments))


def _with_free_id(draft: Sentence, taken: set[str | None]) -> Sentence:
    while draft.sent_id and draft.sent_id in taken:
        draft = with_comment(draft, "sent_id", f"{draft.sent_id}b")
    return draft
