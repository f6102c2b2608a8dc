"""Choose the words that are most worth listing."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence

from treeshift.text.metadata import text_in
from treeshift.text.word_list import WordList, folded
from treeshift.text.word_tables import Suggestion
from treeshift.treebank.sentence import Sentence

_EXAMPLE_WORDS = 8
_USES_TAGGED = 3  # of each word, for its guess

Tagger = Callable[[Sequence[Sentence]], Iterable[Sentence]]


def suggest_words(
    text: Iterable[Sentence], count: int, listed: WordList, tagger: Tagger | None = None
) -> list[Suggestion]:
    """Return the commonest words that are not `listed`, each with an example and the tagger's guess.

    The text is read once, and only its examples are kept.
    """
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    uses: dict[str, list[Sentence]] = defaultdict(list)
    for sentence in text:
        for form in sentence.forms:
            word = folded(form)
            spellings[word][form] += 1
            if len(uses[word]) < _USES_TAGGED:
                uses[word].append(sentence)
    unlisted = [word for word in spellings if any(map(str.isalpha, word)) and not listed.tags_of(word)]
    chosen = sorted(unlisted, key=lambda word: -spellings[word].total())[:count]

    guesses: dict[str, Counter[str]] = defaultdict(Counter)
    examples = {id(sentence): sentence for word in chosen for sentence in uses[word]}
    for sentence in tagger(list(examples.values())) if tagger else ():
        for form, tag in zip(sentence.forms, sentence.upos, strict=True):
            guesses[folded(form)][tag] += 1
    return [
        Suggestion(
            _commonest(spellings[word]),
            spellings[word].total(),
            text_in(min(uses[word], key=lambda sentence: abs(len(sentence) - _EXAMPLE_WORDS))),
            _commonest(guesses[word]),
        )
        for word in chosen
    ]


def _commonest(counts: Counter[str]) -> str:
    return max(counts, key=counts.__getitem__, default="")
