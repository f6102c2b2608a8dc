"""The default aligner: link words whose vectors are alike, and whose neighbours are linked nearby."""

import functools
from collections.abc import Sequence

import numpy as np

from treeshift.parsing.features import WordEmbedder
from treeshift.projection.pairs import Links, Pair
from treeshift.projection.rules.packs import Pack
from treeshift.projection.rules.rewriting import Pseudo
from treeshift.projection.rules.words import FUNCTION_TAGS, PUNCTUATION, Listed, look_up
from treeshift.treebank.arrays import Floats, offsets_of

# All in units of cosine, and chosen on the first half of PUD.
_TEMPERATURE = 0.05
_MISMATCH = 0.15  # the cost of linking a function word to a content word, or either to punctuation
_SUPPORT = 0.3  # the gain from a neighbour whose translation is the next word
_DECAY = 0.6  # that gain's factor for each further word
_WRONG_SIDE = 0.2  # its factor where the translation lies on the other side than in E′
_ADJACENT = 0.3  # the weight of a neighbour in the string, against one in the tree
_FIRST_LINK = 0.2
_FURTHER_LINK = 0.1
_ROUNDS = 2


class Similarity:
    """The encoder reads the real English, and each word of E′ takes the vector of its origin."""

    batch_words = 25_000

    def __init__(self, embedder: WordEmbedder) -> None:
        self._vectors = functools.lru_cache(2)(embedder.vectors)  # a batch may be aligned again under another pack

    def align(self, pairs: Sequence[Pair], pseudo: Sequence[Pseudo], pack: Pack) -> list[Links]:
        english = self._encode(tuple(pair.english.forms for pair in pairs))
        target = self._encode(tuple(pair.target.forms for pair in pairs))
        return [
            _link(_unit(left) @ _unit(right).T, rewritten, pair, pack) if pair.english and pair.target else []
            for pair, rewritten, left, right in zip(pairs, pseudo, english, target, strict=True)
        ]

    def _encode(self, sentences: tuple[tuple[str, ...], ...]) -> list[Floats]:
        return list(np.split(self._vectors(sentences), offsets_of(list(map(len, sentences)))[1:-1]))


def _unit(vectors: Floats) -> Floats:
    """Less the sentence's mean, which mostly says what language it is in. The + 1 leaves a lone word a direction."""
    vectors = vectors.astype(np.float32)
    centred = vectors - vectors.sum(0) / (len(vectors) + 1)
    unit: Floats = centred / (np.linalg.norm(centred, axis=1, keepdims=True) + 1e-9)
    return unit


def _link(cosines: Floats, pseudo: Pseudo, pair: Pair, pack: Pack) -> Links:
    listed = look_up(pair.target.forms, pack)
    alike = np.full((len(pseudo.tree), len(listed)), -1.0)
    for word, origin in enumerate(pseudo.origins):
        if origin and word not in pseudo.placeholders:
            alike[word] = cosines[list(origin)].max(0)
    tags = pseudo.tree.upos
    mismatch = np.not_equal.outer([tag == "PUNCT" for tag in tags], [entry is PUNCTUATION for entry in listed])
    if pack.attachments:
        content = [tag != "PUNCT" and tag not in FUNCTION_TAGS for tag in tags]
        mismatch |= np.not_equal.outer(content, [entry is None for entry in listed])
    alike -= _MISMATCH * mismatch
    return _choose(alike, _with_support(alike, pseudo.tree.heads), listed)


def _with_support(alike: Floats, heads: Sequence[int]) -> Floats:
    """`[word of E′, target word]`. This is where the word order of E′ counts."""
    arcs = np.equal.outer(heads, np.arange(1, len(heads) + 1))
    neighbours = (arcs | arcs.T) + _ADJACENT * (np.eye(len(heads), k=1) + np.eye(len(heads), k=-1))
    neighbours /= np.sqrt(np.maximum(neighbours.sum(1, keepdims=True), 1))
    earlier, later = np.tril(neighbours), np.triu(neighbours)
    steps = np.arange(alike.shape[1]) - np.arange(alike.shape[1])[:, None]
    ahead = np.where(steps > 0, 1, _WRONG_SIDE) * (steps != 0) * _DECAY ** (np.abs(steps) - 1.0)
    scores = alike
    for _ in range(_ROUNDS):
        weights = np.exp(scores / _TEMPERATURE)
        probabilities = weights / np.sqrt(weights.sum(0) * weights.sum(1, keepdims=True))
        scores = alike + _SUPPORT * (earlier @ probabilities @ ahead + later @ probabilities @ ahead.T)
    return scores


def _choose(alike: Floats, scores: Floats, listed: Listed) -> Links:
    """One to one, the best first. A content word that is left over may then share the link of the word next to it."""
    source_of: dict[int, int] = {}
    taken = set()
    candidates = np.flatnonzero(scores > _FIRST_LINK)
    for index in candidates[np.argsort(-scores.ravel()[candidates], kind="stable")].tolist():
        source, target = divmod(index, len(listed))
        if source not in taken and target not in source_of:
            taken.add(source)
            source_of[target] = source
    further = [
        (source, target)
        for target, source in enumerate(alike.argmax(0).tolist())
        if not (target in source_of or listed[target])
        and alike[source, target] > _FURTHER_LINK
        and source in (source_of.get(target - 1), source_of.get(target + 1))
    ]
    return sorted([(source, target) for target, source in source_of.items()] + further)
