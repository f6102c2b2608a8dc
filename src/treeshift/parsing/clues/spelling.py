"""A word's letters, in the Latin alphabet so that an n-gram is about as long in any script."""

import functools
import zlib
from array import array
from collections.abc import Iterable

import numpy as np
from anyascii import anyascii
from numpy.typing import NDArray

NGRAMS = 14  # for each word


@functools.lru_cache(2**17)
def romanised(form: str) -> str:
    return anyascii(form).lower()


def ngram_hashes(forms: Iterable[str]) -> NDArray[np.int32]:
    """Return `[form, NGRAMS]`, with 0 for padding."""
    return np.frombuffer(bytearray().join(map(_hashes, forms)), np.int32).reshape(-1, NGRAMS)


@functools.lru_cache(2**16)
def _hashes(form: str) -> bytes:
    """Return 32-bit hashes of the word, of its first and last 1 to 4 letters, and of some inner 4-grams."""
    word = f"<{romanised(form)}>".encode()
    edges = (word[:2], word[-2:], word[:3], word[-3:], word[:4], word[-4:], word[:5], word[-5:])
    inner = [word[start : start + 4] for start in range(1, min(len(word) - 4, NGRAMS - len(edges)))]
    hashes = [crc >> 1 | 1 << 30 for crc in map(zlib.crc32, (word, *edges, *inner))]
    return array("i", hashes + [0] * (NGRAMS - len(hashes))).tobytes()
