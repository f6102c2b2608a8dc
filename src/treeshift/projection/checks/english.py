"""Require of the English side what the rules expect: whole trees, with UD's tags and relations."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from treeshift.projection.pairs import Pair, batched
from treeshift.treebank.relations import UD_RELATIONS, relation_of
from treeshift.treebank.schemes import check_ud
from treeshift.treebank.sentence import BLANK, NO_HEAD, UPOS, Sentence
from treeshift.treebank.validation import check_tree

_BATCH_WORDS = 20_000
_TAGS = frozenset(UPOS)
_RELATIONS = frozenset(UD_RELATIONS)


def with_ud_trees(pairs: Iterable[Pair], remedy: str) -> Iterator[Pair]:
    """Yield the pairs with English relations in lower case. `remedy` says what to do about another scheme."""
    for batch in batched(pairs, _BATCH_WORDS):
        check_ud((pair.english for pair in batch), f"DUSTer's rules need UD v2. {remedy}")
        for pair in batch:
            _check(pair.english)
            if _RELATIONS.issuperset(pair.english.deprels):
                yield pair
            else:
                yield pair._replace(english=_with_ud_spelling(pair.english))


def _check(sentence: Sentence) -> None:
    if sentence and set(sentence.heads) == {NO_HEAD}:
        raise sentence.error("the English side has no tree. Give --english-model (in a run, method.english_model)")
    check_tree(sentence)
    if not _TAGS.issuperset(sentence.upos):
        word, tag = next((word, tag) for word, tag in enumerate(sentence.upos) if tag not in _TAGS)
        fault = "no UPOS" if tag == BLANK else f"the tag '{tag}', which is not one of UD's"
        raise sentence.error(f"this English word has {fault}, but tags are projected too", word)


def _with_ud_spelling(sentence: Sentence) -> Sentence:
    """Put relations into lower case. The rare one that UD lacks, in a file that is otherwise UD, becomes `dep`."""
    deprels = tuple(deprel.lower() if relation_of(deprel) in _RELATIONS else "dep" for deprel in sentence.deprels)
    return sentence if deprels == sentence.deprels else replace(sentence, deprels=deprels)
