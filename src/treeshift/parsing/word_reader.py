"""Read the clues off sentences of one language."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
import torch
from safetensors.numpy import load_file

from treeshift.parsing.clues.spelling import ngram_hashes
from treeshift.parsing.clues.statistics import TextStatistics
from treeshift.parsing.clues.table import ClueTable
from treeshift.parsing.dataset import Forms
from treeshift.parsing.embedders import Vectors, WordEmbedder
from treeshift.parsing.embedders.vector_files import cached_vectors
from treeshift.runtime.cache import Cache
from treeshift.runtime.tensors import save_tensors
from treeshift.text.glosses import glosses_of
from treeshift.text.word_list import WordList
from treeshift.treebank.arrays import Bools, Floats
from treeshift.treebank.sentence import BLANK, Sentence

_FILE = "language.safetensors"


class View(NamedTuple):
    """One encoder's reading of the language."""

    embedder: WordEmbedder
    mean: Floats
    weight: float = 1.0
    reads_glosses: bool = False
    """If so, a word that has a gloss is replaced by it."""


@dataclass(frozen=True)
class WordReader:
    """All that a parser knows of its language besides its weights."""

    views: Sequence[View]
    statistics: TextStatistics
    word_list: WordList

    def table(self, sentences: Sequence[Sentence], tags: Sequence[str], cache: Cache | None = None) -> ClueTable:
        """Return the clues to the sentences' words. `tags` are the vocabulary's. With `cache`, vectors are kept."""
        forms = [sentence.forms for sentence in sentences]
        words = [form for sentence in forms for form in sentence]
        places: dict[str, int] = {}
        types = np.array([places.setdefault(form, len(places)) for form in words])
        vectors = []
        for view in self.views:
            read = with_glosses(sentences, self.word_list) if view.reads_glosses else forms
            raw = cached_vectors(view.embedder, Forms(read), cache) if cache else view.embedder.vectors(read)
            vectors.append(normalised(raw, view.mean))
        return ClueTable(
            vectors=tuple(vectors),
            weights=tuple(view.weight for view in self.views),
            ngrams=ngram_hashes(places)[types],
            statistics=self.statistics.features(forms),
            shown=np.array([tag != BLANK for sentence in sentences for tag in sentence.upos]),
            listed=listed_tags(list(places), self.word_list, tags)[types],
            list_ranks=np.zeros(len(words), np.int64),
        )

    @property
    def exact(self) -> "WordReader":
        """The same reader, with its encoders in fp32."""
        return replace(self, views=[view._replace(embedder=view.embedder.exact) for view in self.views])

    def save(self, folder: Path) -> dict[str, Any]:
        """Put the arrays in a model's folder, and return the rest as JSON, but for the embedders."""
        arrays = vars(self.statistics) | {f"mean.{index}": view.mean for index, view in enumerate(self.views)}
        save_tensors({name: torch.tensor(array) for name, array in arrays.items()}, folder / _FILE)
        views = [{"weight": view.weight, "reads_glosses": view.reads_glosses} for view in self.views]
        return {"views": views, "word_list": self.word_list.to_json()}

    @classmethod
    def load(cls, folder: Path, description: dict[str, Any], embedders: Sequence[WordEmbedder]) -> Self:
        arrays = load_file(folder / _FILE)
        views = [
            View(embedder, arrays[f"mean.{index}"], **view)
            for index, (embedder, view) in enumerate(zip(embedders, description["views"], strict=True))
        ]
        statistics = TextStatistics(**{field.name: arrays[field.name] for field in fields(TextStatistics)})
        return cls(views, statistics, WordList.from_json(description["word_list"]))


def listed_tags(forms: Sequence[str], word_list: WordList, tags: Sequence[str]) -> Bools:
    """Return `[form, tag]`: whether the list gives the form this tag."""
    listed = np.zeros((len(forms), len(tags)), bool)
    if word_list:
        for row, form in zip(listed, forms, strict=True):
            if own := word_list.tags_of(form):
                row[:] = [tag in own for tag in tags]
    return listed


def with_glosses(sentences: Sequence[Sentence], word_list: WordList) -> list[tuple[str, ...]]:
    """Return the sentences' words, with its gloss in the place of each that has one."""
    return [
        tuple(gloss or form for gloss, form in zip(glosses_of(sentence, word_list), sentence.forms, strict=True))
        for sentence in sentences
    ]


def normalised(vectors: Vectors, mean: Floats) -> Vectors:
    """Subtract the language's mean vector, which mostly says what language it is, and scale each word alike."""
    centred = torch.from_numpy(vectors).float() - torch.tensor(mean)
    result: Vectors = torch.nn.functional.layer_norm(centred, centred.shape[1:]).half().numpy()
    return result
