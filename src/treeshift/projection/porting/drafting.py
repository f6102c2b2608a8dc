"""Draft a pack from linked parallel text. It is what projection uses when it has no pack, and where porting starts."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import fmean

from treeshift.projection.config import DraftingConfig
from treeshift.projection.pairs import Links, Pair
from treeshift.projection.rules.format import CLASSES, WordClass
from treeshift.projection.rules.packs import (
    Attachment,
    FunctionWords,
    Order,
    Pack,
    Side,
    english_pack,
    fold_case,
)
from treeshift.projection.rules.words import FUNCTION_RELATIONS, is_punctuation
from treeshift.treebank.relations import UD_RELATIONS

_TAGS = {"aux": "AUX", "case": "ADP", "cc": "CCONJ", "cop": "AUX", "det": "DET", "mark": "SCONJ"}
_UNORDERED = frozenset({"conj", "dep", "parataxis", "punct", "root"})


@dataclass
class _Profile:
    """Counts of how one target word is used and linked."""

    count: int = 0
    opens: int = 0  # how often it follows a comma, a stop or the start of the sentence
    closes: int = 0  # how often it precedes one, or the end
    relations: Counter[str] = field(default_factory=Counter)  # of the English words that it is linked to
    classes: Counter[str] = field(default_factory=Counter)
    heads: Counter[Side] = field(default_factory=Counter)  # where its projected head is, as a function word

    @property
    def relation(self) -> str | None:
        """The relation of the English function words that it most often translates."""
        return next((relation for relation, _ in self.relations.most_common() if relation in FUNCTION_RELATIONS), None)

    def side(self, edge_ratio: float) -> Side:
        """Return the side on which the word's head stands.

        A word that leans on its right neighbour may follow a comma but cannot precede one, and the reverse. Where
        that says little, its links decide.
        """
        if max(self.opens, self.closes) >= edge_ratio * (min(self.opens, self.closes) + 1):
            return "right" if self.opens > self.closes else "left"
        return _usual_side(self.heads)


def draft_pack(name: str, pairs: Sequence[Pair], links: Sequence[Links], config: DraftingConfig) -> Pack:
    """Read word order, function words and class members off the links from English to the target."""
    profiles, offsets = _collect_statistics(pairs, links)
    function_words = _function_words(profiles, config)
    modifiers = [offset for relation in ("amod", "compound", "nmod") for offset in offsets.get(relation, ())]
    head_first = 2 * sum(offset > 0 for offset in modifiers) > len(modifiers)
    articles = sum(fold_case(form) == "the" for pair in pairs for form in pair.english.forms)
    determiners = sum(profiles[word].count for entry in function_words if entry.deprel == "det" for word in entry.words)
    return Pack(
        name=name,
        labelled_by="drafted from word links, and not checked",
        classes={name: _suggest_members(profiles, name, config) for name in CLASSES},
        order=_order(offsets, config),
        function_words=function_words,
        compound_head="first" if head_first else "last",
        unlinked=Attachment(
            upos="NOUN", deprel="nmod" if head_first else "compound", head="left" if head_first else "right"
        ),
        rules=("drop-article",) if function_words and determiners < config.max_determiners * articles else (),
    )


def _collect_statistics(
    pairs: Sequence[Pair], links: Sequence[Links]
) -> tuple[dict[str, _Profile], dict[str, list[int]]]:
    """Return each target word's profile, and for each relation how far after their heads its dependents stand."""
    profiles: dict[str, _Profile] = defaultdict(_Profile)
    offsets = defaultdict(list)
    for (source, target, _), pair_links in zip(pairs, links, strict=True):
        forms, relations = list(map(fold_case, target.forms)), source.relations
        breaks = [True, *map(_is_break, forms), True]
        for form, opens, closes in zip(forms, breaks, breaks[2:], strict=False):
            profile = profiles[form]
            profile.count += 1
            profile.opens += opens
            profile.closes += closes
        translation_of = dict(pair_links)
        for word, translation in pair_links:
            profile = profiles[forms[translation]]
            profile.relations[relations[word]] += 1
            profile.classes.update(english_pack().classes_of.get(fold_case(source.forms[word]), ()))
            head = translation_of.get(source.heads[word] - 1, translation)
            if head != translation:
                offsets[relations[word]].append(translation - head)
                if relations[word] in FUNCTION_RELATIONS:
                    profile.heads["left" if head < translation else "right"] += 1
    return {form: p for form, p in profiles.items() if not is_punctuation(form) and len(form.split()) == 1}, offsets


def _is_break(form: str) -> bool:
    """Whether the word is a comma, a stop or the like, and no bracket, dash or quotation mark."""
    return unicodedata.category(form[0]) == "Po" and is_punctuation(form) and form not in "\"'"


def _function_words(profiles: dict[str, _Profile], config: DraftingConfig) -> tuple[FunctionWords, ...]:
    """Group by relation and side the frequent words that mostly translate a function word, or nothing."""
    min_count = max(config.min_count, config.min_frequency * sum(profile.count for profile in profiles.values()))
    adpositions = sum((profile.heads for profile in profiles.values() if profile.relation == "case"), Counter[Side]())
    groups: dict[tuple[str, Side], list[str]] = defaultdict(list)
    for form, profile in sorted(profiles.items(), key=lambda item: -item[1].count):
        functional = sum(profile.relations[relation] for relation in FUNCTION_RELATIONS)
        content = profile.relations.total() - functional
        if profile.count < min_count or content > config.max_content_links * profile.count:
            continue
        # English has no word for many postpositions, so their links are noise. But they never open a clause.
        leans_left = profile.count >= config.min_observations and profile.opens <= config.max_openings * profile.count
        if (
            leans_left
            and _usual_side(adpositions) == "left"
            and (profile.relation == "det" or _usual_side(profile.heads) == "right")
        ):
            groups["case", "left"].append(form)
        elif functional >= config.min_function_links * profile.count:
            groups[profile.relation or "case", profile.side(config.edge_ratio)].append(form)
    return tuple(
        FunctionWords(upos=_TAGS[relation], deprel=relation, head=side, words=tuple(words))
        for (relation, side), words in sorted(groups.items())
    )


def _usual_side(heads: Counter[Side]) -> Side:
    return "left" if heads["left"] > heads["right"] else "right"


def _order(offsets: dict[str, list[int]], config: DraftingConfig) -> Order:
    """Place each relation at its mean offset, on the side of the head where it usually stands."""
    places, free = {}, []
    for relation, seen in offsets.items():
        if len(seen) >= config.min_observations and relation in UD_RELATIONS and relation not in _UNORDERED:
            left, right = [offset for offset in seen if offset < 0], [offset for offset in seen if offset > 0]
            usual = max(left, right, key=len)
            places[relation] = fmean(usual)
            if len(usual) < config.fixed_side * len(seen):
                free.append(relation)
    ordered = sorted(places, key=places.__getitem__)
    before = tuple(relation for relation in ordered if places[relation] < 0)
    return Order(before=before, after=tuple(ordered[len(before) :]), free=tuple(sorted(free)))


def _suggest_members(profiles: dict[str, _Profile], name: WordClass, config: DraftingConfig) -> tuple[str, ...]:
    """Return the words that most often translate an English member of the class, if they do so often enough."""
    counts = Counter(
        {form: p.classes[name] for form, p in profiles.items() if p.classes[name] / p.count >= config.min_class_links}
    )
    return tuple(form for form, _ in counts.most_common(config.suggestions))
