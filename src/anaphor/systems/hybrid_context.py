"""Hybrid Context (Zheng et al. 2020): sentences encoded apart and then related by one global
layer, and a decoder that remembers the sentence before."""

import torch
from torch import Tensor, nn

from anaphor.core.settings import ModelSettings
from anaphor.data.batch import Batch
from anaphor.model.attention import KeysValues, SelfAttention
from anaphor.model.sentence_wise import HIDDEN, Gate, SentenceWiseTransformer
from anaphor.model.sentences import source_sentences
from anaphor.model.transformer import Blueprint
from anaphor.model.window_layout import Restarting

_FARTHEST = 19  # sentence numbers and distances beyond this share its embeddings
_MEMORY_BIAS = -3.0  # a sentence model has never seen a memory, so it starts faint


class SegmentRelativeAttention(SelfAttention):
    """Scores q · (k + r), where r is learned for each distance in sentences."""

    def __init__(self, settings: ModelSettings) -> None:
        super().__init__(settings)
        shape = settings.heads, settings.width // settings.heads, 2 * _FARTHEST + 1
        self.distance_keys = nn.Parameter(torch.zeros(shape))
        nn.init.zeros_(self.output.weight)

    def _attend(self, queries: Tensor, read: KeysValues, distances: Tensor | None) -> Tensor:
        assert distances is not None
        by_distance = queries @ self.distance_keys / queries.size(-1) ** 0.5
        columns = distances.clamp(-_FARTHEST, _FARTHEST) + _FARTHEST
        bias = by_distance.gather(-1, columns.expand(-1, self.heads, -1, -1))
        return super()._attend(queries, read, bias.masked_fill(distances == HIDDEN, -torch.inf))


class MemoryAttention(SelfAttention):
    """Reads the query's own sentence and, as a constant, the layer's input for the one before.

    That is Transformer-XL's recurrence, computed for all the sentences of a window at once.
    """

    def __init__(self, settings: ModelSettings) -> None:
        super().__init__(settings)
        heads = settings.heads
        self.memory_key = nn.Parameter(torch.zeros(heads, settings.width // heads, 1))
        self.memory_bias = nn.Parameter(torch.full((heads, 1, 1), _MEMORY_BIAS))

    def forward(self, states: Tensor, distances: Tensor | None) -> Tensor:
        assert distances is not None
        if not torch.is_grad_enabled():
            return super().forward(states, distances)
        # Each token is a key twice: for its own sentence, and with no gradient for the next.
        twice = self.queries_keys_values(torch.cat([states, states.detach()], dim=1))
        queries, keys, values = self._split(twice, 3)
        distances = torch.cat([distances.where(distances == d, HIDDEN) for d in (0, 1)], dim=-1)
        return self._attend(queries[:, :, : states.size(1)], (keys, values), distances)

    def _attend(self, queries: Tensor, read: KeysValues, distances: Tensor | None) -> Tensor:
        assert distances is not None
        memory = queries @ self.memory_key / queries.size(-1) ** 0.5 + self.memory_bias
        others = torch.where(distances == 0, 0.0, -torch.inf)
        return super()._attend(queries, read, memory.where(distances == 1, others))


class HybridContextTransformer(SentenceWiseTransformer, replayable=True):
    """Adds sentence embeddings, one global layer, and the decoder's memory."""

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__(blueprint)
        settings = blueprint.model
        if not blueprint.sentence_aware:  # its positions restart in any case
            self.layout = Restarting(settings, blueprint.architecture)
        self.segment_embedding = nn.Embedding(_FARTHEST + 1, self.width)
        nn.init.zeros_(self.segment_embedding.weight)
        self.across, self.gate = SegmentRelativeAttention(settings), Gate(self.width)
        for layer in self.decoder:
            layer.self_attention = MemoryAttention(settings)

    def embed_source(self, batch: Batch) -> Tensor:
        segments = source_sentences(batch.src).clamp(max=_FARTHEST)
        return super().embed_source(batch) + self.segment_embedding(segments)

    def encode(self, batch: Batch) -> Tensor:
        """Return [batch, src, width]: the local states, gated with the global layer's."""
        local = super().encode(batch)
        return self.gate(local, self.dropout(self.across(local, self.encoder_masks(batch)[-1])))
