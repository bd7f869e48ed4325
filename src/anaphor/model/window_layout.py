"""How a Transformer reads a window: as one long sentence, or as the sentences that it holds.

The papers' windows are one long sentence. A model that was trained on single sentences meets
positions there that it has never seen, and nothing tells it which source sentence it translates.
A short run never recovers from that. So `window.sentence_aware`, which is ours, shows it each
sentence as it knows them, and lets each attention head learn how far to look beyond.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from anaphor.core.settings import ModelSettings
from anaphor.core.symbols import EOS, PAD, SEPARATOR
from anaphor.model.architecture import Architecture
from anaphor.model.sentences import (
    DecoderView,
    positions_in_sentence,
    running_positions,
    source_sentences,
)

_FARTHEST = 3  # sentences beyond this share its bias
# A sentence model needs to be kept to its own source far more than to its own sentence.
_START_WITHIN, _START_ACROSS = -4.0, -8.0
# Adam moves a weight by about the learning rate, and a bias has nats to go in a short run.
_PACE = 100.0


class Running(nn.Module):
    """The papers' layout: positions run on, and the separator is a token like any other."""

    def __init__(self, settings: ModelSettings, architecture: Architecture) -> None:
        super().__init__()
        self.settings, self.architecture = settings, architecture

    def source_positions(self, src: Tensor) -> Tensor:
        """Map ids [batch, src] to positions [batch or 1, framed src]."""
        return running_positions(self._framed(src))

    def target_positions(self, view: DecoderView) -> Tensor:
        """Return [batch or 1, query]."""
        return view.positions

    def as_ends(self, ids: Tensor) -> Tensor:
        """Return the ids by which the encoder reads these, and the output layer writes them."""
        return ids

    def as_starts(self, ids: Tensor) -> Tensor:
        """Return the ids by which the decoder reads these."""
        return ids

    def with_separator(self, log_probs: Tensor) -> Tensor:
        """Undo `as_ends` in log-probabilities [..., vocabulary], in place."""
        return log_probs

    def encoder_masks(self, src: Tensor, mask: Tensor) -> Sequence[Tensor]:
        """Return each layer's version of `mask`, for ids [batch, src]."""
        return [mask] * self.settings.encoder_layers

    def decoder_masks(
        self, view: DecoderView, mask: Tensor | None
    ) -> Sequence[tuple[Tensor, Tensor | None]]:
        """Return each layer's mask on the source, and its version of the `mask` on the target."""
        return [(view.source_mask, mask)] * self.settings.decoder_layers

    def _framed(self, values: Tensor) -> Tensor:
        """Widen [..., src] to the framed source, with zeros."""
        return nn.functional.pad(values, self.architecture.src_frame)


class Restarting(Running):
    """Each sentence has the positions of a single one."""

    def source_positions(self, src: Tensor) -> Tensor:
        earlier = running_positions(src) - positions_in_sentence(source_sentences(src))
        return super().source_positions(src) - self._framed(earlier).cummax(1).values

    def target_positions(self, view: DecoderView) -> Tensor:
        frame = len(self.architecture.tgt_prefix) - 1
        return view.positions_in_sentence + frame * (view.sentences > 0)


class SentenceAware(Restarting):
    """Each sentence also has the start token and the end token of a single one."""

    def as_ends(self, ids: Tensor) -> Tensor:
        return ids.masked_fill(ids == SEPARATOR, EOS)

    def as_starts(self, ids: Tensor) -> Tensor:
        return ids.masked_fill(ids == SEPARATOR, self.architecture.tgt_prefix[-1])

    def with_separator(self, log_probs: Tensor) -> Tensor:
        # The search allows only one of the two at a time.
        log_probs[..., SEPARATOR] = log_probs[..., EOS]
        return log_probs


class Local(SentenceAware):
    """All three attentions also prefer a token's own sentence, by a bias that they learn."""

    def __init__(self, settings: ModelSettings, architecture: Architecture) -> None:
        super().__init__(settings, architecture)
        self.within_source = SentenceBias(settings.encoder_layers, settings.heads, _START_WITHIN)
        self.within_target = SentenceBias(settings.decoder_layers, settings.heads, _START_WITHIN)
        self.to_source = SentenceBias(settings.decoder_layers, settings.heads, _START_ACROSS)

    def encoder_masks(self, src: Tensor, mask: Tensor) -> Sequence[Tensor]:
        keys = source_sentences(src)
        queries = self._framed(keys).cummax(1).values
        return self.within_source(self._to_framed(queries[..., None] - keys[:, None], src), mask)

    def decoder_masks(
        self, view: DecoderView, mask: Tensor | None
    ) -> Sequence[tuple[Tensor, Tensor | None]]:
        in_frame = view.key_positions < len(self.architecture.tgt_prefix) - 1
        on_target = self.within_target(
            view.to_target.masked_fill(in_frame[:, None], 0),
            view.visible[:, None] if mask is None else mask,
        )
        on_source = self.to_source(self._to_framed(view.to_source, view.src), view.source_mask)
        return list(zip(on_source, on_target, strict=True))

    def _to_framed(self, distances: Tensor, src: Tensor) -> Tensor:
        """Widen [batch, query, src]. A prompt or language code belongs to every sentence."""
        return self._framed(distances.masked_fill((src == PAD)[:, None], 0))


class SentenceBias(nn.Module):
    """What each head of each layer adds to a key's score, by its distance in sentences."""

    def __init__(self, layers: int, heads: int, start: float) -> None:
        super().__init__()
        self.start = start
        self.steps = nn.Parameter(torch.zeros(layers, heads, 2 * _FARTHEST))

    def forward(self, distances: Tensor, mask: Tensor) -> list[Tensor]:
        """Map distances [batch, query, key] and an attention's mask to each layer's mask,
        [batch, head, query, key]. A query's own sentence has no bias."""
        others = torch.arange(-_FARTHEST, _FARTHEST, device=distances.device)
        others = others + (others >= 0)
        near = distances.clamp(-_FARTHEST, _FARTHEST).flatten(1)[:, None]
        # A product with one-hot rows has a far cheaper gradient than a lookup has.
        chosen = (near == others[:, None]).float()
        base = mask if mask.is_floating_point() else torch.where(mask, 0.0, -torch.inf)
        with torch.autocast(distances.device.type, enabled=False):
            tables = self.start + _PACE * self.steps
            return [base + (table @ chosen).unflatten(2, distances.shape[1:]) for table in tables]
