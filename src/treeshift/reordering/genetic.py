"""CURSOR's Algorithm 1, run on many sentences at a time."""

import threading
import zlib
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import torch
from tqdm import tqdm

from treeshift.lm.model import TagModel
from treeshift.lm.prefixes import PrefixScorer
from treeshift.reordering.linearisation import parents_or_none, projective_order, top_down
from treeshift.reordering.operators import Stream, cross, mutate, uniform
from treeshift.runtime.bounds import Count, Natural, Probability
from treeshift.runtime.compiling import compiled
from treeshift.runtime.devices import free_memory, map_over_cores
from treeshift.treebank.arrays import Bools, Floats, Ints, TreeArrays
from treeshift.treebank.batching import length_batches

# How many LM steps a batch of sentences may ask for. The scorer keeps a state for each.
_CPU_STEPS, _GPU_STEPS = 500_000, 3_000_000
_GPU_SHARE = 0.25  # of the free memory, for those states. Other jobs may be about to ask for theirs


@dataclass(frozen=True, kw_only=True)
class GeneticConfig:
    population: Count = 10
    generations: Natural = 10
    mutation_rate: Probability = 0.5
    top_k: Count = 1


class Result(NamedTuple):
    trees: TreeArrays
    """Each sentence's `top_k` best distinct orders in a row, or as many as were found."""
    fitness: Floats
    """`[generation, sentence, 2]`: the log-likelihood of the best individual, and the population's mean."""


class _Subtrees(NamedTuple):
    """A batch as the operators want it, with numbers that count from each sentence's start."""

    offsets: Ints
    parents: Ints
    firsts: Ints
    sizes: Ints
    streams: Stream


