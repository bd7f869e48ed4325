"""CoDoNMT (Lei et al. 2022): a document model that is taught which words tie a sentence to its
context. A batch's `mentions` are cohesion chains. It has no parameters of its own."""

from collections.abc import Sequence
from dataclasses import replace

import torch
from torch import Tensor, nn

from anaphor.data.batch import Batch
from anaphor.model.sentences import source_sentences
from anaphor.model.transformer import Losses, Transformer

# The rates and the weight are those of the authors' code.
_MASKING_RATE = 0.15
_FOCUSING_RATE = 0.5
_PREDICTION_WEIGHT = 0.2


def cohesion_ties(batch: Batch) -> Tensor:
    """Return [batch, src, src]: True from a token of the translated sentence to each token of
    the context that shares a chain with it."""
    row, start, end, chain = batch.mentions.unbind(1)
    positions = torch.arange(batch.src.size(1), device=batch.src.device)
    covers = ((positions >= start[:, None]) & (positions < end[:, None])).float()
    members = covers.new_zeros(
        len(batch.src), int(chain.max()) + 1 if len(row) else 0, len(positions)
    )
    members.index_put_((row, chain), covers, accumulate=True)
    current = _in_current_sentence(batch)
    return (members.mT @ members > 0) & current[:, :, None] & ~current[:, None, :]


def _in_current_sentence(batch: Batch) -> Tensor:
    return source_sentences(batch.src) == batch.current


def _unread(mask: Tensor) -> float | bool:
    return -torch.inf if mask.is_floating_point() else False


class CohesionTransformer(Transformer):
    """Base Doc, with cohesion attention focusing and cohesion device masking."""

    def encoder_masks(self, batch: Batch) -> Sequence[Tensor]:
        """Cohesion attention focusing: of the context, a device reads only what it is tied to.

        In training each layer of each window does so by chance; otherwise every second one does.
        """
        ties = cohesion_ties(batch)
        focused = ties | _in_current_sentence(batch)[:, None, :] | ~ties.any(2, keepdim=True)
        layers = len(self.encoder)
        if self.training:
            focuses = torch.rand(layers, len(ties), 1, 1, 1, device=ties.device) < _FOCUSING_RATE
        else:
            focuses = torch.arange(layers, 0, -1, device=ties.device) % 2 == 1
        return [
            torch.where(focused[:, None] | ~focus, free, _unread(free))
            for focus, free in zip(focuses, super().encoder_masks(batch), strict=True)
        ]

    def losses(self, batch: Batch, label_smoothing: float) -> Losses:
        """Cohesion device masking: translate with some devices hidden, and predict them.

        Validation draws nothing: it translates the whole source, and predicts every device.
        """
        hidden = cohesion_ties(batch).any(2)
        if self.training:
            hidden &= torch.rand(hidden.shape, device=hidden.device) < _MASKING_RATE
        masked = hidden if batch.src_hidden is None else hidden | batch.src_hidden
        encoded = self.encode(replace(batch, src_hidden=masked))
        cohesion = nn.functional.cross_entropy(
            nn.functional.linear(encoded[hidden], self.src_embedding.weight).float(),
            batch.src[hidden],
            reduction="sum",
            label_smoothing=label_smoothing,
        )
        decoded = self.decode(batch, encoded if self.training else self.encode(batch))
        translation = self.translation_loss(batch, decoded, label_smoothing)
        terms = {"translation": translation, "cohesion": cohesion}
        return Losses(translation + _PREDICTION_WEIGHT * cohesion, terms)
