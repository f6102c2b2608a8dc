"""What corrected sentences say about how to split new text."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from unicodedata import normalize

from treeshift.text.boundaries import Boundaries
from treeshift.text.splitter import Splitter
from treeshift.text.statistics import NEVER_FINAL
from treeshift.text.tokens import DIGITS, LETTERS, LONGEST_EXCEPTION, Mark, Tokeniser, lower, marks_in
from treeshift.treebank.sentence import Sentence

Chunks = Counter[tuple[str, ...]]  # the tokens between two spaces
Cuts = tuple[bool, bool]  # before and after a mark


def tokens_of(sentence: Sentence) -> list[tuple[str, tuple[str, ...]]]:
    """Return each token, with the space after it, and its words."""
    words: list[tuple[str, ...]] = [(form,) for form in sentence.forms]
    spans = list(zip(sentence.forms, sentence.misc, words, strict=True))
    for before, fields in reversed(sentence.extras):
        if "-" in fields[0]:
            end = int(fields[0].partition("-")[2])
            spans[before:end] = [(fields[1], fields[9], sentence.forms[before:end])]
    return [
        (normalize("NFC", form) + " " * ("SpaceAfter=No" not in misc), tuple(normalize("NFC", word) for word in words))
        for form, misc, words in spans
        if form.strip()
    ]


def with_token_rules(splitter: Splitter, sentences: Sequence[Sequence[str]]) -> Splitter:
    """Amend the rules for marks, and then list what they still get wrong as exceptions."""
    chunks = Counter(chunk for tokens in sentences for chunk in _chunks(tokens))
    splitter = replace(splitter, marks=_mark_rules(splitter.marks, chunks))
    return replace(splitter, exceptions=_exceptions(Tokeniser(splitter), chunks))


def with_sentence_rules(splitter: Splitter, sentences: Sequence[Sequence[str]]) -> Splitter:
    """Amend the abbreviations and the final marks."""
    short, ending, kept = Counter[str](), Counter[str](), Counter[tuple[str, bool]]()
    last, inner = Counter[str](), Counter[str]()
    for tokens in sentences:
        end = max((index for index, token in enumerate(tokens) if token[0].isalnum()), default=0)
        last[tokens[-1].rstrip()] += 1
        inner.update(token.rstrip() for token in tokens[:end])
        for index, (word, after) in enumerate(zip(tokens, [*tokens[1:], ""], strict=True)):
            keeps = word.rstrip().endswith(".")
            if word[0].isalnum() and (keeps or (word[-1] != " " and after.rstrip() == ".")):
                key = DIGITS if word.rstrip(". ").isdigit() else lower(word.rstrip(". "))
                (short if keeps or index < end else ending)[key] += 1
                kept[DIGITS if key == DIGITS else LETTERS, keeps] += index < end
    abbreviations = {word for word in (*splitter.abbreviations, *short) if short[word] >= ending[word]}
    is_final = Boundaries(Splitter()).is_final
    marks = {
        mark for mark in last if not any(map(str.isalnum, mark)) and not is_final(mark) and not NEVER_FINAL.search(mark)
    }
    finals = {mark for mark in marks if last[mark] > inner[mark] + 1}
    finals |= {mark for mark in splitter.finals if last[mark] >= inner[mark]}
    shed = [f"{kind} ." for kind in (LETTERS, DIGITS) if kept[kind, False] > kept[kind, True] + 1]
    return replace(
        splitter,
        abbreviations=tuple(sorted(abbreviations)),
        finals=tuple(sorted(finals)),
        marks=(*splitter.marks, *shed),
    )


def _chunks(tokens: Iterable[str]) -> Iterator[tuple[str, ...]]:
    """Group the tokens that touch. An abbreviation's full stop is set apart, as the tokeniser leaves it."""
    chunk: list[str] = []
    for token in tokens:
        *spaced, form = token.split()  # a form may hold spaces
        for part in spaced:
            yield (*chunk, part)
            chunk = []
        chunk += [form[:-1], "."] if form[0].isalnum() and form.endswith(".") else [form]
        if token.endswith(" "):
            yield tuple(chunk)
            chunk = []
    if chunk:
        yield tuple(chunk)


