"""Read fast_align's `source ||| target` lines as one side of a parallel text."""

from dataclasses import replace

from treeshift.projection.pairs import Pair, is_running_text
from treeshift.projection.rules.packs import fold_case
from treeshift.treebank.sentence import Sentence

SEPARATOR = "|||"


def without_other_halves(pair: Pair) -> Pair:
    """Keep of each such line the half that belongs to its side. On the English side, that is the first half."""
    english, target = pair.english, pair.target
    if _is_joined(english):
        english = _halves(english)[0]
    if _is_joined(target):
        first, second = _halves(target)
        if _letters(first) == _letters(english):
            target = second
        elif _letters(second) == _letters(english):
            target = first
        else:
            cause = f"this is a fast_align line, but neither half is the English at {english.file}, line {english.line}"
            raise target.error(f"{cause}. Give the translation alone, without '{SEPARATOR}'")
    return Pair(english, target, pair.given)


def _is_joined(sentence: Sentence) -> bool:
    joined = sentence.one_line and SEPARATOR in " ".join(sentence.forms)
    if joined and is_running_text(sentence):
        raise sentence.error(f"this is a fast_align line, with '{SEPARATOR}'. Running text needs a file for each side")
    return joined


def _halves(line: Sentence) -> list[Sentence]:
    halves = " ".join(line.forms).split(SEPARATOR)
    if len(halves) > 2:
        raise line.error(f"a fast_align line has one '{SEPARATOR}', but this has {len(halves) - 1}")
    sentences = (Sentence.of([form for form in half.split(" ") if form]) for half in halves)
    return [replace(half, comments=line.comments, file=line.file, line=line.line, one_line=True) for half in sentences]


def _letters(sentence: Sentence) -> str:
    """Return the letters and digits, which two tokenisations of a sentence share."""
    return "".join(filter(str.isalnum, fold_case("".join(sentence.forms))))
