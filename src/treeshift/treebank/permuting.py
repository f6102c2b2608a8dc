"""Rewrite a CoNLL-U sentence in another word order, with every line that refers to positions."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from conllu.parser import parse_id_value

from treeshift.treebank.sentence import BLANK, NO_HEAD, Extra, Sentence, comment_pair

ORIGINAL_ID = "OriginalId"
_NO_SPACE = "SpaceAfter=No"
_ABOUT_NEIGHBOURS = ("SpaceAfter=", "SpacesAfter=", "SpacesBefore=", "NewPar=")
_SAID_ONCE = ("newdoc", "newpar", "parallel_id")
_COPY_OF = re.compile(r"(?<=CopyOf=)\d+")


def permute(sentence: Sentence, order: Sequence[int]) -> Sentence:
    """Return the sentence in `order`, which lists 0-based word indices. MISC records each word's `OriginalId`."""
    new_ids = [0] * (len(sentence) + 1)
    for new_id, word in enumerate(order, 1):
        new_ids[word + 1] = new_id

    def renumber(identifier: str) -> str:
        """Return the new id of a word or an empty node, which stays behind the word that it followed."""
        word, dot, rest = identifier.partition(".")
        if not word.isdecimal() or len(word) > 9 or int(word) > len(sentence):
            raise sentence.error(f"DEPS or MISC refers to '{identifier}', which is not in the sentence")
        return f"{new_ids[int(word)]}{dot}{rest}"

    def moved(column: Sequence[str]) -> tuple[str, ...]:
        return tuple([column[word] for word in order])

    def spacing(misc: str, last_id: int) -> str:
        """Return MISC without what it says about the gap after a token, unless the same word still follows."""
        if last_id < len(sentence) and new_ids[last_id + 1] == new_ids[last_id] + 1:
            return misc
        return "|".join(item for item in misc.split("|") if not item.startswith(_ABOUT_NEIGHBOURS)) or BLANK

    extras = []
    for before, (identifier, *middle, deps, misc) in sentence.extras:
        if "." in identifier:
            misc = _COPY_OF.sub(lambda match: renumber(match[0]), misc)
            extras.append(Extra(new_ids[before], (renumber(identifier), *middle, _deps(deps, renumber), misc)))
        elif (last := _range_end(identifier)) - before == _run_length(new_ids[before + 1 : last + 1]):
            fields = (f"{new_ids[before + 1]}-{new_ids[last]}", *middle, deps, spacing(misc, last))
            extras.append(Extra(new_ids[before + 1] - 1, fields))
    heads = [sentence.heads[word] for word in order]
    permuted = replace(
        sentence,
        forms=moved(sentence.forms),
        lemmas=moved(sentence.lemmas),
        upos=moved(sentence.upos),
        xpos=moved(sentence.xpos),
        feats=moved(sentence.feats),
        heads=tuple([head if head == NO_HEAD else new_ids[head] for head in heads]),
        deprels=moved(sentence.deprels),
        deps=tuple([_deps(sentence.deps[word], renumber) for word in order]),
        misc=tuple([_with_original_id(spacing(sentence.misc[word], word + 1), word + 1) for word in order]),
        extras=tuple(sorted(extras, key=lambda extra: (extra.words_before, "-" in extra.fields[0]))),
    )
    return with_comment(permuted, "text", text_of(permuted))


def as_copy(sentence: Sentence, number: int) -> Sentence:
    """Mark a further order of a sentence: give it an id of its own, and drop `newdoc`, `newpar` and `parallel_id`."""
    comments = [line for line in sentence.comments if not comment_pair(line)[0].startswith(_SAID_ONCE)]
    return with_comment(replace(sentence, comments=tuple(comments)), "sent_id", f"{sentence.sent_id}-order{number}")


def with_comment(sentence: Sentence, key: str, value: str) -> Sentence:
    """Return the sentence with the comment `# key = value`, in place of any with that key."""
    keys = [comment_pair(line)[0] for line in sentence.comments]
    place = keys.index(key) if key in keys else len(keys)
    comments = (*sentence.comments[:place], f"# {key} = {value}", *sentence.comments[place + 1 :])
    return sentence.with_comments(comments)


def text_of(sentence: Sentence) -> str:
    """Return the text that the tokens and their `SpaceAfter` spell."""
    tokens = list(zip(sentence.forms, sentence.misc, strict=True))
    for before, fields in reversed(sentence.extras):
        if "-" in fields[0]:
            tokens[before : _range_end(fields[0])] = [(fields[1], fields[9])]
    return "".join(form if _NO_SPACE in misc.split("|") else f"{form} " for form, misc in tokens).rstrip(" ")


def _range_end(identifier: str) -> int:
    parsed = parse_id_value(identifier)
    assert isinstance(parsed, tuple)
    return parsed[2]


def _run_length(ids: Sequence[int]) -> int:
    """Count the ids that stand where they would if all counted up from the first."""
    return sum(identifier == expected for expected, identifier in enumerate(ids, ids[0]))


def _deps(deps: str, renumber: Callable[[str], str]) -> str:
    """Return DEPS with its heads renumbered, and sorted by head as UD requires."""
    if deps == BLANK:
        return deps
    arcs = [(renumber(head), relation) for head, _, relation in (arc.partition(":") for arc in deps.split("|"))]
    if len(arcs) > 1:
        arcs.sort(key=lambda arc: ([int(part) for part in re.findall(r"\d{1,9}", arc[0])], arc[1]))
    return "|".join(map(":".join, arcs))


def _with_original_id(misc: str, original_id: int) -> str:
    """Add `OriginalId` to MISC, unless an earlier reordering has."""
    if f"{ORIGINAL_ID}=" in misc:
        return misc
    return f"{ORIGINAL_ID}={original_id}" if misc == BLANK else f"{misc}|{ORIGINAL_ID}={original_id}"
