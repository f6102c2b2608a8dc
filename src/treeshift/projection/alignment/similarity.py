"""The default aligner: link words whose vectors are alike, and whose neighbours are linked nearby."""

import functools
from collections.abc import Sequence

import numpy as np

from treeshift.parsing.features import WordEmbedder
from treeshift.projection.config import ProjectionConfig, SimilarityConfig
from treeshift.projection.pairs import Links, Pair
from treeshift.projection.rules.packs import Pack
from treeshift.projection.rules.rewriting import Pseudo
from treeshift.projection.rules.words import FUNCTION_TAGS, PUNCTUATION, Listed, look_up
from treeshift.treebank.arrays import Floats, offsets_of


class Similarity:
    """The encoder reads the real English, and each word of E′ takes the vector of its origin."""

    batch_words = 25_000

    def __init__(self, embedder: WordEmbedder) -> None:
        self._vectors = functools.lru_cache(2)(embedder.vectors)  # a batch may be aligned again under another pack

    def align(
        self, pairs: Sequence[Pair], pseudo: Sequence[Pseudo], pack: Pack, config: ProjectionConfig
    ) -> list[Links]:
        english = self._encode(tuple(pair.english.forms for pair in pairs))
        target = self._encode(tuple(pair.target.forms for pair in pairs))
        return [
            _link(_unit(left) @ _unit(right).T, rewritten, pair, pack, config.similarity)
            if pair.english and pair.target
            else []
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


def _link(cosines: Floats, pseudo: Pseudo, pair: Pair, pack: Pack, config: SimilarityConfig) -> Links:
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
    alike -= config.mismatch_cost * mismatch
    return _choose(alike, _with_support(alike, pseudo.tree.heads, config), listed, config)


def _with_support(alike: Floats, heads: Sequence[int], config: SimilarityConfig) -> Floats:
    """`[word of E′, target word]`. This is where the word order of E′ counts."""
    arcs = np.equal.outer(heads, np.arange(1, len(heads) + 1))
    neighbours = (arcs | arcs.T) + config.adjacent_weight * (np.eye(len(heads), k=1) + np.eye(len(heads), k=-1))
    neighbours /= np.sqrt(np.maximum(neighbours.sum(1, keepdims=True), 1))
    earlier, later = np.tril(neighbours), np.triu(neighbours)
    steps = np.arange(alike.shape[1]) - np.arange(alike.shape[1])[:, None]
    ahead = (
        np.where(steps > 0, 1, config.wrong_side_factor) * (steps != 0) * config.support_decay ** (np.abs(steps) - 1.0)
    )
    scores = alike
    for _ in range(config.rounds):
        weights = np.exp(scores / config.temperature)
        probabilities = weights / np.sqrt(weights.sum(0) * weights.sum(1, keepdims=True))
        scores = alike + config.support * (earlier @ probabilities @ ahead + later @ probabilities @ ahead.T)
    return scores


def _choose(alike: Floats, scores: Floats, listed: Listed, config: SimilarityConfig) -> Links:
    """One to one, the best first. A content word that is left over may then share the link of the word next to it."""
    source_of: dict[int, int] = {}
    taken = set()
    candidates = np.flatnonzero(scores > config.first_link_threshold)
    for index in candidates[np.argsort(-scores.ravel()[candidates], kind="stable")].tolist():
        source, target = divmod(index, len(listed))
        if source not in taken and target not in source_of:
            taken.add(source)
            source_of[target] = source
    further = [
        (source, target)
        for target, source in enumerate(alike.argmax(0).tolist())
        if not (target in source_of or listed[target])
        and alike[source, target] > config.further_link_threshold
        and source in (source_of.get(target - 1), source_of.get(target + 1))
    ]
    return sorted([(source, target) for target, source in source_of.items()] + further)
