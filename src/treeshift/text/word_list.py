"""A linguist's list of words, each with its UPOS tags, a gloss, or both."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

from treeshift.treebank.sentence import UPOS, Sentence

_LEAST_SHARE = 0.1  # of a form's uses in tagged sentences, for a tag to be listed


class Entry(NamedTuple):
    form: str
    tags: tuple[str, ...] = ()
    gloss: str | None = None


@dataclass(frozen=True)
class WordList:
    """Forms match in any letter case and Unicode normal form. Build one with `of`, which joins a form's entries."""

    entries: tuple[Entry, ...] = ()

    @classmethod
    def of(cls, entries: Iterable[Entry]) -> Self:
        """A form that is listed twice has all its tags, and its first gloss. An entry with neither is left out."""
        joined: dict[str, Entry] = {}
        for form, tags, gloss in entries:
            if tags or gloss:
                key = folded(form)
                earlier = joined.get(key, Entry(key))
                joined[key] = Entry(key, tuple(sorted({*earlier.tags, *tags})), earlier.gloss or gloss or None)
        return cls(tuple(joined[key] for key in sorted(joined)))

    @classmethod
    def from_sentences(cls, sentences: Iterable[Sentence]) -> Self:
        """List each form of tagged sentences with its usual tags, and its commonest `Gloss=`."""
        tags: dict[str, Counter[str]] = defaultdict(Counter)
        glosses: dict[str, Counter[str]] = defaultdict(Counter)
        for sentence in sentences:
            for form, tag, misc in zip(sentence.forms, sentence.upos, sentence.misc, strict=True):
                if tag in UPOS:
                    tags[folded(form)][tag] += 1
                if gloss := gloss_in(misc):
                    glosses[folded(form)][gloss] += 1
        tagged = [
            Entry(form, tuple(tag for tag, times in counts.items() if times >= _LEAST_SHARE * counts.total()))
            for form, counts in tags.items()
        ]
        return cls.of([*tagged, *(Entry(form, (), counts.most_common(1)[0][0]) for form, counts in glosses.items())])

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        return cls.of(Entry(form, tuple(entry["upos"]), entry["gloss"]) for form, entry in data.items())

    def to_json(self) -> dict[str, Any]:
        return {form: {"upos": list(tags), "gloss": gloss} for form, tags, gloss in self.entries}

    def merged(self, other: Self) -> Self:
        """Return both lists as one. A form in both has the tags of both, and this list's gloss if it has one."""
        return self.of([*self.entries, *other.entries])

    def tags_of(self, form: str) -> tuple[str, ...]:
        entry = self._entry(form)
        return entry.tags if entry else ()

    def gloss_of(self, form: str) -> str | None:
        entry = self._entry(form)
        return entry.gloss if entry else None

    def __contains__(self, form: str) -> bool:
        return self._entry(form) is not None

    def __len__(self) -> int:
        return len(self.entries)

    @cached_property
    def _by_form(self) -> dict[str, Entry]:
        return {folded(entry.form): entry for entry in self.entries}

    def _entry(self, form: str) -> Entry | None:
        entry = self._by_form.get(folded(form))
        if entry is None and "I" in form:  # which in Turkic languages is the capital of a dotless i
            return self._by_form.get(folded(form.replace("I", "ı")))
        return entry


def folded(form: str) -> str:
    """Return the spelling under which a form is listed: in lower case and NFC, and with straight apostrophes."""
    if form.isascii():
        return form.lower()
    lower = unicodedata.normalize("NFD", form).casefold().replace("i\u0307", "i")
    return unicodedata.normalize("NFC", lower).replace("’", "'")


def gloss_in(misc: str) -> str | None:
    """Return the value of `Gloss=` in a MISC column."""
    if "Gloss=" not in misc:
        return None
    values = (item.removeprefix("Gloss=").strip() for item in misc.split("|") if item.startswith("Gloss="))
    return next((value for value in values if value not in ("", "_")), None)
