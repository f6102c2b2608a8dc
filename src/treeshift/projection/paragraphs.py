"""Split pairs of running text that hold several sentences, such as verses or paragraphs, into pairs of sentences."""

import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from treeshift.projection.english import ENGLISH
from treeshift.projection.pairs import Pair, is_running_text
from treeshift.text.learning import learn_splitter
from treeshift.text.metadata import text_in
from treeshift.text.reading import split_text
from treeshift.text.splitter import Splitter
from treeshift.text.splitting import as_sentence
from treeshift.treebank.sentence import MAX_WORDS, Sentence

_SAMPLE = 1000  # pairs from which it is learnt how sentences end
# How often so many English sentences give so many translated ones, after Gale and Church (1993), and the variance
# of a translation's length for each English letter. They have no figure for three sentences.
_PRIORS = {(1, 1): 0.89, (2, 1): 0.045, (1, 2): 0.045, (2, 2): 0.011, (3, 1): 0.005, (1, 3): 0.005}
_VARIANCE = 6.8

Groups = list[tuple[slice, slice]]


def sentence_pairs(pairs: Iterable[Pair], splitter: Splitter | None = None) -> Iterator[Pair]:
    """Yield the pairs of sentences in pairs of lines. The target's `splitter` is learnt here if it is not given."""
    pairs = iter(pairs)
    opening = list(itertools.islice(pairs, _SAMPLE))
    english_splitter = _for_paragraphs(ENGLISH)
    target_splitter = _for_paragraphs(splitter or _learn(pair.target for pair in opening))
    for pair in itertools.chain(opening, pairs):
        english, target = _sentences(pair.english, english_splitter), _sentences(pair.target, target_splitter)
        groups = match_sentences(list(map(len, english)), list(map(len, target)))
        if len(groups) < 2:
            yield pair
            continue
        for number, (left, right) in enumerate(groups, 1):
            yield Pair(
                _part(pair.english, english[left], number, english_splitter),
                _part(pair.target, target[right], number, target_splitter),
            )


def match_sentences(english: Sequence[int], target: Sequence[int]) -> Groups:
    """Match up sentences by their lengths in letters. Return the groups that translate each other, or none."""
    if not (english and target):
        return []
    ratio = sum(english) / sum(target)
    # For so many sentences of each side: the cost of their best matching, and where its last group starts.
    best = {(0, 0): (0.0, (0, 0))}
    for start in itertools.product(range(len(english)), range(len(target))):
        if start not in best:
            continue
        for (across, down), prior in _PRIORS.items():
            end = start[0] + across, start[1] + down
            if end[0] <= len(english) and end[1] <= len(target):
                left, right = sum(english[start[0] : end[0]]), ratio * sum(target[start[1] : end[1]])
                cost = best[start][0] + (left - right) ** 2 / (_VARIANCE * (left + right)) - math.log(prior)
                if end not in best or cost < best[end][0]:
                    best[end] = cost, start
    groups: Groups = []
    end = len(english), len(target)
    while end in best and end != (0, 0):
        start = best[end][1]
        groups.append((slice(start[0], end[0]), slice(start[1], end[1])))
        end = start
    return groups[::-1]


def _learn(lines: Iterable[Sentence]) -> Splitter:
    return learn_splitter("\n".join(text_in(line) for line in lines if is_running_text(line)))


def _for_paragraphs(splitter: Splitter) -> Splitter:
    """Return a splitter that ends sentences at final marks only, since other cuts would differ between the sides."""
    return replace(splitter, sentence_per_line=False, longest=MAX_WORDS)


def _sentences(line: Sentence, splitter: Splitter) -> list[str]:
    """Return the text of each sentence, with the space after it. Only running text has any."""
    if not (line and is_running_text(line)):
        return []
    sentences = split_text(text_in(line), splitter)
    return [text_in(sentence) + " " * ("SpaceAfter=No" not in sentence.misc[-1]) for sentence in sentences]


def _part(line: Sentence, texts: Sequence[str], number: int, splitter: Splitter) -> Sentence:
    return as_sentence("".join(texts), splitter, f"{line.sent_id or line.line}.{number}", line.file, line.line)
