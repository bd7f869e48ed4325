"""Two cheap ways to make a window model attend to its context. Neither has parameters."""

from dataclasses import replace

import torch

from anaphor.core.symbols import RESERVED
from anaphor.data.arrays import Integers
from anaphor.data.batch import Batch
from anaphor.model.sentences import source_sentences


def discount_context(batch: Batch, slots: Integers, discount: float) -> Batch:
    """Weigh the loss of the target's context by `discount` (Lupo et al. 2022).

    slots: [batch] which sentence of each window is the current one. A separator counts with the
    sentence that it ends.
    """
    weights = torch.where(in_sentence(batch.tgt, slots), 1.0, discount)
    if batch.tgt_weights is not None:
        weights *= batch.tgt_weights
    return replace(batch, tgt_weights=weights)


def drop_current_words(batch: Batch, slots: Integers, probability: float) -> Batch:
    """CoWord dropout (Fernandes et al. 2021): hide each subword of the current source sentence
    by chance. Separators stay, as they say which sentence is which.

    slots: [batch] which sentence of each window is the current one.
    """
    words = in_sentence(batch.src, slots) & (batch.src >= RESERVED)
    drawn = torch.rand(words.shape, device=words.device) < probability
    return replace(batch, src_hidden=words & drawn)


def in_sentence(ids: torch.Tensor, slots: Integers) -> torch.Tensor:
    """Return [batch, token]: True in sentence `slots` [batch] of each row of `ids`. Padding
    counts with the last sentence."""
    return source_sentences(ids) == torch.as_tensor(slots, device=ids.device)[:, None]
