"""Carry a parse over to the gold file's words, where its sentences and words may be split otherwise."""

import itertools
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from treeshift.analysis.spans import Spans, match_words, starts_with_multiword, tokens_of
from treeshift.runtime.errors import InputError
from treeshift.treebank.sentence import NO_HEAD, Sentence

UNMATCHED = "unmatched"

_ROOT, _UNKNOWN = -1, -2  # in place of the index of a head
_SUBSET_HINT = "If the gold file has only some of the sentences, evaluate with --subset"


@dataclass
class Alignment:
    """A system's output in the gold's terms. Each list has one entry a gold sentence."""

    gold: Sequence[Sentence]
    # The gold's words under the system's tags and arcs. A word that the system lacks is UNMATCHED in UPOS and DEPREL;
    # it has NO_HEAD, and so has a word whose head is no word of that gold sentence.
    parsed: list[Sentence] = field(default_factory=list)
    system_deprels: list[Sequence[str]] = field(default_factory=list)  # of the system's words that start there
    system_sentences: int = 0
    same_sentences: int = 0  # those that start and end where a gold sentence does

    def add_same_words(self, system: Sentence) -> None:
        self.parsed.append(system)
        self.system_deprels.append(system.deprels)
        self.system_sentences += 1
        self.same_sentences += 1

    def add_spans(self, gold: Spans, system: Spans) -> None:
        """Add the next gold sentences, with the system's sentences that cover them."""
        partners = dict(match_words(gold, system))
        tags = [tag for sentence in system.sentences for tag in sentence.upos]
        deprels = [deprel for sentence in system.sentences for deprel in sentence.deprels]
        parents = _parents(system.sentences)
        first = 0
        for sentence, (start, end) in zip(gold.sentences, gold.extents, strict=True):
            words = [partners.get(word) for word in range(first, first + len(sentence))]
            ids = {word: number for number, word in enumerate(words, 1) if word is not None} | {_ROOT: 0}
            parsed = replace(
                sentence,
                upos=tuple([UNMATCHED if word is None else tags[word] for word in words]),
                heads=tuple([NO_HEAD if word is None else ids.get(parents[word], NO_HEAD) for word in words]),
                deprels=tuple([UNMATCHED if word is None else deprels[word] for word in words]),
            )
            self.parsed.append(parsed)
            self.system_deprels.append(deprels[bisect_left(system.starts, start) : bisect_left(system.starts, end)])
            first += len(sentence)
        self.system_sentences += len(system.sentences)
        self.same_sentences += len(set(gold.extents) & set(system.extents))


def align(gold: Sequence[Sentence], system: Sequence[Sentence]) -> Alignment:
    """Align two analyses of the same text, or raise an error where their texts part."""
    alignment = Alignment(gold)
    g = s = 0
    while g < len(gold) and s < len(system):
        if gold[g].forms == system[s].forms:
            alignment.add_same_words(system[s])
        else:
            alignment.add_spans(*_until_both_end(gold, system, g, s))
        g, s = len(alignment.parsed), alignment.system_sentences
    if g < len(gold) or s < len(system):
        raise _one_side_ends(gold, system, g, s)
    return alignment


