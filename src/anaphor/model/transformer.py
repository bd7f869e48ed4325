"""The translation model p(y | x) (Vu et al., eq. 1-6), which every system builds on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import ClassVar

import torch
from torch import Tensor, nn

from anaphor.core.settings import (
    AlignedSettings,
    CoreferenceSettings,
    ModelSettings,
    NegativeSettings,
)
from anaphor.core.symbols import PAD, RESERVED
from anaphor.data.batch import Batch, framed
from anaphor.model.architecture import PLAIN, Architecture
from anaphor.model.attention import KeysValues, padding_mask
from anaphor.model.layers import DecoderLayer, EncoderLayer, final_norm, new_norm, stack
from anaphor.model.positions import positions_for
from anaphor.model.sentences import DecoderView, running_positions
from anaphor.model.speed.dropout import Dropout
from anaphor.model.speed.linear import Packable
from anaphor.model.speed.output_layer import log_probs, summed_loss
from anaphor.model.speed.packing import Packing
from anaphor.model.window_layout import Local, Running

CrossInput = tuple[Tensor, KeysValues]  # the states and the source that a cross-attention is given


@dataclass(frozen=True)
class Blueprint:
    """Everything that decides a network's shape."""

    src_vocabulary: int
    tgt_vocabulary: int
    model: ModelSettings
    coreference: CoreferenceSettings
    max_span: int
    offsets: tuple[int, ...] = ()  # the context sentences, counted from the translated one
    architecture: Architecture = PLAIN
    sentence_aware: bool = False
    aligned: AlignedSettings = field(default_factory=AlignedSettings)
    negatives: NegativeSettings = field(default_factory=NegativeSettings)


@dataclass(frozen=True)
class Losses:
    """Sums over a batch: what training minimises, and its named terms before weighting."""

    objective: Tensor
    terms: dict[str, Tensor]


