"""A text's word vectors in the cache, written a chunk at a time and read a batch at a time."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from tqdm import tqdm

from treeshift.parsing.dataset import Dataset, Forms
from treeshift.parsing.embedders import Vectors, WordEmbedder
from treeshift.runtime.cache import Cache
from treeshift.treebank.batching import chunks

_VECTORS, _MEAN = "vectors.npy", "mean.npy"


def with_vectors(dataset: Dataset, embedder: WordEmbedder, cache: Cache) -> Dataset:
    """Return the dataset with vectors in place of its forms, centred on their own mean if the embedder asks for it."""
    assert dataset.forms is not None
    folder = cache.folder("features", _write_vectors, embedder, dataset.forms)
    mean = np.load(folder / _MEAN) if embedder.centred else None
    return replace(dataset, vectors=folder / _VECTORS, mean=mean, forms=None)


def cached_vectors(embedder: WordEmbedder, forms: Forms, cache: Cache) -> Vectors:
    """Return `[word, size]`, in memory."""
    vectors: Vectors = np.load(cache.folder("features", _write_vectors, embedder, forms) / _VECTORS)
    return vectors


def _write_vectors(embedder: WordEmbedder, forms: Forms, folder: Path) -> None:
    words = sum(map(len, forms.sentences))
    total = np.zeros(embedder.size)
    header = {"descr": "<f2", "fortran_order": False, "shape": (words, embedder.size)}
    with (folder / _VECTORS).open("wb") as file, tqdm(desc="Encoding", total=words, leave=False, disable=None) as bar:
        np.lib.format.write_array_header_1_0(file, header)
        for chunk in chunks(forms.sentences):
            vectors = embedder.vectors(chunk)
            file.write(vectors.tobytes())
            total += torch.from_numpy(vectors).sum(0, dtype=torch.float32).numpy()
            bar.update(len(vectors))
    np.save(folder / _MEAN, (total / words).astype(np.float32))
