"""Choose the sentences that are most worth correcting."""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice

from treeshift.parsing.parser import Parser
from treeshift.text.word_list import folded
from treeshift.treebank.arrays import Floats
from treeshift.treebank.batching import thinned_to
from treeshift.treebank.overlap import fingerprint, fingerprints
from treeshift.treebank.sentence import Sentence

_CANDIDATE_WORDS = 20_000
_LENGTHS = range(4, 41)  # a shorter sentence shows little grammar, and a longer one is hard to correct
_REPEAT_WORTH = 0.5  # of a word's worth is left each time that it has been corrected


def suggest_sentences(
    parser: Parser, text: Sequence[Sentence], count: int, done: Sequence[Sentence] = ()
) -> list[Sentence]:
    """Return the sentences that teach most for each word corrected, the best first. Those `done` are skipped."""
    seen = fingerprints(done)
    distinct: dict[str, Sentence] = {}
    for sentence in text:
        distinct.setdefault(fingerprint(sentence), sentence)
    left = [sentence for key, sentence in distinct.items() if key not in seen]
    candidates = thinned_to(left, max(_CANDIDATE_WORDS, count * _LENGTHS.stop))
    return list(islice(by_worth(candidates, parser.confidences(candidates), done), count))


def by_worth(
    candidates: Sequence[Sentence], confidences: Sequence[Floats], done: Sequence[Sentence] = ()
) -> Iterator[Sentence]:
    """Yield the sentence whose words are worth most on average, then the best once that is corrected, and so on.

    A word is worth more the more of the parser's doubt falls on it over the whole text, and less once it is corrected.
    """
    words = [list(map(folded, sentence.forms)) for sentence in candidates]
    doubt: dict[str, float] = defaultdict(float)
    for forms, confidence in zip(words, confidences, strict=True):
        for form, sure in zip(forms, confidence.tolist(), strict=True):
            doubt[form] += 1 - sure
    corrected = Counter(folded(form) for sentence in done for form in sentence.forms)

    def rank(number: int) -> tuple[bool, float, int]:
        forms = words[number]
        worth = sum(math.log1p(doubt[form]) * _REPEAT_WORTH ** corrected[form] for form in dict.fromkeys(forms))
        return len(forms) not in _LENGTHS, -worth / len(forms), number

    # A sentence's worth only falls, so one whose fresh rank is still the best needs no others ranked anew.
    queue = sorted(map(rank, range(len(candidates))))
    while queue:
        fresh = rank(heapq.heappop(queue)[-1])
        if queue and fresh > queue[0]:
            heapq.heappush(queue, fresh)
        else:
            yield candidates[fresh[-1]]
            corrected.update(words[fresh[-1]])