class Transformer(Packable):
    """An encoder and a decoder. A backbone's prompt or language codes are its *frame*: the
    encoder's states include the frame's, and the decoder's do not.

    A subclass that is declared `replayable=True` promises that `losses` runs the same operations
    for all batches of one shape, and reads no value of a tensor. A GPU then records them once.
    """

    replayable: ClassVar[bool] = True

    def __init_subclass__(cls, replayable: bool = False, **others: object) -> None:
        super().__init_subclass__(**others)
        cls.replayable = replayable

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__()
        settings, architecture = blueprint.model, blueprint.architecture
        self.width, self.architecture = settings.width, architecture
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
        self.output_bias = (
            nn.Parameter(torch.zeros(blueprint.tgt_vocabulary), requires_grad=False)
            if architecture.output_bias
            else None
        )
        self.src_positions, self.tgt_positions = (
            positions_for(architecture, self.width, settings.heads, causal)
            for causal in (False, True)
        )
        self.src_norm, self.tgt_norm = (
            new_norm(self.width, architecture) if architecture.embedding_norm else nn.Identity()
            for _ in range(2)
        )
        self.dropout = Dropout(settings.dropout)
        shape = settings, architecture
        self.layout = Local(*shape) if blueprint.sentence_aware else Running(*shape)
        self.encoder = stack([EncoderLayer(*shape) for _ in range(settings.encoder_layers)])
        self.decoder = stack([DecoderLayer(*shape) for _ in range(settings.decoder_layers)])
        self.encoder_norm, self.decoder_norm = final_norm(*shape), final_norm(*shape)
        # While a backbone is tuned, this changes the two factors of the logits.
        self.adapt_output: Callable[[Tensor, Tensor], tuple[Tensor, Tensor]] | None = None

    @property
    def device(self) -> torch.device:
        return self.tgt_embedding.weight.device

    def embed_source(self, batch: Batch) -> Tensor:
        """Return the encoder's input before dropout, [batch, src, width]."""
        positions = self.layout.source_positions(batch.src)
        ids = self._framed(self.layout.as_ends(batch.src), batch.src_hidden)
        self.src_positions.check(positions, ids.size(1))
        return self.src_norm(self.src_positions(self._scaled(self.src_embedding(ids)), positions))

    def embed_target(self, ids: Tensor, view: DecoderView) -> Tensor:
        """Return the decoder's input before dropout, [batch, query, width]."""
        words = self._scaled(self.tgt_embedding(self.layout.as_starts(ids)))
        positions = self.layout.target_positions(view)
        self.tgt_positions.check(positions, view.key_positions.size(1))
        return self.tgt_norm(self.tgt_positions(words, positions))

    def encoder_masks(self, batch: Batch) -> Sequence[Tensor]:
        """Return the mask of each encoder layer, [batch, 1 or head, 1 or src, src]."""
        src = self._framed(batch.src)
        mask = self.src_positions.bias(
            padding_mask(src != PAD), running_positions(src), running_positions(src)
        )
        assert mask is not None
        return self.layout.encoder_masks(batch.src, mask)

    def decoder_masks(self, view: DecoderView) -> Sequence[tuple[Tensor, Tensor | None]]:
        """Return each decoder layer's masks on the source and on the target."""
        ancestry = None if view.ancestry is None else view.ancestry[:, None]
        mask = self.tgt_positions.bias(ancestry, view.positions, view.key_positions)
        return self.layout.decoder_masks(view, mask)

    def encode(self, batch: Batch) -> Tensor:
        """Return the top encoder states, [batch, src, width] (eq. 3)."""
        return self.encoder_norm(self._run_encoder(batch, self.encoder_masks(batch)))

    def unframed(self, states: Tensor, axis: int = -2) -> Tensor:
        """Cut the frame off the encoder's states [..., framed src, width], or off another axis."""
        before, after = self.architecture.src_frame
        return states.narrow(axis, before, states.size(axis) - before - after)

    def source_mask(self, batch: Batch) -> Tensor:
        """Return which of the encoder's states the decoder may read, [batch, 1, 1, src]."""
        return padding_mask(self._framed(batch.src) != PAD)

    def decode(self, batch: Batch, encoded: Tensor) -> Tensor:
        """Return the top decoder states given the target, [batch, tgt, width] (eq. 4)."""
        return self._run_decoder(batch, encoded)[0]

    def decode_aligned(self, batch: Batch, encoded: Tensor) -> tuple[Tensor, Tensor]:
        """Return what `decode` does, and the `alignment` of the target, [batch, tgt, src]."""
        decoded, view, inputs = self._run_decoder(batch, encoded)
        return decoded, self.alignment(view, inputs)[:, -batch.tgt.size(1) :]

    def alignment(self, view: DecoderView, inputs: Sequence[CrossInput]) -> Tensor:
        """Return [batch, query, src]: how each query divides its attention among the words of the
        sentence that it translates, given the inputs of each layer's cross-attention.

        Only the upper half of the layers counts. The lower often attends to the word after.
        """
        translated = nn.functional.pad(view.to_source == 0, self.architecture.src_frame, value=True)
        mask = view.source_mask & translated[:, None]
        upper = list(zip(self.decoder, inputs, strict=True))[len(self.decoder) // 2 :]
        shares = torch.cat(
            [layer.cross_attention_weights(*given, mask) for layer, given in upper], 1
        )
        on_words = self.unframed(shares.float().sum(1), 2) * (view.src >= RESERVED)[:, None]
        return on_words / on_words.sum(-1, keepdim=True).clamp(min=1e-9)

    def logits(self, decoded: Tensor) -> Tensor:
        """Map [..., width] to [..., vocabulary] (eq. 5)."""
        states, _, bias = self._output_layer(decoded)
        return self.multiply(states, bias).float()

    def logits_of(self, decoded: Tensor, tokens: Tensor) -> Tensor:
        """Map [row, width] to the logits [row, token] of just these `tokens`, with gradients."""
        states, matrix, bias = self._output_layer(decoded)
        tokens = self.layout.as_ends(tokens)
        products = (states[:, None].float() * matrix[tokens]).sum(-1)
        return products if bias is None else products + bias[tokens]

    def next_log_probs(self, decoded: Tensor) -> Tensor:
        """Map [..., width] to the log-probabilities [..., vocabulary] that a search goes by."""
        logits = self.logits(decoded)
        return self.layout.with_separator(torch.log_softmax(logits, -1, out=logits))

    def matrix(self) -> Tensor:
        """Return the output layer, [vocabulary, width]."""
        return self.output_embedding.weight

    def losses(self, batch: Batch, label_smoothing: float) -> Losses:
        """Return what training minimises. A system with further terms overrides this."""
        loss = self.translation_loss(batch, self.decode(batch, self.encode(batch)), label_smoothing)
        return Losses(loss, {"translation": loss})

    def translation_loss(self, batch: Batch, decoded: Tensor, label_smoothing: float) -> Tensor:
        """Return L_MT, summed over the real target tokens (eq. 6)."""
        packing, weights = Packing(batch.tgt_real), batch.tgt_weights
        if packing.keeps_padding:
            weights = batch.tgt_real.float() if weights is None else weights * batch.tgt_real
        return summed_loss(
            *self._output_layer(packing.pack(decoded)),
            self.layout.as_ends(packing.pack(batch.tgt)),
            label_smoothing,
            None if weights is None else packing.pack(weights),
        )

    def token_log_probs(
        self, batch: Batch, decoded: Tensor, wanted: Tensor | None = None
    ) -> Tensor:
        """Return log p of each target token, [batch, tgt]; 0 on padding, or where not `wanted`."""
        wanted = batch.tgt_real if wanted is None else wanted
        states = decoded[wanted]
        asked = torch.arange(len(states), device=states.device)
        found = self.log_probs(states, asked, batch.tgt[wanted])
        return found.new_zeros(wanted.shape).masked_scatter(wanted, found)

    def log_probs(self, states: Tensor, asked: Tensor, tokens: Tensor) -> Tensor:
        """Return log p of `tokens` [pair] after those of `states` [state, width] in `asked`."""
        return log_probs(*self._output_layer(states), asked, self.layout.as_ends(tokens))

    def translation_log_prob(self, batch: Batch) -> Tensor:
        """Return log p(y | x) of each window, [batch] (eq. 1)."""
        return self.token_log_probs(batch, self.decode(batch, self.encode(batch))).sum(1)

    def encoder_attention(self, batch: Batch) -> Tensor:
        """Return the last encoder layer's self-attention, [batch, head, src, src]."""
        *below, last = self.encoder_masks(batch)
        weights = self.encoder[-1].self_attention_weights(self._run_encoder(batch, below), last)
        return self.unframed(self.unframed(weights, 2), 3)

    def _run_decoder(
        self, batch: Batch, encoded: Tensor
    ) -> tuple[Tensor, DecoderView, list[CrossInput]]:
        """Return the top states, and what `alignment` takes."""
        ids = framed(batch.tgt, self.architecture.tgt_prefix)[:, :-1]
        view = DecoderView.causal(batch.src, self.source_mask(batch), ids)
        states, inputs = self.dropout(self.embed_target(ids, view)), []
        for layer, (source_mask, mask) in zip(self.decoder, self.decoder_masks(view), strict=True):
            states, read = layer.attend_to_self(states, mask), layer.cross_attention.read(encoded)
            inputs.append((states, read))
            states = layer.attend_to_memory(states, read, source_mask)
        return self.decoder_norm(states[:, -batch.tgt.size(1) :]), view, inputs

    def _run_encoder(self, batch: Batch, masks: Sequence[Tensor]) -> Tensor:
        """Run as many layers as there are masks."""
        packing = Packing(self._framed(batch.src) != PAD)
        rows = self.dropout(packing.pack(self.embed_source(batch)))
        for layer, mask in zip(self.encoder, masks, strict=False):
            rows = layer(rows, packing, mask)
        return packing.unpack(rows)

    def _framed(self, src: Tensor, hidden: Tensor | None = None) -> Tensor:
        ids = framed(src, self.architecture.src_prefix, self.architecture.src_suffix)
        if hidden is None:
            return ids
        # No real token has PAD's embedding, so it serves as the mask symbol.
        return ids.masked_fill(nn.functional.pad(hidden, self.architecture.src_frame), PAD)

    def _scaled(self, words: Tensor) -> Tensor:
        return words * self.width**0.5 if self.architecture.scales_embeddings else words

    def _output_layer(self, decoded: Tensor) -> tuple[Tensor, Tensor, Tensor | None]:
        states = decoded * self.width**-0.5 if self.architecture.scales_output else decoded
        if self.adapt_output:
            return *self.adapt_output(states, self.matrix()), self.output_bias
        return states, self.matrix(), self.output_bias


def _embedding(vocabulary: int, width: int) -> nn.Embedding:
    table = nn.Embedding(vocabulary, width)
    nn.init.normal_(table.weight, std=width**-0.5)
    return table
