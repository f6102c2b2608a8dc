"""Small trees for tests, and the enumerations that serve as oracles."""

import itertools

import numpy as np

from treeshift.treebank.arrays import TreeArrays, Vocabulary
from treeshift.treebank.sentence import UPOS, Sentence

RELATIONS = ("nsubj", "obj", "amod", "case", "advmod", "conj", "punct")
VOCABULARY = Vocabulary(UPOS, ("root", *sorted(RELATIONS)))


def tree(heads, upos=None, deprels=None, forms=None):
    forms = forms or [f"w{word}" for word in range(1, len(heads) + 1)]
    deprels = deprels or ["obj" if head else "root" for head in heads]
    return Sentence.of(forms, upos or ["NOUN"] * len(heads)).with_tree(heads, deprels)


def random_tree(rng, length):
    """Any tree, crossing arcs included."""
    words = rng.permutation(length).tolist()
    heads = [0] * length
    for place, word in enumerate(words[1:], 1):
        heads[word] = words[rng.integers(place)] + 1
    deprels = [str(rng.choice(RELATIONS)) if head else "root" for head in heads]
    return tree(heads, rng.choice(UPOS, length).tolist(), deprels)


def random_trees(seed, count, longest=12):
    rng = np.random.default_rng(seed)
    return [random_tree(rng, rng.integers(1, longest + 1)) for _ in range(count)]


def arrays_of(trees):
    return TreeArrays.of_trees(trees, VOCABULARY)


def ancestors(heads, word):
    """0-based, from the word itself up; on a cycle, cut off after more steps than there are words."""
    path = [word]
    while heads[path[-1]] and len(path) <= len(heads):
        path.append(heads[path[-1]] - 1)
    return path


def is_tree(heads):
    return list(heads).count(0) == 1 and all(len(ancestors(heads, word)) <= len(heads) for word in range(len(heads)))


def all_trees(length):
    return [heads for heads in itertools.product(range(length + 1), repeat=length) if is_tree(heads)]


def keeps_subtrees_contiguous(heads, order):
    places = [[] for _ in heads]
    for place, word in enumerate(order):
        for ancestor in ancestors(heads, word):
            places[ancestor].append(place)
    return sorted(order) == list(range(len(heads))) and all(p[-1] - p[0] + 1 == len(p) for p in places)


def all_orders(heads):
    return [order for order in itertools.permutations(range(len(heads))) if keeps_subtrees_contiguous(heads, order)]


def tag_model(layers=2):
    """Untrained, with weights large enough to tell orders apart."""
    import torch

    from treeshift.lm.model import LMConfig, TagModel

    torch.manual_seed(0)
    sizes = {"tag_size": 8, "hidden": 16, "layers": layers, "batch_words": 1, "max_epochs": 1, "patience": 1}
    settings = LMConfig(dropout=0.0, rate=0.1, **sizes)
    model = TagModel(len(UPOS), settings).eval()
    for weight in model.parameters():
        torch.nn.init.normal_(weight, std=0.6)
    return model