def align_subset(gold: Sequence[Sentence], system: Sequence[Sentence]) -> Alignment:
    """Like `align`, where the system parsed more text than the gold has. Gold sentences may come in any order."""
    texts = ["".join(tokens_of(sentence)) for sentence in system]
    whole, bounds = "".join(texts), list(itertools.accumulate(map(len, texts), initial=0))
    places = defaultdict[str | tuple[str, ...], list[int]](list)  # of the sentences with some text, or with some words
    for index, (text, sentence) in enumerate(zip(texts, system, strict=True)):
        places[text].append(index)
        places[sentence.forms].append(index)
    alignment, end = Alignment(gold), 0
    counted: set[int] = set()
    for sentence in gold:
        text = "".join(tokens_of(sentence))
        if twins := places.get(text) or places.get(sentence.forms):
            index = _likeliest(twins, system, sentence, after=bisect_left(bounds, end))
            end = bounds[index + 1]
            if system[index].forms == sentence.forms:
                alignment.add_same_words(system[index])
            else:
                alignment.add_spans(Spans.of([sentence]), Spans.of([system[index]]))
            continue
        # The system split this sentence, or joined it to another.
        start = whole.find(text, end)
        start = whole.find(text) if start < 0 else start
        if start < 0:
            raise sentence.error("the parsed side does not have this sentence's text")
        end = start + len(text)
        first, stop = bisect_right(bounds, start) - 1, bisect_left(bounds, end)
        alignment.add_spans(Spans.of([sentence], start), Spans.of(system[first:stop], bounds[first]))
        alignment.system_sentences -= len(counted.intersection(range(first, stop)))  # each counts once
        counted.update(range(first, stop))
    return alignment


def _parents(sentences: Sequence[Sentence]) -> list[int]:
    """Return the index of each word's head among the words of all the sentences."""
    parents: list[int] = []
    special = {0: _ROOT, NO_HEAD: _UNKNOWN}
    for sentence in sentences:
        before = len(parents) - 1
        parents += [before + head if head > 0 else special[head] for head in sentence.heads]
    return parents


def _likeliest(twins: list[int], system: Sequence[Sentence], gold: Sentence, after: int) -> int:
    """Choose among system sentences with the gold's text: the one with its id, else the next one in the file."""
    following = bisect_left(twins, after)
    in_turn = twins[following:] + twins[:following]
    wanted = gold.sent_id
    return next((index for index in in_turn if wanted and system[index].sent_id == wanted), in_turn[0])


def _until_both_end(gold: Sequence[Sentence], system: Sequence[Sentence], g: int, s: int) -> tuple[Spans, Spans]:
    """Take sentences from `gold[g]` and `system[s]` on, until both sides end one at the same character."""
    ours, theirs = Spans(), Spans()
    gold_text = system_text = ""  # what the other side has not reached yet
    while True:
        if not gold_text and g < len(gold):
            gold_text, g = ours.add(gold[g]), g + 1
        elif not system_text and s < len(system):
            system_text, s = theirs.add(system[s]), s + 1
        else:
            raise _one_side_ends(gold, system, g - bool(gold_text), s - bool(system_text))
        shared = min(len(gold_text), len(system_text))
        if gold_text[:shared] != system_text[:shared]:
            same = next(index for index in range(shared) if gold_text[index] != system_text[index])
            raise _texts_differ(ours, theirs, ours.end - len(gold_text) + same)
        gold_text, system_text = gold_text[shared:], system_text[shared:]
        # The official rule lets a multiword token at the start of a sentence reach back into the one before.
        following = [*gold[g : g + 1], *system[s : s + 1]]
        if ours.end == theirs.end and not any(map(starts_with_multiword, following)):
            return ours, theirs


def _texts_differ(gold: Spans, system: Spans, character: int) -> InputError:
    def last_word(spans: Spans) -> tuple[Sentence, int]:
        sentence = spans.sentences[-1]
        return sentence, bisect_right(spans.ends, character) - len(spans) + len(sentence)

    (expected, gold_word), (parsed, word) = last_word(gold), last_word(system)
    place = f"{expected.file}, line {expected.line}"
    cause = f"the words differ from those at {place}: '{parsed.forms[word]}' for '{expected.forms[gold_word]}'"
    return parsed.error(f"{cause}. Both sides must spell the same text. {_SUBSET_HINT}", word)


def _one_side_ends(gold: Sequence[Sentence], system: Sequence[Sentence], g: int, s: int) -> InputError:
    counts = f"the gold side has {len(gold)} sentences, but the parsed side has {len(system)}"
    if g < len(gold):
        return gold[g].error(f"the parsed text ends before this sentence does: {counts}")
    return system[s].error(f"the gold text ends before this sentence does: {counts}. {_SUBSET_HINT}")
