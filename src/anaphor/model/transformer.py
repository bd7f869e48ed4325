"""The translation model p(y | x) (Vu et al., eq. 1-6), which every system builds on."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from anaphor.core.settings import CoreferenceSettings, ModelSettings
from anaphor.model.attention import KeysValues, padding_mask
from anaphor.model.batch import Batch
from anaphor.model.dropout import Dropout
from anaphor.model.layers import DecoderLayer, EncoderLayer, final_norm, stack
from anaphor.model.positions import sinusoids


@dataclass(frozen=True)
class Blueprint:
    """Everything that decides a network's shape. The plain model reads only the first three."""

    src_vocabulary: int
    tgt_vocabulary: int
    model: ModelSettings
    coreference: CoreferenceSettings
    max_span: int
    offsets: tuple[int, ...] = ()  # the context sentences, counted from the translated one


@dataclass(frozen=True)
class Losses:
    """Sums over a batch: what training minimises, and its named terms before weighting."""

    objective: Tensor
    terms: dict[str, Tensor]


@dataclass
class SearchCache:
    """The keys and values that beam search keeps between steps, for each decoder layer."""

    source: list[KeysValues]  # [batch, head, src, width / heads]: one copy for all beams
    source_mask: Tensor
    histories: list[Tensor]  # [step, batch * beam, history width], with room for the coming step

    def advance(self, parents: Tensor, windows: Tensor | None) -> None:
        """Continue from rows `parents` [batch * beam], and keep only `windows` if given."""
        for layer, history in enumerate(self.histories):
            # With steps as the first axis, reordering and growing take a single copy.
            grown = history.new_empty(len(history) + 1, len(parents), history.size(2))
            torch.index_select(history, 1, parents, out=grown[:-1])
            self.histories[layer] = grown
        if windows is not None:
            self.source = [(keys[windows], values[windows]) for keys, values in self.source]
            self.source_mask = self.source_mask[windows]


class Transformer(nn.Module):
    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__()
        settings = blueprint.model
        self.width = settings.width
        self.tgt_embedding = _embedding(blueprint.tgt_vocabulary, self.width)
        self.src_embedding = (
            self.tgt_embedding
            if settings.tie_embeddings == "all"
            else _embedding(blueprint.src_vocabulary, self.width)
        )
        self.output_embedding = (
            _embedding(blueprint.tgt_vocabulary, self.width)
            if settings.tie_embeddings == "none"
            else self.tgt_embedding
        )
        self.dropout = Dropout(settings.dropout)
        self.encoder = stack([EncoderLayer(settings) for _ in range(settings.encoder_layers)])
        self.decoder = stack([DecoderLayer(settings) for _ in range(settings.decoder_layers)])
        self.encoder_norm, self.decoder_norm = final_norm(settings), final_norm(settings)

    @property
    def device(self) -> torch.device:
        return self.tgt_embedding.weight.device

    def embed_source(self, batch: Batch) -> Tensor:
        """Return the encoder's input before dropout, [batch, src, width]."""
        return self._embed(self.src_embedding, batch.src)

    def encoder_masks(self, batch: Batch) -> Sequence[Tensor]:
        """Return the mask of each encoder layer, [batch, 1, 1 or src, src]."""
        return [padding_mask(batch.src_real)] * len(self.encoder)

    def encode(self, batch: Batch) -> Tensor:
        """Return the top encoder states, [batch, src, width] (eq. 3)."""
        states = self._run_encoder(self.embed_source(batch), self.encoder_masks(batch))
        return self.encoder_norm(states)

    def source_mask(self, batch: Batch) -> Tensor:
        """Return which of the encoder's states the decoder may read, [batch, 1, 1, src]."""
        return padding_mask(batch.src_real)

    def decode(self, batch: Batch, encoded: Tensor) -> Tensor:
        """Return the top decoder states given the target, [batch, tgt, width] (eq. 4)."""
        states = self.dropout(self._embed(self.tgt_embedding, batch.decoder_input))
        mask = self.source_mask(batch)
        for layer in self.decoder:
            states = layer(states, encoded, mask)
        return self.decoder_norm(states)

    def logits(self, decoded: Tensor) -> Tensor:
        """Map [..., width] to [..., vocabulary] (eq. 5)."""
        return nn.functional.linear(decoded, self.output_embedding.weight).float()

    def losses(self, batch: Batch, label_smoothing: float) -> Losses:
        decoded = self.decode(batch, self.encode(batch))
        loss = self._token_losses(batch, decoded, label_smoothing).sum()
        return Losses(loss, {"translation": loss})

    def translation_log_prob(self, batch: Batch) -> Tensor:
        """Return log p(y | x) of each window, [batch] (eq. 1)."""
        loss = self._token_losses(batch, self.decode(batch, self.encode(batch)), 0.0)
        return -loss.new_zeros(batch.tgt.shape).masked_scatter(batch.tgt_real, loss).sum(1)

    def start_search(self, batch: Batch, beam: int) -> SearchCache:
        encoded = self.encode(batch)
        return SearchCache(
            [layer.cross_attention.read(encoded) for layer in self.decoder],
            self.source_mask(batch),
            [
                encoded.new_empty(1, len(encoded) * beam, layer.self_attention.history_width)
                for layer in self.decoder
            ],
        )

    def search_step(self, tokens: Tensor, cache: SearchCache) -> Tensor:
        """Return log-probabilities [batch, beam, vocabulary] after `tokens` [batch, beam]."""
        position = torch.tensor(len(cache.histories[0]) - 1, device=tokens.device)
        states = self._embed(self.tgt_embedding, tokens, position)
        for layer, history, source in zip(self.decoder, cache.histories, cache.source, strict=True):
            states = layer.step(states, history, source, cache.source_mask)
        return self.logits(self.decoder_norm(states)).log_softmax(-1)

    def encoder_attention(self, batch: Batch) -> Tensor:
        """Return the last encoder layer's self-attention, [batch, head, src, src]."""
        *below, last = self.encoder_masks(batch)
        states = self._run_encoder(self.embed_source(batch), below)
        return self.encoder[-1].self_attention_weights(states, last)

    def _run_encoder(self, embedded: Tensor, masks: Sequence[Tensor]) -> Tensor:
        """Run as many layers as there are masks."""
        states = self.dropout(embedded)
        for layer, mask in zip(self.encoder, masks, strict=False):
            states = layer(states, mask)
        return states

    def _embed(self, table: nn.Embedding, ids: Tensor, positions: Tensor | None = None) -> Tensor:
        if positions is None:
            positions = torch.arange(ids.size(1), device=ids.device)
        return table(ids) * self.width**0.5 + sinusoids(positions, self.width)

    def _token_losses(self, batch: Batch, decoded: Tensor, label_smoothing: float) -> Tensor:
        """Return the loss of each real target token, [token] (eq. 6). Padding gets no logits."""
        real = batch.tgt_real
        return nn.functional.cross_entropy(
            self.logits(decoded[real]),
            batch.tgt[real],
            reduction="none",
            label_smoothing=label_smoothing,
        )


def _embedding(vocabulary: int, width: int) -> nn.Embedding:
    table = nn.Embedding(vocabulary, width)
    nn.init.normal_(table.weight, std=width**-0.5)
    return table
