"""A parser's network: embedding, encoder, decoder and labeler."""

from dataclasses import dataclass
from typing import ClassVar

from torch import Tensor, nn

from treeshift.parsing.clue_embedding import ClueEmbedding
from treeshift.parsing.dataset import Batch
from treeshift.parsing.embedding import Embedding, Inputs
from treeshift.parsing.layers import Labeler
from treeshift.runtime import plugins
from treeshift.runtime.bounds import Count, Fraction
from treeshift.treebank.arrays import UNKNOWN, Vocabulary

ENCODERS = "treeshift.parsing.encoders"
DECODERS = "treeshift.parsing.decoders"
FEATURES = "treeshift.parsing.features"

_UNLISTED_PENALTY = 100.0


@dataclass(frozen=True, kw_only=True)
class EncoderConfig:
    name: str
    dropout: Fraction


@dataclass(frozen=True, kw_only=True)
class DecoderConfig:
    name: str
    dropout: Fraction
    label_size: Count
    scores_arcs: ClassVar[bool] = False
    """Whether the decoder has `arc_scores`, which ensembles and constraints need."""


class Encoder(nn.Module):
    """`forward(inputs, mask)` maps `[batch, 1 + word, input_size]` to `[batch, 1 + word, size]`."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.size = size


class Decoder(nn.Module):
    """`encoded` is `[batch, 1 + word, size]` with the root at 0, and `mask` is `[batch, word]`."""

    def loss(self, encoded: Tensor, batch: Batch) -> Tensor:
        """Return the negative log-likelihood of the batch's heads, summed."""
        raise NotImplementedError

    def heads(self, encoded: Tensor, mask: Tensor) -> Tensor:
        """Return `[batch, word]`: a single-rooted tree for each sentence, and 0 on padding."""
        raise NotImplementedError

    def quick_heads(self, encoded: Tensor, mask: Tensor) -> Tensor:
        """Like `heads`, for the dev set after each epoch, where a cheaper search will do."""
        return self.heads(encoded, mask)

    def arc_scores(self, encoded: Tensor, mask: Tensor) -> Tensor:
        """Return `[batch, dependent, 1 + head]`: the log-probability of each head."""
        raise NotImplementedError


@dataclass(frozen=True)
class Architecture:
    inputs: Inputs
    encoder: EncoderConfig
    decoder: DecoderConfig


class Network(nn.Module):
    def __init__(self, architecture: Architecture, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.architecture = architecture
        encoder, decoder = architecture.encoder, architecture.decoder
        inputs = architecture.inputs
        self.embedding = (ClueEmbedding if inputs.reads_clues else Embedding)(len(vocabulary.tags), inputs)
        self.encoder: Encoder = plugins.find(ENCODERS, encoder.name).Encoder(self.embedding.size, encoder)
        self.decoder: Decoder = plugins.find(DECODERS, decoder.name).Decoder(self.encoder.size, decoder)
        self.labeler = Labeler(self.encoder.size, decoder.label_size, len(vocabulary.relations), decoder.dropout)
        predicts_tags = inputs.reads_clues or not inputs.tag_size
        self.tagger = nn.Linear(self.encoder.size, len(vocabulary.tags)) if predicts_tags else None

    @property
    def cache_key(self) -> object:
        """What identifies the network besides its weights."""
        return self.architecture, self.embedding.pretrained

    def encode(self, batch: Batch) -> Tensor:
        encoded: Tensor = self.encoder(self.embedding(batch), with_root(batch.mask))
        return encoded

    def tag_scores(self, encoded: Tensor, batch: Batch) -> Tensor:
        """Return `[batch, word, tag]`. A word that is in the word list can have only its listed tags."""
        assert self.tagger
        scores: Tensor = self.tagger(encoded[:, 1:]).float()
        if batch.clues is None:
            return scores
        listed = batch.clues.listed
        return scores - _UNLISTED_PENALTY * (listed.any(-1, keepdim=True) & ~listed)

    def loss(self, batch: Batch) -> Tensor:
        """Return the mean over words of the losses for heads, relations and tags. What is unknown has none."""
        encoded = self.encode(batch)
        loss = self.decoder.loss(encoded, batch)
        relation_scores = self.labeler(encoded, batch.heads.clamp(min=0))
        loss = loss + _cross_entropy(relation_scores, batch.relations, batch.mask & (batch.heads != UNKNOWN))
        if self.tagger:
            loss = loss + _cross_entropy(self.tagger(encoded[:, 1:]), batch.tags, batch.mask)
        return loss / batch.mask.sum()


def with_root(mask: Tensor) -> Tensor:
    return nn.functional.pad(mask, (1, 0), value=True)


def _cross_entropy(scores: Tensor, gold: Tensor, mask: Tensor) -> Tensor:
    gold = gold.where(mask, UNKNOWN).flatten()
    return nn.functional.cross_entropy(scores.flatten(0, 1), gold, ignore_index=UNKNOWN, reduction="sum")
