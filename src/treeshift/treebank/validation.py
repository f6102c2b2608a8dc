"""What training and scoring require of a sentence."""

from collections.abc import Sequence

from treeshift.treebank.sentence import BLANK, NO_HEAD, Sentence


def check_tree(sentence: Sentence) -> None:
    """Refuse anything but a labelled tree with one root."""
    for word, (head, deprel) in enumerate(zip(sentence.heads, sentence.deprels, strict=True)):
        if head == NO_HEAD or deprel == BLANK:
            raise sentence.error(f"'{sentence.forms[word]}' has no HEAD or no DEPREL, but a tree is needed", word)
        if head > len(sentence):
            raise sentence.error(f"HEAD is {head}, but the sentence has {len(sentence)} words", word)
    if (on_cycle := find_cycle(sentence.heads)) is not None:
        raise sentence.error(f"the heads form a cycle through '{sentence.forms[on_cycle]}'", on_cycle)
    if sentence.heads.count(0) > 1:
        second = sentence.heads.index(0, sentence.heads.index(0) + 1)
        raise sentence.error(f"'{sentence.forms[second]}' is a second root", second)


def find_cycle(heads: Sequence[int]) -> int | None:
    """Return the 0-based index of a word on a cycle, if there is one."""
    first_reached_from = [0] * (len(heads) + 1)
    for start in range(1, len(heads) + 1):
        word = start
        while word and not first_reached_from[word]:
            first_reached_from[word] = start
            word = heads[word - 1]
        if word and first_reached_from[word] == start:
            return word - 1
    return None
