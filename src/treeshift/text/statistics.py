"""What a text's own statistics say about how it is written."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

import regex

from treeshift.text.boundaries import MOODS, Boundaries, is_lower
from treeshift.text.splitter import Splitter
from treeshift.text.tokens import DIGITS, LETTERS, WORD_CHARACTERS, Mark, Tokeniser, lower, marks_in

APOSTROPHES, HYPHENS = "'’", "-‐‑"
_NEVER_LETTERS = regex.compile(r"[.,;/\\_&–—…\p{Ps}\p{Pe}\"“”«»]")
_WORD = regex.compile(f"[{WORD_CHARACTERS}]+")
_PUNCTUATION = regex.compile(r"[\p{P}\p{S}]+")
NEVER_FINAL = regex.compile(r"[,，、،\p{Ps}\p{Pe}\p{Pd}\p{Quotation_Mark}]")
_STOPPED = regex.compile(r"(?<![\w.'’-])(\w+)\.(,| +\W{0,2}\w)")
_CONSONANTS = regex.compile("[b-df-hj-np-tv-xzбвгджзклмнпрстфхцчшщ]+")
_LONGEST_CLITIC = 5
_SPARSE = 60  # words for each final mark, beyond which a text counts as unpunctuated


def mark_rules(text: str) -> list[str]:
    """Return rules for the apostrophes, hyphens and other marks that are letters, or that set off a clitic."""
    chunks = Counter(text.split())
    marks: dict[str, Counter[Mark]] = defaultdict(Counter)
    vocabulary: Counter[str] = Counter()
    for chunk, times in chunks.items():
        words = _WORD.findall(chunk)
        if len(words) == 1:
            vocabulary[lower(words[0])] += times
        if not chunk.isalnum():
            for mark in marks_in(chunk):
                if DIGITS not in mark.shape:
                    marks[mark.character][mark._replace(position=0)] += times
    rules: list[str] = []
    for character, counts in marks.items():
        if character in APOSTROPHES:
            rules += _edge_apostrophes(character, counts, vocabulary, text)
            rules += _clitics(counts, vocabulary, least_share=0.002)
        elif character in HYPHENS:
            rules += _clitics(counts, vocabulary, least_share=0.02)
        elif _is_letter(character, counts, vocabulary):
            rules += [f"{LETTERS}{character}{LETTERS}", f"{LETTERS}{character}", f"{character}{LETTERS}"]
    return rules


def _is_letter(character: str, counts: Counter[Mark], vocabulary: Counter[str]) -> bool:
    """A letter, such as `:` for length or `!` for a click, is often inside a word whose parts are no words."""
    inside = [mark for mark in counts if mark.left and mark.right and not mark.right[0].isupper()]
    inside = [mark for mark in inside if not (lower(mark.left) in vocabulary and lower(mark.right) in vocabulary)]
    inside = [mark for mark in inside if not (len(mark.left) > 1 and mark.left.isupper())]
    return not _NEVER_LETTERS.match(character) and len(inside) >= max(4, 0.3 * len(counts))


def _edge_apostrophes(character: str, counts: Counter[Mark], vocabulary: Counter[str], text: str) -> Iterator[str]:
    """Quotes come in pairs, and take any word. An apostrophe that does neither belongs to its word."""
    initial, final = Counter[str](), Counter[str]()
    for mark, times in counts.items():
        if not (mark.left and mark.right):
            (final if mark.left else initial)[lower(mark.left + mark.right)] += times
    often = 5 + 0.1 * (initial.total() + final.total())
    habitual = {
        shape: {word for word, times in words.items() if times >= max(3, min(0.3 * vocabulary[word], often))}
        for shape, words in ((f"{character}{{}}", initial), (f"{{}}{character}", final))
    }
    yield from (shape.format(word) for shape, words in habitual.items() for word in words)
    opening = initial.total() + text.count("‘" if character == "’" else "`")
    in_lower = sum(times for mark, times in counts.items() if not mark.left and is_lower(mark.right))
    closing = final.total() + len(regex.findall(rf"[.,!?]{character}(?!\w)", text))
    if final.total() >= 2 and closing > 2 * opening:
        yield f"{LETTERS}{character}"
    if in_lower >= 2 and in_lower > 2 * closing:
        yield f"{character}{LETTERS}"


def _clitics(counts: Counter[Mark], vocabulary: Counter[str], least_share: float) -> list[str]:
    """A clitic is a short part that leans on many hosts, which are also words on their own."""
    hosts: dict[str, Counter[str]] = defaultdict(Counter)
    for (_, left, character, right), times in counts.items():
        if left and right:
            if len(left) <= _LONGEST_CLITIC:
                hosts[f"{lower(left)}{character} {LETTERS}"][lower(right)] += times
            # A suffix on names alone is a case ending, as in Turkish.
            if len(right) <= 2 and not left[0].isupper():
                hosts[f"{LETTERS} {character}{lower(right)}"][lower(left)] += times
    free = {rule: sum(len(host) > 1 and (host in vocabulary) for host in words) for rule, words in hosts.items()}
    sure = [rule for rule, words in hosts.items() if free[rule] >= max(3, 0.25 * len(words))]
    if sum(hosts[rule].total() for rule in sure) < least_share * vocabulary.total():
        return []
    if not any(rule.endswith(LETTERS) for rule in sure):
        return sure
    # A language that has some proclitics has more, and they need less proof.
    likely = [
        rule
        for rule, words in hosts.items()
        if rule.endswith(LETTERS) and (free[rule] >= max(1, 0.1 * len(words)) or _is_stub(rule[:-3], words, vocabulary))
    ]
    return sorted({*sure, *likely})


def _is_stub(start: str, hosts: Counter[str], vocabulary: Counter[str]) -> bool:
    """Whether it is too short for a word, and no digraph's first half, which one letter would always follow."""
    is_digraph = len(start) == 1 and len({host[0] for host in hosts}) == 1
    return len(start) <= 3 and start not in vocabulary and not is_digraph


