"""The default aligner: link words whose vectors are alike, and whose neighbours are linked nearby."""

import functools
from collections.abc import Sequence

import numpy as np

from treeshift.parsing.embedders import WordEmbedder
from treeshift.projection.config import ProjectionConfig, SimilarityConfig
from treeshift.projection.pairs import Links, Pair
from treeshift.projection.rules.packs import Pack
from treeshift.projection.rules.pseudo_english import PseudoEnglish
from treeshift.projection.rules.words import FUNCTION_TAGS, PUNCTUATION, Attachments, look_up
from treeshift.treebank.arrays import Floats, offsets_of


class SimilarityAligner:
    """Aligns by word vectors. The encoder reads the real English, and each word of E′ takes its origin's vector."""

    batch_words = 25_000

    def __init__(self, embedder: WordEmbedder) -> None:
        self._vectors = functools.lru_cache(2)(embedder.vectors)  # a batch may be aligned again under another pack

    def align(
        self, pairs: Sequence[Pair], pseudo: Sequence[PseudoEnglish], pack: Pack, config: ProjectionConfig
    ) -> list[Links]:
        english = self._encode(tuple(pair.english.forms for pair in pairs))
        target = self._encode(tuple(pair.target.forms for pair in pairs))
        links: list[Links] = [[] for _ in pairs]
        for index, pair in enumerate(pairs):
            if pair.english and pair.target:
                cosines = _normalise(english[index]) @ _normalise(target[index]).T
                links[index] = _link(cosines, pseudo[index], pair, pack, config.similarity)
        return links

    def _encode(self, sentences: tuple[tuple[str, ...], ...]) -> list[Floats]:
        return list(np.split(self._vectors(sentences), offsets_of(list(map(len, sentences)))[1:-1]))


def _normalise(vectors: Floats) -> Floats:
    """Subtract the sentence's mean, which mostly says what language it is in, and scale to length 1."""
    vectors = vectors.astype(np.float32)
    centred = vectors - vectors.sum(0) / (len(vectors) + 1)  # the + 1 leaves a lone word a direction
    unit: Floats = centred / (np.linalg.norm(centred, axis=1, keepdims=True) + 1e-9)
    return unit


def _link(cosines: Floats, pseudo: PseudoEnglish, pair: Pair, pack: Pack, config: SimilarityConfig) -> Links:
    """Align one pair, given the cosines `[English word, target word]`."""
    listed = look_up(pair.target.forms, pack)
    similarity = np.full((len(pseudo.tree), len(listed)), -1.0)
    for word, origin in enumerate(pseudo.origins):
        if origin and word not in pseudo.placeholders:
            similarity[word] = cosines[list(origin)].max(0)
    tags = pseudo.tree.upos
    mismatch = np.not_equal.outer([tag == "PUNCT" for tag in tags], [entry is PUNCTUATION for entry in listed])
    if pack.attachments:
        content = [tag != "PUNCT" and tag not in FUNCTION_TAGS for tag in tags]
        mismatch |= np.not_equal.outer(content, [entry is None for entry in listed])
    similarity -= config.mismatch_cost * mismatch
    return _choose_links(similarity, _with_support(similarity, pseudo.tree.heads, config), listed, config)


def _with_support(similarity: Floats, heads: Sequence[int], config: SimilarityConfig) -> Floats:
    """Raise the score of each link, `[word of E′, target word]`, if the word's neighbours are linked near its target.

    A neighbour counts for more if its translation lies on the same side as it does in E′. This is how the word order
    of E′ steers the alignment.
    """
    arcs = np.equal.outer(heads, np.arange(1, len(heads) + 1))
    adjacent = np.eye(len(heads), k=1) + np.eye(len(heads), k=-1)
    neighbours = (arcs | arcs.T) + config.adjacent_weight * adjacent  # [word of E′, its neighbour]
    neighbours /= np.sqrt(np.maximum(neighbours.sum(1, keepdims=True), 1))
    earlier, later = np.tril(neighbours), np.triu(neighbours)

    # [neighbour's translation, candidate]: the support from an earlier neighbour. Transposed, from a later one.
    positions = np.arange(similarity.shape[1])
    steps = positions - positions[:, None]
    side_factor = np.where(steps > 0, 1, config.wrong_side_factor) * (steps != 0)
    nearness = side_factor * config.support_decay ** (np.abs(steps) - 1.0)

    scores = similarity
    for _ in range(config.rounds):
        weights = np.exp(scores / config.temperature)
        # The geometric mean of a softmax over rows and one over columns.
        probabilities = weights / np.sqrt(weights.sum(0) * weights.sum(1, keepdims=True))
        scores = similarity + config.support * (earlier @ probabilities @ nearness + later @ probabilities @ nearness.T)
    return scores


def _choose_links(similarity: Floats, scores: Floats, listed: Attachments, config: SimilarityConfig) -> Links:
    """Link words one to one, the best first. A content word that is left over may then share its neighbour's link."""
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
        for target, source in enumerate(similarity.argmax(0).tolist())
        if not (target in source_of or listed[target])
        and similarity[source, target] > config.further_link_threshold
        and source in (source_of.get(target - 1), source_of.get(target + 1))
    ]
    return sorted([(source, target) for target, source in source_of.items()] + further)
