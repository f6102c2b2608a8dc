"""A word's letters, in the Latin alphabet so that related words match across scripts."""

import functools
import zlib

from anyascii import anyascii

NGRAMS = 14  # for each word


@functools.lru_cache(2**17)
def romanised(form: str) -> str:
    return anyascii(form).lower()


def ngram_hashes(form: str) -> list[int]:
    """Return hashes of the word, of its first and last 1 to 4 letters, and of some inner 4-grams. 0 is padding."""
    word = f"<{romanised(form)}>"
    edges = [part for size in (2, 3, 4, 5) for part in (word[:size], word[-size:])]
    inner = [word[start : start + 4] for start in range(1, min(len(word) - 4, NGRAMS - len(edges)))]
    hashes = [zlib.crc32(ngram.encode()) >> 1 | 1 << 30 for ngram in (word, *edges, *inner)]
    return hashes + [0] * (NGRAMS - len(hashes))