def search(trees: TreeArrays, model: TagModel, config: GeneticConfig, seed: int, quantised: bool = False) -> Result:
    """Reorder each tree to suit `model`. A sentence's result depends on its tags, its tree and the seed alone.

    `quantised` scores with 8-bit products, on the CPU only.
    """
    trees = trees.reordered(projective_order(trees))
    individuals = config.population * (config.generations + 1)
    device = model.output.weight.device
    batches = length_batches(trees.lengths, _batch_steps(model, device) // individuals)

    top_k = min(config.top_k, individuals)
    best = np.empty((top_k, len(trees.tags)), np.int64)
    found = np.empty((len(trees), top_k), np.bool_)
    fitness = np.empty((config.generations + 1, len(trees), 2))

    @cache
    def scorer_of(thread: int) -> PrefixScorer:
        """Return a thread's scorer, which is kept from batch to batch since fresh memory is slow to touch."""
        words = max(int(trees.lengths[batch].sum()) for batch in batches)
        return PrefixScorer(model, individuals * words, quantised)

    def search_batch(batch: Ints) -> None:
        selected = trees.select(batch)
        orders, scores, fitness[:, batch] = _evolve(selected, scorer_of(threading.get_ident()), config, seed)
        best[:, trees.words_of(batch)], found[batch] = _best_distinct(orders, scores, selected.offsets, top_k)

    list(tqdm(map_over_cores(search_batch, batches, device), "Reordering", len(batches), leave=False, disable=None))

    sentences, ranks = found.nonzero()
    copies = trees.select(sentences)
    order = copies.starts + best[np.repeat(ranks, copies.lengths), trees.words_of(sentences)]
    return Result(copies.reordered(order), fitness)


def _batch_steps(model: TagModel, device: torch.device) -> int:
    if device.type != "cuda":
        return _CPU_STEPS
    state_bytes = 2 * model.lstm.num_layers * model.lstm.hidden_size * model.output.weight.element_size()
    return min(_GPU_STEPS, int(_GPU_SHARE * free_memory(device) / state_bytes))


def _evolve(trees: TreeArrays, scorer: PrefixScorer, config: GeneticConfig, seed: int) -> tuple[Ints, Floats, Floats]:
    """Return every individual ever born `[individual, word]`, their scores `[sentence, individual]`, and the curve."""
    subtrees, size = _subtrees(trees, seed), config.population
    orders = np.empty((size * (config.generations + 1), len(trees.tags)), np.int64)
    scores = np.empty((len(trees), len(orders)))
    alive = np.empty((len(trees), 0), np.int64)
    alive_scores = np.empty((len(trees), 0))
    curve = []
    scorer.forget()
    for born in np.arange(len(orders)).reshape(-1, size):
        children = orders[born[0] : born[-1] + 1]
        if alive.size:
            softmax = np.exp(alive_scores - alive_scores[:, :1]).cumsum(1)
            _breed(children, orders, alive, softmax / softmax[:, -1:], config.mutation_rate, *subtrees)
        else:
            _first_generation(children, *subtrees)
        scores[:, born] = scorer.score(trees.tags[trees.starts + children], trees.offsets).T
        # The best of parents and children together survive.
        pool = np.hstack([alive, np.broadcast_to(born, (len(trees), size))])
        ranking = np.argsort(-np.take_along_axis(scores, pool, 1), kind="stable")
        alive = np.take_along_axis(pool, ranking[:, :size], 1)
        alive_scores = np.take_along_axis(scores, alive, 1)
        curve.append(np.stack([alive_scores[:, 0], alive_scores.mean(1)], -1))
    return orders, scores, np.stack(curve)


def _subtrees(trees: TreeArrays, seed: int) -> _Subtrees:
    parents = parents_or_none(trees)
    sizes = top_down(parents)[1]
    on_the_left = (parents >= 0) & ~trees.follows_head
    left_words = np.bincount(parents[on_the_left], sizes[on_the_left], len(parents)).astype(np.int64)
    firsts = np.arange(len(parents)) - trees.starts - left_words
    # A sentence's random numbers are seeded by its own content, so its batch makes no difference.
    content = np.stack([trees.tags, trees.heads], 1)
    hashes = [zlib.crc32(content[start:end].data) for start, end in pairwise(trees.offsets.tolist())]
    streams = np.array(hashes, np.uint64) ^ np.random.SeedSequence(seed).generate_state(1, np.uint64)
    return _Subtrees(trees.offsets, trees.heads - 1, firsts, sizes, streams)


@compiled
def _first_generation(children: Ints, offsets: Ints, parents: Ints, firsts: Ints, sizes: Ints, streams: Stream) -> None:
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
    cumulative_probabilities: Floats,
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
            first = orders[alive[sentence, _draw(cumulative_probabilities[sentence], stream)]]
            second = orders[alive[sentence, _draw(cumulative_probabilities[sentence], stream)]]
            cross(child[words], first[words], second[words], firsts[words], sizes[words], stream)
            if uniform(stream) < mutation_rate:
                mutate(child[words], parents[words], firsts[words], sizes[words], stream)


@compiled
def _draw(cumulative_probabilities: Floats, stream: Stream) -> int:
    point, index = uniform(stream), 0
    while cumulative_probabilities[index] <= point:
        index += 1
    return index


def _best_distinct(orders: Ints, scores: Floats, offsets: Ints, count: int) -> tuple[Ints, Bools]:
    """Return the best orders `[rank, word]`, and which ranks were filled `[sentence, rank]`."""
    best = np.zeros((count, orders.shape[1]), np.int64)
    found = np.empty((len(scores), count), np.bool_)
    lengths, words = np.diff(offsets), np.arange(orders.shape[1])
    for rank in range(count):
        found[:, rank] = scores.max(1) > -np.inf
        best[rank] = orders[np.repeat(scores.argmax(1), lengths), words]
        if rank + 1 < count:
            differs = np.logical_or.reduceat(orders != best[rank], offsets[:-1], 1).T
            scores = np.where(differs, scores, -np.inf)
    return best, found
