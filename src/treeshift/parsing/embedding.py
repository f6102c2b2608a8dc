"""Turn a batch into the encoder's input."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from treeshift.parsing.dataset import Batch
from treeshift.parsing.embedders.checkpoint import Checkpoint
from treeshift.parsing.embedders.transformer import WordEncoder


@dataclass(frozen=True)
class Inputs:
    """What a network reads of each word, and at which sizes."""

    tag_size: int  # 0 for a parser that reads no tags, and predicts them instead
    vector_size: int = 0
    projection: int = 0  # 0 passes the vectors on as they are
    word_dropout: float = 0.0
    tuned: Checkpoint | None = None  # the pretrained encoder that is trained along, if any
    # The rest is for a network that reads clues. It reads tags where they are given, and predicts them too.
    letter_size: int = 0
    ngram_buckets: int = 0
    encoder_sizes: tuple[int, ...] = ()
    feature_dropout: float = 0.0

    @property
    def reads_clues(self) -> bool:
        return bool(self.letter_size)


class Embedding(nn.Module):
    def __init__(self, tags: int, inputs: Inputs) -> None:
        super().__init__()
        self.inputs = inputs
        self.size = inputs.tag_size + (inputs.projection or inputs.vector_size)
        self.tags = nn.Embedding(tags, inputs.tag_size) if inputs.tag_size else None
        self.pretrained = WordEncoder(inputs.tuned).train() if inputs.tuned else None
        self.project = nn.Linear(inputs.vector_size, inputs.projection) if inputs.projection else None
        self.root = nn.Parameter(torch.randn(self.size))

    def forward(self, batch: Batch) -> Tensor:
        """Return `[batch, 1 + word, size]`, with the root at 0."""
        parts = [self.tags(batch.tags)] if self.tags else []
        if self.inputs.vector_size:
            vectors = self._vectors(batch)
            parts.append(drop_words(vectors, self.inputs.word_dropout) if self.training else vectors)
        return torch.cat([self.root.expand(len(batch.mask), 1, -1), torch.cat(parts, -1)], 1)

    def _vectors(self, batch: Batch) -> Tensor:
        vectors = batch.vectors
        if self.pretrained:
            flat = self.pretrained(batch.forms)
            vectors = flat.new_zeros(*batch.mask.shape, flat.size(-1)).masked_scatter(batch.mask[..., None], flat)
        assert vectors is not None
        if not self.project:
            return vectors.to(self.root.dtype)
        projected: Tensor = self.project(nn.functional.layer_norm(vectors, vectors.shape[-1:]).to(self.root.dtype))
        return projected


def drop_words(vectors: Tensor, rate: float) -> Tensor:
    """Zero whole words at random."""
    return vectors * (torch.rand_like(vectors[..., :1]) >= rate) if rate else vectors
