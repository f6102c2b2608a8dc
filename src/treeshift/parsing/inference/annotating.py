"""Decode whole sentences, and write predictions into them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor

from treeshift.parsing.inference.constraints import Constraints
from treeshift.parsing.inference.decoding import LAST_RESORT, decode
from treeshift.parsing.inference.scores import Prediction, RelationTable, Scores
from treeshift.runtime.devices import map_over_cores
from treeshift.treebank.arrays import UNKNOWN, Floats, Ints, TreeArrays, Vocabulary
from treeshift.treebank.batching import length_batches, padded_words
from treeshift.treebank.sentence import BLANK, Sentence

_CONFIDENCE = "Confidence="
_BATCH_WORDS = 1500


def decode_sentences(
    sentences: Sequence[Sentence],
    vocabulary: Vocabulary,
    arcs: Sequence[Floats],
    relations: Sequence[Floats],
    tags: Sequence[Floats] | None = None,
    *,
    rules: bool = True,
) -> list[Sentence]:
    """Parse sentences from plain arrays of scores, one of each kind for each sentence. What is given stays.

    `arcs` are `[word, 1 + head]`. `relations` are `[word, 1 + head, relation]`, or `[word, relation]` if they are the
    same for all heads. `tags` are `[word, tag]`, and may be left out if every word has one. -inf is a last resort.
    """
    text = TreeArrays.of_text(sentences, vocabulary) if tags is None else partly_tagged(sentences, vocabulary)
    constraints = Constraints.of(sentences, text, rules)

    def decode_batch(batch: Ints) -> Prediction:
        words, mask = padded_words(text, batch)
        arc_scores = _padded([arcs[index] for index in batch], -np.inf)
        arc_scores.diagonal(1, 1, 2).fill_(-torch.inf)
        table = _padded([relations[index] for index in batch], 0)
        if table.ndim == arc_scores.ndim:
            table = table[:, :, None].expand(*arc_scores.shape, -1)
        tag_scores = None if tags is None else _padded([tags[index] for index in batch], 0)
        scores = Scores(torch.from_numpy(mask), arc_scores, RelationTable(table), tag_scores)
        return decode(scores, constraints.take(words))

    prediction = gathered(text, length_batches(text.lengths, _BATCH_WORDS), decode_batch, torch.device("cpu"))
    return annotated(sentences, prediction, constraints.vocabulary)


def partly_tagged(sentences: Sequence[Sentence], vocabulary: Vocabulary) -> TreeArrays:
    """Return the sentences' words, with -1 for each tag that is blank or not in the vocabulary."""
    ids = {tag: index for index, tag in enumerate(vocabulary.tags)}
    tags = np.array([ids.get(tag, UNKNOWN) for sentence in sentences for tag in sentence.upos], np.int64)
    return replace(TreeArrays.of_text(sentences, vocabulary, tagged=False), tags=tags)


def gathered(
    text: TreeArrays, batches: Sequence[Ints], decode_batch: Callable[[Ints], Prediction], device: torch.device
) -> Prediction:
    """Decode each batch of the text's sentences, and return flat arrays in the order of its words."""
    words_in_all = len(text.tags)
    columns: dict[str, np.ndarray] = {name: np.empty(words_in_all, np.int64) for name in ("tags", "heads", "relations")}
    for batch, prediction in zip(batches, map_over_cores(decode_batch, batches, device), strict=True):
        words, mask = padded_words(text, batch)
        for name, padded in prediction._asdict().items():
            if padded is not None:
                if name not in columns:
                    columns[name] = np.empty((words_in_all, *padded.shape[2:]), padded.dtype)
                columns[name][words[mask]] = padded[mask]
    return Prediction(**columns)


def annotated(sentences: Sequence[Sentence], prediction: Prediction, vocabulary: Vocabulary) -> list[Sentence]:
    """Return the sentences under a flat prediction. Its confidence, or the lack of one, replaces any in MISC."""
    heads = prediction.heads.tolist()
    deprels = np.array(vocabulary.relations, object)[prediction.relations].tolist()
    tags = np.array(vocabulary.tags, object)[prediction.tags].tolist()
    confidence = None if prediction.confidence is None else prediction.confidence.tolist()
    predictable = {BLANK, *vocabulary.tags}  # any other tag is the user's own, and stays
    parsed = []
    for sentence, (start, end) in zip(sentences, pairwise(np.cumsum([0, *map(len, sentences)]).tolist()), strict=True):
        result = sentence.with_tree(heads[start:end], deprels[start:end])
        if (predicted := tuple(tags[start:end])) != sentence.upos:
            upos = (new if old in predictable else old for old, new in zip(sentence.upos, predicted, strict=True))
            result = replace(result, upos=tuple(upos))
        if confidence is not None:
            result = replace(result, misc=tuple(map(_with_confidence, sentence.misc, confidence[start:end])))
        else:
            result = without_confidence(result)
        parsed.append(result)
    return parsed


def without_confidence(sentence: Sentence) -> Sentence:
    if _CONFIDENCE not in "".join(sentence.misc):
        return sentence
    return replace(sentence, misc=tuple(map(_with_confidence, sentence.misc)))


def _with_confidence(misc: str, confidence: float | None = None) -> str:
    items = [] if misc == BLANK else [item for item in misc.split("|") if not item.startswith(_CONFIDENCE)]
    if confidence is not None:
        items.append(f"{_CONFIDENCE}{confidence:.2f}")
    return "|".join(items) or BLANK


def _padded(arrays: Sequence[Floats], padding: float) -> Tensor:
    stacked = np.full((len(arrays), *np.max([array.shape for array in arrays], 0)), padding, np.float32)
    for slot, array in zip(stacked, arrays, strict=True):
        slot[tuple(map(slice, array.shape))] = np.maximum(array, LAST_RESORT)
    return torch.from_numpy(stacked)