def uses_capitals(text: str) -> bool:
    """Whether the word after a full stop is capitalised. Only long words count: a short one may be an abbreviation."""
    following = [after[-1] for word, after in _STOPPED.findall(text) if len(word) > 4 and after != ","]
    in_lower = sum(map(is_lower, following))
    if not following:
        return not text.islower()
    return in_lower <= 0.4 * len(following)


def abbreviations(text: str, capitals: bool) -> list[str]:
    """Return the short words that nearly always have a full stop, and after which the sentence is seen to go on."""
    totals = Counter(_WORD.findall(lower(text)))
    stops, goes_on, numbered, titled = Counter[str](), Counter[str](), Counter[str](), Counter[str]()
    for word, after in _STOPPED.findall(text, overlapped=True):
        key = DIGITS if word.isdigit() and len(word) <= 2 else lower(word)
        stops[key] += 1
        goes_on[key] += after == "," or (capitals and is_lower(after[-1]))
        numbered[key] += after[-1].isdigit()
        titled[key] += word[0].isupper()

    def is_abbreviation(word: str, times: int) -> bool:
        letters = len(unicodedata.normalize("NFD", word))  # a Hangul syllable is several
        if word.isdigit() or letters > 5 or times < 0.7 * totals[word]:
            return False
        if goes_on[word] + numbered[word] >= max(0.3 * times, 1 if letters <= 3 else 2):
            return True
        if titled[word] == times:
            return letters <= min(4, times + 1) or bool(_CONSONANTS.fullmatch(word))
        # A short word that is common before a full stop is a copula or a particle, in a language that ends on verbs.
        return times < 0.02 * stops.total() + 2 and (letters <= min(2, times) or bool(_CONSONANTS.fullmatch(word)))

    found = [word for word, times in stops.items() if is_abbreviation(word, times)]
    return [*found, DIGITS] if goes_on[DIGITS] >= max(2, 0.3 * stops[DIGITS]) else found


def final_marks(text: str) -> list[str]:
    """Return the marks that end sentences here, though not for Unicode."""
    tokenise, is_final = Tokeniser(Splitter()), Boundaries(Splitter()).is_final
    tokens = [token.rstrip() for token in tokenise(text)]
    counts = Counter(tokens)
    marks = [mark for mark in counts if _PUNCTUATION.fullmatch(mark) and not NEVER_FINAL.search(mark)]
    known = sum(counts[mark] for mark in marks if is_final(mark))
    marks = [mark for mark in marks if not is_final(mark)]
    if known * _SPARSE > len(tokens):
        return _before_capitals([mark for mark in marks if mark in ";·"], tokens)
    found = _before_capitals(marks, tokens)
    for unit in (r"\n", r"\n\s*\n"):
        ends = Counter(tokenise(part[-20:])[-1].rstrip() for part in map(str.strip, regex.split(unit, text)) if part)
        found += [mark for mark in marks if ends[mark] >= 0.3 * ends.total() and counts[mark] > max(1, known)]
    return sorted({mark.lstrip(MOODS) or mark for mark in found})


def _before_capitals(marks: Sequence[str], tokens: Sequence[str]) -> list[str]:
    capitalised = Counter(token for token, after in pairwise(tokens) if after[0].isupper())
    counts = Counter(tokens)
    return [mark for mark in marks if capitalised[mark] >= max(5, 0.85 * counts[mark])]


def is_punctuated(text: str, splitter: Splitter) -> bool:
    tokens = Tokeniser(splitter)(text)
    return (sum(map(Boundaries(splitter).is_final, tokens)) + 1) * _SPARSE > len(tokens)


def edge_words(sentences: Sequence[Sequence[str]], *, first: bool, most: int = 60) -> tuple[str, ...]:
    """Return the words that are far likelier than others to open a sentence, or to close it, likeliest first."""
    words = [[token.rstrip() for token in tokens if token[0].isalpha()] for tokens in sentences]
    words = [sentence for sentence in words if len(sentence) > 1]
    counts = Counter(lower(word) for sentence in words for word in sentence)
    at_edge = Counter(lower(sentence[0 if first else -1]) for sentence in words)
    names = {lower(word) for sentence in words for word in sentence[1:] if word[0].isupper()}
    names -= {word for sentence in words for word in sentence}
    usual = len(words) / max(1, counts.total())
    shares = {word: times / (counts[word] + 2) for word, times in at_edge.items() if times > 1 and word not in names}
    likely = [word for word, _ in at_edge.most_common() if shares.get(word, 0) > min(2 * usual, 0.3)][:most]
    return tuple(sorted(likely, key=lambda word: (-shares[word], word)))
