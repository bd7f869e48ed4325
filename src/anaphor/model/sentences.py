"""Which sentence of its window each token is in, and what the decoder's tokens can see."""

from __future__ import annotations

from dataclasses import dataclass

import torch
from torch import Tensor

from anaphor.core.symbols import SEPARATOR


def source_sentences(src: Tensor) -> Tensor:
    """Number each token's sentence, [batch, src]. A separator is in the sentence that it ends."""
    ends = src == SEPARATOR
    return ends.cumsum(-1) - ends.long()


def positions_in_sentence(sentences: Tensor) -> Tensor:
    """Count from 0 in each sentence, given sentence numbers [batch, token]."""
    return running_positions(sentences) - torch.searchsorted(sentences, sentences)


def running_positions(ids: Tensor) -> Tensor:
    """Return the positions [1, token] of ids [batch, token], running on through the window."""
    return torch.arange(ids.size(1), device=ids.device)[None]


@dataclass(frozen=True)
class DecoderView:
    """Some of the decoder's inputs (queries) among all of them (keys). In training all are
    queries, and in a search the newest.

    src:         [batch, src] ids, without the architecture's frame.
    source_mask: [batch, 1, 1, framed src]
    positions:   [batch or 1, query] running on through the window.
    sentences:   [batch, query] the sentence that each one writes. A separator starts the next.
    ancestry:    [batch, query, key] True where a query reads a key. None is causal.

    `key_positions` and `key_sentences` are the same for the keys.
    """

    src: Tensor
    source_mask: Tensor
    positions: Tensor
    key_positions: Tensor
    sentences: Tensor
    key_sentences: Tensor
    ancestry: Tensor | None = None

    @classmethod
    def causal(cls, src: Tensor, source_mask: Tensor, decoder_input: Tensor) -> DecoderView:
        """Return the view of training, in which all of `decoder_input` [batch, tgt] are queries."""
        positions = running_positions(decoder_input)
        sentences = (decoder_input == SEPARATOR).cumsum(-1)
        return cls(src, source_mask, positions, positions, sentences, sentences)

    @property
    def visible(self) -> Tensor:
        """[batch or 1, query, key] True where a query reads a key."""
        if self.ancestry is None:
            return self.key_positions[:, None] <= self.positions[..., None]
        return self.ancestry

    @property
    def to_target(self) -> Tensor:
        """[batch, query, key] how many sentences a key lies before a query."""
        return self.sentences[..., None] - self.key_sentences[:, None]

    @property
    def to_source(self) -> Tensor:
        """[batch, query, src] how many sentences a source token lies before the one that a
        query translates."""
        keys = source_sentences(self.src)
        # A beam with no hypothesis takes any token, and must still have a sentence to read.
        return self.sentences.minimum(keys[:, -1:])[..., None] - keys[:, None]

    @property
    def positions_in_sentence(self) -> Tensor:
        """[batch, query], counted from 0."""
        return ((self.to_target == 0) & self.visible).sum(-1) - 1
