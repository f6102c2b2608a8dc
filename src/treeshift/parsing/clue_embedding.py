"""Turn a batch's clues into the encoder's input, for a parser of any language."""

import torch
from torch import Tensor, nn

from treeshift.parsing.clues import statistics
from treeshift.parsing.clues.table import Clues
from treeshift.parsing.dataset import Batch
from treeshift.parsing.embedding import Inputs, drop_words
from treeshift.parsing.layers import SharedDropout

# Each n-gram is seen seldom, and so must learn faster. Under Adam, scaling its vector up does what a higher rate would.
_NGRAM_SCALE = 3.0


class ClueEmbedding(nn.Module):
    """Joins the weighted mean of the encoders' projected vectors, the letters, the statistics and any tags."""

    pretrained = None  # no encoder is fine-tuned

    def __init__(self, tags: int, inputs: Inputs) -> None:
        super().__init__()
        self.inputs = inputs
        self.size = inputs.projection + 2 * inputs.letter_size + inputs.tag_size
        self.projections = nn.ModuleList(nn.Linear(size, inputs.projection) for size in inputs.encoder_sizes)
        self.ngrams = nn.EmbeddingBag(inputs.ngram_buckets, inputs.letter_size, mode="sum")
        self.statistics = nn.Sequential(
            nn.Linear(statistics.FEATURES, 2 * inputs.letter_size),
            nn.GELU(),
            nn.Linear(2 * inputs.letter_size, inputs.letter_size),
        )
        self.tags = nn.Linear(2 * tags, inputs.tag_size, bias=False)  # the word's own tag, and those that are listed
        self.root = nn.Parameter(0.3 * torch.randn(self.size))
        self.dropout = SharedDropout(inputs.feature_dropout)
        nn.init.normal_(self.ngrams.weight, std=0.05 / _NGRAM_SCALE)
        nn.init.normal_(self.tags.weight, std=0.7)

    def forward(self, batch: Batch) -> Tensor:
        """Return `[batch, 1 + word, size]`, with the root at 0."""
        clues = batch.clues
        assert clues is not None
        parts = [
            self._drop_words(self._vectors(clues)),
            self._drop_words(self._letters(clues.ngrams)),
            self.statistics(clues.statistics.to(self.root.dtype)),
            self._tags(batch.tags, clues),
        ]
        return torch.cat([self.root.expand(len(batch.mask), 1, -1), self.dropout(torch.cat(parts, -1))], 1)

    def _vectors(self, clues: Clues) -> Tensor:
        total = self.root.new_zeros(*clues.shown.shape, self.inputs.projection)
        for project, vectors, weights in zip(self.projections, clues.vectors, clues.weights.T, strict=True):
            (read,) = weights.nonzero(as_tuple=True)  # in training, an encoder reads under half of the sentences
            projected = project(vectors.index_select(0, read).to(total.dtype)) * weights[read, None, None]
            total = total.index_add(0, read, projected.to(total.dtype))
        return total

    def _letters(self, hashes: Tensor) -> Tensor:
        buckets = torch.where(hashes > 0, 1 + hashes % (self.inputs.ngram_buckets - 1), 0).flatten(0, 1)
        # Padding gets no weight. `padding_idx` would do the same, but bypasses torch's fast kernel.
        summed: Tensor = self.ngrams(buckets, per_sample_weights=(buckets > 0).to(self.root.dtype))
        return _NGRAM_SCALE * summed.view(*hashes.shape[:2], -1)

    def _tags(self, tags: Tensor, clues: Clues) -> Tensor:
        own = (tags[..., None] == torch.arange(clues.listed.size(-1), device=tags.device)) & clues.shown[..., None]
        listed = clues.listed / clues.listed.sum(-1, keepdim=True).clamp(min=1)
        embedded: Tensor = self.tags(torch.cat([own, listed], -1).to(self.root.dtype))
        return embedded

    def _drop_words(self, vectors: Tensor) -> Tensor:
        return drop_words(vectors, self.inputs.word_dropout) if self.training else vectors
