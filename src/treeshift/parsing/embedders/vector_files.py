"""A text's word vectors on disk, written a chunk at a time and read a batch at a time."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from tqdm import tqdm

from treeshift.parsing.dataset import Dataset
from treeshift.parsing.features import WordEmbedder
from treeshift.treebank.arrays import TreeArrays
from treeshift.treebank.batching import chunks
from treeshift.treebank.sentence import Sentence

_VECTORS, _MEAN = "vectors.npy", "mean.npy"


def write(embedder: WordEmbedder, sentences: Sequence[Sentence], folder: Path) -> None:
    words = sum(map(len, sentences))
    total = np.zeros(embedder.size)
    header = {"descr": "<f2", "fortran_order": False, "shape": (words, embedder.size)}
    with (folder / _VECTORS).open("wb") as file, tqdm(desc="Encoding", total=words, leave=False, disable=None) as bar:
        np.lib.format.write_array_header_1_0(file, header)
        for chunk in chunks(sentences):
            vectors = embedder.vectors([sentence.forms for sentence in chunk])
            file.write(vectors.tobytes())
            total += torch.from_numpy(vectors).sum(0, dtype=torch.float32).numpy()
            bar.update(len(vectors))
    np.save(folder / _MEAN, (total / words).astype(np.float32))


def dataset(folder: Path, trees: TreeArrays, centred: bool) -> Dataset:
    return Dataset(trees, folder / _VECTORS, np.load(folder / _MEAN) if centred else None)