def _mark_rules(guessed: Sequence[str], chunks: Chunks) -> tuple[str, ...]:
    """For each shape, such as `A-A`, keep the guessed rules unless they mislead, and add rules for their errors."""
    examples: dict[str, dict[Mark, Counter[Cuts]]] = defaultdict(lambda: defaultdict(Counter))
    for tokens, times in chunks.items():
        cuts = set(accumulate(map(len, tokens)))
        for mark in marks_in("".join(tokens)):
            key = Mark(len(mark.left), lower(mark.left), mark.character, lower(mark.right))
            examples[mark.shape][key][_cuts_at(mark, cuts)] += times
    rules = {rule.replace(" ", ""): rule for rule in guessed}
    for shape, group in examples.items():
        usual = {mark: counts.most_common(1)[0][0] for mark, counts in group.items()}
        if not _errors(rules, usual):
            continue
        unguessed = {key: rule for key, rule in rules.items() if key == shape or _shape_of(key) != shape}
        if len(_errors(unguessed, usual)) < len(_errors(rules, usual)):
            rules = unguessed
        _amend(rules, shape, usual)
    return tuple(sorted(rules.values()))


def _amend(rules: dict[str, str], shape: str, usual: dict[Mark, Cuts]) -> None:
    """Words that share a side vote once on the rule for the shape, and that side gets a rule if they are outvoted."""
    sides: dict[str, Counter[Cuts]] = defaultdict(Counter)
    for mark, cuts in usual.items():
        for key in {mark.with_left, mark.with_right} - {shape}:
            sides[key][cuts] += 1
    keys = {mark: _best_side(mark, cuts, sides) for mark, cuts in usual.items()}
    votes = Counter(cuts for _, cuts in {(keys[mark], cuts) for mark, cuts in usual.items()})
    commonest, support = votes.most_common(1)[0]
    if support >= max(2, votes.total() / 2):
        rules[shape] = _spelt(shape, commonest)
    for mark in _errors(rules, usual):
        # The rule for a mark's left side is tried first, so a wrong one must be mended too.
        for key in {keys[mark], *({mark.with_left} & rules.keys())} - {shape}:
            if sides[key].most_common(1)[0][0] == usual[mark]:
                rules[key] = _spelt(key, usual[mark])


def _errors(rules: dict[str, str], usual: dict[Mark, Cuts]) -> list[Mark]:
    """Return the marks that these rules split otherwise than the user does."""
    tokeniser = Tokeniser(Splitter(marks=tuple(rules.values())))
    return [
        mark
        for mark, cuts in usual.items()
        if _cuts_at(mark, tokeniser.cuts(mark.left + mark.character + mark.right)) != cuts
    ]


def _cuts_at(mark: Mark, cuts: Container[int]) -> Cuts:
    return bool(mark.left) and mark.position in cuts, bool(mark.right) and mark.position + 1 in cuts


def _shape_of(key: str) -> str | None:
    return next((mark.shape for mark in marks_in(key)), None)


def _spelt(key: str, cuts: Cuts) -> str:
    mark = next(marks_in(key))
    return mark.left + " " * cuts[0] + mark.character + " " * cuts[1] + mark.right


def _best_side(mark: Mark, cuts: Cuts, sides: dict[str, Counter[Cuts]]) -> str:
    """The side that explains the split: the one with the most words split alike, else the one that keeps the mark."""
    keys = (mark.with_right, mark.with_left) if cuts == (True, False) else (mark.with_left, mark.with_right)
    specific = [key for key in keys if key in sides] or keys
    return max(specific, key=lambda key: 2 * sides.get(key, Counter())[cuts] - sides.get(key, Counter()).total())


def _exceptions(tokeniser: Tokeniser, chunks: Chunks) -> tuple[str, ...]:
    """Return the short stretches that the user mostly split otherwise than the rules do."""
    readings: dict[str, Counter[str]] = defaultdict(Counter)
    wrong = set()
    for tokens, times in chunks.items():
        text = "".join(tokens)
        ours, theirs = tokeniser.cuts(text), set(accumulate(map(len, tokens), initial=0))
        text = lower(text)
        for index, start in enumerate(ours):
            for end in ours[index + 1 : index + 1 + LONGEST_EXCEPTION]:
                inner = [cut for cut in range(start + 1, end) if cut in theirs]
                reading = " ".join(text[left:right] for left, right in pairwise([start, *inner, end]))
                readings[text[start:end]][reading] += times
        shared = [index for index, cut in enumerate(ours) if cut in theirs]
        for first, last in pairwise(shared):
            if last > first + 1 or theirs.intersection(range(ours[first] + 1, ours[last])):
                wrong.add(text[ours[first] : ours[last]])
    return tuple(sorted(readings[text].most_common(1)[0][0] for text in wrong if text in readings))
