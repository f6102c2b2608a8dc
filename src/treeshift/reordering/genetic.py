"""CURSOR's Algorithm 1, run on many sentences at a time."""

import threading
import zlib
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from tqdm import tqdm

from treeshift.lm.model import TagModel
from treeshift.lm.prefixes import PrefixScorer
from treeshift.reordering.linearisation import parents_or_none, projective_order, top_down
from treeshift.reordering.operators import Stream, cross, mutate, uniform
from treeshift.runtime.bounds import Chance, Count, Natural
from treeshift.runtime.compiling import compiled
from treeshift.runtime.devices import map_over_cores
from treeshift.treebank.arrays import Bools, Floats, Forest, Ints
from treeshift.treebank.batching import length_batches

# How many LM steps a batch of sentences may ask for. The scorer keeps a state for each.
_BATCH_STEPS = {"cpu": 500_000, "cuda": 3_000_000}


@dataclass(frozen=True, kw_only=True)
class Settings:
    population: Count
    generations: Natural
    mutation_rate: Chance
    top_k: Count


class Result(NamedTuple):
    forest: Forest
    """Each sentence's `top_k` best distinct orders in a row, or as many as were found."""
    fitness: Floats
    """`[generation, sentence, 2]`: the log-likelihood of the best individual, and the population's mean."""


class _Trees(NamedTuple):
    """A batch as the operators want it, with numbers that count from each sentence's start."""

    offsets: Ints
    parents: Ints
    firsts: Ints
    sizes: Ints
    streams: Stream


def search(forest: Forest, model: TagModel, settings: Settings, seed: int, quantised: bool = False) -> Result:
    """Reorder each tree to suit `model`. A sentence's result depends on its tags, its tree and the seed alone.

    `quantised` scores with 8-bit products, on the CPU only.
    """
    forest = forest.reordered(projective_order(forest))
    individuals = settings.population * (settings.generations + 1)
    device = model.output.weight.device
    batches = length_batches(forest.lengths, _BATCH_STEPS[device.type] // individuals)

    top_k = min(settings.top_k, individuals)
    best = np.empty((top_k, len(forest.tags)), np.int64)
    found = np.empty((len(forest), top_k), np.bool_)
    fitness = np.empty((settings.generations + 1, len(forest), 2))

    @cache
    def scorer_of(thread: int) -> PrefixScorer:
        """Kept from batch to batch, since fresh memory is slow to touch."""
        words = max(int(forest.lengths[batch].sum()) for batch in batches)
        return PrefixScorer(model, individuals * words, quantised)

    def search_batch(batch: Ints) -> None:
        trees = forest.select(batch)
        orders, scores, fitness[:, batch] = _evolve(trees, scorer_of(threading.get_ident()), settings, seed)
        best[:, forest.words_of(batch)], found[batch] = _best_distinct(orders, scores, trees.offsets, top_k)

    list(tqdm(map_over_cores(search_batch, batches, device), "Reordering", len(batches), leave=False, disable=None))

    sentences, ranks = found.nonzero()
    copies = forest.select(sentences)
    order = copies.starts + best[np.repeat(ranks, copies.lengths), forest.words_of(sentences)]
    return Result(copies.reordered(order), fitness)


def _evolve(forest: Forest, scorer: PrefixScorer, settings: Settings, seed: int) -> tuple[Ints, Floats, Floats]:
    """Every individual ever born `[individual, word]`, their scores `[sentence, individual]`, and the curve."""
    trees, size = _trees(forest, seed), settings.population
    orders = np.empty((size * (settings.generations + 1), len(forest.tags)), np.int64)
    scores = np.empty((len(forest), len(orders)))
    alive = np.empty((len(forest), 0), np.int64)
    alive_scores = np.empty((len(forest), 0))
    curve = []
    scorer.forget()
    for born in np.arange(len(orders)).reshape(-1, size):
        children = orders[born[0] : born[-1] + 1]
        if alive.size:
            softmax = np.exp(alive_scores - alive_scores[:, :1]).cumsum(1)
            _breed(children, orders, alive, softmax / softmax[:, -1:], settings.mutation_rate, *trees)
        else:
            _found(children, *trees)
        scores[:, born] = scorer.score(forest.tags[forest.starts + children], forest.offsets).T
        pool = np.hstack([alive, np.broadcast_to(born, (len(forest), size))])
        ranking = np.argsort(-np.take_along_axis(scores, pool, 1), kind="stable")
        alive = np.take_along_axis(pool, ranking[:, :size], 1)
        alive_scores = np.take_along_axis(scores, alive, 1)
        curve.append(np.stack([alive_scores[:, 0], alive_scores.mean(1)], -1))
    return orders, scores, np.stack(curve)


def _trees(forest: Forest, seed: int) -> _Trees:
    parents = parents_or_none(forest)
    sizes = top_down(parents)[1]
    on_the_left = (parents >= 0) & ~forest.follows_head
    left_words = np.bincount(parents[on_the_left], sizes[on_the_left], len(parents)).astype(np.int64)
    firsts = np.arange(len(parents)) - forest.starts - left_words
    content = np.stack([forest.tags, forest.heads], 1)
    hashes = [zlib.crc32(content[start:end].data) for start, end in pairwise(forest.offsets.tolist())]
    streams = np.array(hashes, np.uint64) ^ np.random.SeedSequence(seed).generate_state(1, np.uint64)
    return _Trees(forest.offsets, forest.heads - 1, firsts, sizes, streams)


@compiled
def _found(children: Ints, offsets: Ints, parents: Ints, firsts: Ints, sizes: Ints, streams: Stream) -> None:
    for sentence in range(len(streams)):
        words, stream = slice(offsets[sentence], offsets[sentence + 1]), streams[sentence:]
        for child in children:
            for place in range(words.stop - words.start):
                child[words.start + place] = place
            mutate(child[words], parents[words], firsts[words], sizes[words], stream)


@compiled
def _breed(
    children: Ints,
    orders: Ints,
    alive: Ints,
    cumulative_chances: Floats,
    mutation_rate: float,
    offsets: Ints,
    parents: Ints,
    firsts: Ints,
    sizes: Ints,
    streams: Stream,
) -> None:
    for sentence in range(len(streams)):
        words, stream = slice(offsets[sentence], offsets[sentence + 1]), streams[sentence:]
        for child in children:
            first = orders[alive[sentence, _draw(cumulative_chances[sentence], stream)]]
            second = orders[alive[sentence, _draw(cumulative_chances[sentence], stream)]]
            cross(child[words], first[words], second[words], firsts[words], sizes[words], stream)
            if uniform(stream) < mutation_rate:
                mutate(child[words], parents[words], firsts[words], sizes[words], stream)


@compiled
def _draw(cumulative_chances: Floats, stream: Stream) -> int:
    point, index = uniform(stream), 0
    while cumulative_chances[index] <= point:
        index += 1
    return index


def _best_distinct(orders: Ints, scores: Floats, offsets: Ints, count: int) -> tuple[Ints, Bools]:
    """The best orders `[rank, word]`, and which ranks were filled `[sentence, rank]`."""
    best = np.zeros((count, orders.shape[1]), np.int64)
    found = np.empty((len(scores), count), np.bool_)
    lengths, words = np.diff(offsets), np.arange(orders.shape[1])
    for rank in range(count):
        found[:, rank] = scores.max(1) > -np.inf
        best[rank] = orders[np.repeat(scores.argmax(1), lengths), words]
        if rank + 1 < count:
            scores = np.where(np.logical_or.reduceat(orders != best[rank], offsets[:-1], 1).T, scores, -np.inf)
    return best, found
