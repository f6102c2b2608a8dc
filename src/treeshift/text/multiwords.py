"""Multiword tokens: one written token, such as French `du`, for several words."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from itertools import chain

from treeshift.text.tokens import lower

REST = "*"
_LONGEST_AFFIX, _SHORTEST_REST, _SHORTEST_STEM = 7, 2, 3
_LEAST_SUPPORT, _LEAST_PRECISION = 2, 0.6


class Multiwords:
    def __init__(self, rules: Iterable[str]) -> None:
        self._rules = {token: words for token, *words in map(str.split, rules)}

    def words_of(self, token: str) -> tuple[str, ...]:
        """Return the token's words, by its own rule, else by that of its longest known affix."""
        key = lower(token)
        if REST in key:
            return (token,)
        if words := self._rules.get(key):
            return _in_case_of(token, words)
        for pattern, rest in _affixes(token):
            if words := self._rules.get(pattern):
                return _in_case_of(token, [word.replace(REST, rest) for word in words])
        return (token,)


def learn_multiwords(tokens: Iterable[tuple[str, Sequence[str]]], vocabulary: Set[str]) -> tuple[str, ...]:
    """Return rules that give each token its usual words, and that extend its regular affixes to new tokens.

    `vocabulary` holds the tokens of the running text, in lower case.
    """
    readings: dict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
    for token, words in tokens:
        if REST not in token and all(len(form.split()) == 1 for form in (token, *words)):
            readings[lower(token)][tuple(map(lower, words))] += 1
    usual = {token: counts.most_common(1)[0][0] for token, counts in readings.items()}
    if all(len(words) == 1 for words in usual.values()):
        return ()
    rules = _affix_rules(usual)
    by_affix = Multiwords(rules)
    readings_known = _with_free_stems(usual, vocabulary) | usual
    rules += [" ".join((token, *words)) for token, words in readings_known.items() if by_affix.words_of(token) != words]
    return tuple(sorted(rules))


def _affix_rules(usual: dict[str, tuple[str, ...]]) -> list[str]:
    """A longer affix gets a rule only where its tokens mostly differ from what the shorter ones give."""
    examples: dict[str, list[tuple[str, tuple[str, ...] | None]]] = defaultdict(list)
    for token, words in usual.items():
        for pattern, rest in _affixes(token):
            examples[pattern].append((token, _template(pattern, rest, words)))
    rules: list[str] = []
    for length in range(1, _LONGEST_AFFIX + 1):
        shorter = Multiwords(rules)
        for pattern, group in examples.items():
            if len(pattern) != length + 1 or len(group) < _LEAST_SUPPORT:
                continue
            template, support = Counter(template for _, template in group).most_common(1)[0]
            # The added one keeps a rule from resting on two tokens out of three.
            if template and support >= max(_LEAST_SUPPORT, _LEAST_PRECISION * (len(group) + 1)):
                right_already = sum(shorter.words_of(token) == usual[token] for token, _ in group)
                if support > right_already:
                    rules.append(" ".join((pattern, *template)))
    return rules


def _with_free_stems(usual: dict[str, tuple[str, ...]], vocabulary: Set[str]) -> dict[str, tuple[str, ...]]:
    """Return the tokens of the text that are a word of it with an affix, where the user splits most such tokens."""
    stems = {word for word in chain(vocabulary, *usual.values()) if len(word) >= _SHORTEST_STEM}
    templates: dict[str, Counter[tuple[str, ...] | None]] = defaultdict(Counter)
    for token, words in usual.items():
        for pattern, rest in _affixes(token):
            template = _template(pattern, rest, words)
            if rest in stems or (template and REST in template and len(template) > 1):
                templates[pattern][template if template and REST in template else None] += 1
    found = {}
    for token in vocabulary:
        for pattern, rest in _affixes(token):
            if rest in stems and pattern in templates and REST not in token:
                template, support = templates[pattern].most_common(1)[0]
                if template and len(template) > 1 and support >= max(_LEAST_SUPPORT, templates[pattern].total() / 2):
                    found[token] = tuple(word.replace(REST, rest) for word in template)
    return found


def _affixes(token: str) -> Iterator[tuple[str, str]]:
    """Yield each pattern that fits the token, longest first, with the rest of the token."""
    key = lower(token)
    for length in range(min(_LONGEST_AFFIX, len(token) - _SHORTEST_REST), 0, -1):
        yield key[:length] + REST, token[length:]
        yield REST + key[-length:], token[:-length]


def _template(pattern: str, rest: str, words: tuple[str, ...]) -> tuple[str, ...] | None:
    """Return the words with * for the rest of the token, if they hold it."""
    if len(words) == 1:
        return (REST,)
    if pattern.startswith(REST):
        return (REST + words[0].removeprefix(rest), *words[1:]) if words[0].startswith(rest) else None
    return (*words[:-1], words[-1].removesuffix(rest) + REST) if words[-1].endswith(rest) else None


def _in_case_of(token: str, words: Sequence[str]) -> tuple[str, ...]:
    if len(words) == 1:
        return (token,)
    if lower("".join(words)) == lower(token):
        letters = iter(token)
        return tuple("".join(next(letters) for _ in word) for word in words)
    first = words[0][0].title() + words[0][1:] if token[0].isupper() else words[0]
    return tuple(unicodedata.normalize("NFC", word) for word in (first, *words[1:]))
