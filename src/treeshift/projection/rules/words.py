"""Tell content words from function words and punctuation."""

import functools
import unicodedata
from collections.abc import Sequence

from treeshift.projection.rules.packs import Attachment, Pack, fold_case

FUNCTION_TAGS = frozenset({"ADP", "AUX", "CCONJ", "DET", "PART", "PRON", "SCONJ"})
FUNCTION_RELATIONS = frozenset({"aux", "case", "cc", "cop", "det", "mark"})
PUNCTUATION = Attachment(upos="PUNCT", deprel="punct", head="left")
FIXED = Attachment(upos="ADP", deprel="fixed", head="left")

Attachments = Sequence[Attachment | None]
"""For each target word, what the pack says of it. A content word has None."""


@functools.lru_cache(1 << 17)
def is_punctuation(form: str) -> bool:
    return all(unicodedata.category(letter)[0] == "P" and letter not in "%&#@§" for letter in form)


def look_up(forms: Sequence[str], pack: Pack) -> Attachments:
    """Return each word's entry in the pack. A phrase's first word gets the entry, and the others are `FIXED`."""
    folded = tuple(map(fold_case, forms))
    listed = [PUNCTUATION if is_punctuation(form) else pack.attachments.get(form) for form in folded]
    phrase_end = 0
    for start, form in enumerate(folded):
        for phrase, entry in pack.phrases.get(form, ()):
            if start >= phrase_end and folded[start : start + len(phrase)] == phrase:
                phrase_end = start + len(phrase)
                listed[start:phrase_end] = [entry] + [FIXED] * (len(phrase) - 1)
    return listed
