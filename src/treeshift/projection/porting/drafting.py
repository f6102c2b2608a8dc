"""Draft a pack from linked parallel text. It is what projection uses when it has no pack, and where porting starts."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import fmean

from treeshift.projection.pairs import Links, Pair
from treeshift.projection.rules.format import CLASSES, RELATIONS, WordClass
from treeshift.projection.rules.packs import Attachment, FunctionWords, Order, Pack, Side, english, fold
from treeshift.projection.rules.words import FUNCTION_RELATIONS, is_punctuation

# Chosen on the first half of PUD.
_LEAST_COUNT, _LEAST_SHARE = 5, 1 / 2000  # of a function word in the text
_LEAST_FUNCTIONAL, _MOST_CONTENT = 0.3, 0.55  # the shares of its occurrences that are linked to each kind of word
_CLEAR_RATIO = 4
_MANY = 20  # observations, before a share is believed
_FIXED_SIDE = 0.85
_SELDOM = 0.06
_SUGGESTIONS = 20
_TAGS = {"aux": "AUX", "case": "ADP", "cc": "CCONJ", "cop": "AUX", "det": "DET", "mark": "SCONJ"}
_UNORDERED = frozenset({"conj", "dep", "parataxis", "punct", "root"})


@dataclass
class _Profile:
    """How one target word behaves."""

    count: int = 0
    opens: int = 0  # how often it follows a comma, a stop or the start of the sentence
    closes: int = 0
    relations: Counter[str] = field(default_factory=Counter)  # of the English words that it is linked to
    classes: Counter[str] = field(default_factory=Counter)
    heads: Counter[Side] = field(default_factory=Counter)  # where its projected head is, as a function word

    @property
    def relation(self) -> str | None:
        """The relation of the English function words that it most often translates."""
        return next((relation for relation, _ in self.relations.most_common() if relation in FUNCTION_RELATIONS), None)

    @property
    def side(self) -> Side:
        """A word that leans on its right neighbour may follow a comma but cannot precede one, and the reverse."""
        if max(self.opens, self.closes) >= _CLEAR_RATIO * (min(self.opens, self.closes) + 1):
            return "right" if self.opens > self.closes else "left"
        return _side(self.heads)


def draft_pack(name: str, pairs: Sequence[Pair], links: Sequence[Links]) -> Pack:
    profiles, offsets = _observe(pairs, links)
    function_words = _function_words(profiles)
    modifiers = [offset for relation in ("amod", "compound", "nmod") for offset in offsets.get(relation, ())]
    head_first = 2 * sum(offset > 0 for offset in modifiers) > len(modifiers)
    articles = sum(fold(form) == "the" for pair in pairs for form in pair.english.forms)
    determiners = sum(profiles[word].count for entry in function_words if entry.deprel == "det" for word in entry.words)
    return Pack(
        name=name,
        labelled_by="drafted from word links, and not checked",
        classes={name: _suggest(profiles, name) for name in CLASSES},
        order=_order(offsets),
        function_words=function_words,
        compound_head="first" if head_first else "last",
        unlinked=Attachment(
            upos="NOUN", deprel="nmod" if head_first else "compound", head="left" if head_first else "right"
        ),
        rules=("drop-article",) if function_words and determiners < articles / 2 else (),
    )


def _observe(pairs: Sequence[Pair], links: Sequence[Links]) -> tuple[dict[str, _Profile], dict[str, list[int]]]:
    """Each target word's profile, and for each relation how far after their heads its dependents stand."""
    profiles: dict[str, _Profile] = defaultdict(_Profile)
    offsets = defaultdict(list)
    for (source, target, _), found in zip(pairs, links, strict=True):
        forms, relations = list(map(fold, target.forms)), source.relations
        breaks = [True, *map(_is_break, forms), True]
        for form, opens, closes in zip(forms, breaks, breaks[2:], strict=False):
            profile = profiles[form]
            profile.count += 1
            profile.opens += opens
            profile.closes += closes
        images = dict(found)
        for word, translation in found:
            profile = profiles[forms[translation]]
            profile.relations[relations[word]] += 1
            profile.classes.update(english().classes_of.get(fold(source.forms[word]), ()))
            head = images.get(source.heads[word] - 1, translation)
            if head != translation:
                offsets[relations[word]].append(translation - head)
                if relations[word] in FUNCTION_RELATIONS:
                    profile.heads["left" if head < translation else "right"] += 1
    return {form: p for form, p in profiles.items() if not is_punctuation(form) and len(form.split()) == 1}, offsets


def _is_break(form: str) -> bool:
    return unicodedata.category(form[0]) == "Po" and is_punctuation(form) and form not in "\"'"


def _function_words(profiles: dict[str, _Profile]) -> tuple[FunctionWords, ...]:
    """Frequent words that mostly translate a function word, or nothing."""
    least = max(_LEAST_COUNT, _LEAST_SHARE * sum(profile.count for profile in profiles.values()))
    adpositions = sum((profile.heads for profile in profiles.values() if profile.relation == "case"), Counter[Side]())
    groups: dict[tuple[str, Side], list[str]] = defaultdict(list)
    for form, profile in sorted(profiles.items(), key=lambda item: -item[1].count):
        functional = sum(profile.relations[relation] for relation in FUNCTION_RELATIONS)
        content = profile.relations.total() - functional
        if profile.count < least or content > _MOST_CONTENT * profile.count:
            continue
        # English has no word for many postpositions, so their links are noise. But they never open a clause.
        bound = profile.count >= _MANY and profile.opens <= _SELDOM * profile.count
        if bound and _side(adpositions) == "left" and (profile.relation == "det" or _side(profile.heads) == "right"):
            groups["case", "left"].append(form)
        elif functional >= _LEAST_FUNCTIONAL * profile.count:
            groups[profile.relation or "case", profile.side].append(form)
    return tuple(
        FunctionWords(upos=_TAGS[relation], deprel=relation, head=side, words=tuple(words))
        for (relation, side), words in sorted(groups.items())
    )


def _side(heads: Counter[Side]) -> Side:
    return "left" if heads["left"] > heads["right"] else "right"


def _order(offsets: dict[str, list[int]]) -> Order:
    places, free = {}, []
    for relation, own in offsets.items():
        if len(own) >= _MANY and relation in RELATIONS and relation not in _UNORDERED:
            usual = max([offset for offset in own if offset < 0], [offset for offset in own if offset > 0], key=len)
            places[relation] = fmean(usual)
            if len(usual) < _FIXED_SIDE * len(own):
                free.append(relation)
    ordered = sorted(places, key=places.__getitem__)
    before = tuple(relation for relation in ordered if places[relation] < 0)
    return Order(before=before, after=tuple(ordered[len(before) :]), free=tuple(sorted(free)))


def _suggest(profiles: dict[str, _Profile], name: WordClass) -> tuple[str, ...]:
    """The words that most often translate an English member of the class, if they do so a third of the time."""
    counts = Counter({form: p.classes[name] for form, p in profiles.items() if 3 * p.classes[name] >= p.count})
    return tuple(form for form, _ in counts.most_common(_SUGGESTIONS))
