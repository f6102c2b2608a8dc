"""Turn interlinear glosses into plain words that a pretrained encoder can read."""

import re
from functools import lru_cache

from treeshift.text.word_list import WordList, gloss_in
from treeshift.treebank.sentence import Sentence


def _labels(words: dict[str, str]) -> dict[str, str]:
    return {label: word for word, labels in words.items() for label in labels.split()}


# The English word that does the work of a label from the Leipzig Glossing Rules, or of a UD feature's value.
_AUXILIARIES = _labels({
    "will": "fut prosp", "has": "prf perf pfv compl", "did": "pst past aor rem", "would": "cond cnd irr",
    "should": "sbjv sub opt", "is": "prog ipfv imp prs pres cont dur hab cop aux foc ident",
})  # fmt: skip
_FUNCTION_WORDS = _labels({
    "the": "def art det", "a": "indf indef", "this": "prox dem", "that": "dist comp anaph quot", "which": "rel",
    "of": "gen poss cons", "to": "dat all inf purp", "at": "loc", "by": "erg agt", "from": "abl", "with": "ins com",
    "for": "ben", "and": "conj", "not": "neg proh", "itself": "refl", "whether": "q", "uh": "hesit fill", "well": "dm",
})  # fmt: skip
_OTHER_LABELS = "sg sing pl plur du m masc f fem n neut nom acc obj abs obl voc top caus pass nmlz ptcp iter clf"
_KNOWN_LABELS = {*_AUXILIARIES, *_FUNCTION_WORDS, *_OTHER_LABELS.split()}
_ALSO_WORDS = {"past", "art", "all", "fill", "top", "pass", "sing", "ben", "du"}
# By person and number: as a subject, an object and a possessor.
_PRONOUNS = {
    "1": ("I", "me", "my"), "1pl": ("we", "us", "our"), "2": ("you", "you", "your"), "2pl": ("you", "you", "your"),
    "3": ("he", "him", "his"), "3f": ("she", "her", "her"), "3pl": ("they", "them", "their"),
    "4": ("one", "one", "one's"),
}  # fmt: skip
_PERSON = re.compile(r"([1-4])(s|sg|sing|p|pl|plur|du|m|masc|f|fem|n|[mf]sg?|sg?[mf])?")
_SEPARATOR = re.compile(r"[.\-=:;~\\/<>\[\]()+]+")
_NO_GLOSS = {"PUNCT", "X"}


def glosses_of(sentence: Sentence, word_list: WordList | None = None) -> list[str | None]:
    """Return each word's gloss in plain words: from `Gloss=` in MISC, else from the list, else None."""
    glosses = (
        gloss_in(misc) or (word_list.gloss_of(form) if word_list else None)
        for form, misc in zip(sentence.forms, sentence.misc, strict=True)
    )
    return [plain_gloss(gloss) if gloss else None for gloss in glosses]


@lru_cache(2**14)
def plain_gloss(gloss: str) -> str | None:
    """Keep a gloss's words and drop its labels. One that has only labels becomes the English words for them."""
    parts = [part for part in _SEPARATOR.split(gloss) if any(map(str.isalnum, part))]
    if not parts or gloss in _NO_GLOSS:
        return None
    if all(map(str.isdigit, parts)):
        return gloss
    words: list[str] = []
    labels: list[str] = []
    for part in parts:
        after_stem = bool(words) and words[-1].islower()
        (labels if _is_label(part, after_stem, alone=len(parts) == 1) else words).append(part)
    plain = " ".join(words) or _in_english([label.lower() for label in labels]) or " ".join(labels)
    return " ".join(plain.replace("_", " ").split())


def _is_label(part: str, after_stem: bool, alone: bool) -> bool:
    name = part.lower().rstrip("0123456789")
    if _PERSON.fullmatch(part.lower()):
        return True
    if part.islower():
        return name in _KNOWN_LABELS and not alone and name not in _ALSO_WORDS
    return (
        name in _KNOWN_LABELS or (part.isupper() and part != "I") or (after_stem and part.istitle() and len(part) > 1)
    )


def _in_english(labels: list[str]) -> str:
    names = [label.rstrip("0123456789") for label in labels]
    auxiliary = next((_AUXILIARIES[name] for name in names if name in _AUXILIARIES), "")
    person = next(filter(None, map(_PERSON.fullmatch, labels)), None)
    if not person:
        return next((_FUNCTION_WORDS[name] for name in names if name in _FUNCTION_WORDS), auxiliary)
    features = {person[2], *names}
    number = "pl" if features & {"p", "pl", "plur", "du"} else "f" if features & {"f", "fem", "fsg", "sgf"} else ""
    subject, object_, possessor = _PRONOUNS.get(person[1] + number, _PRONOUNS[person[1]])
    if features & {"gen", "poss", "pos"}:
        return possessor
    if features & {"obj", "acc", "dat", "obl", "o"}:
        return object_
    return f"{subject} {auxiliary} {'not' if 'neg' in features else ''}"
