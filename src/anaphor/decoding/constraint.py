"""The separator constraint: a window's translation has one sentence for each source sentence."""

from __future__ import annotations

from dataclasses import dataclass, replace

import torch
from torch import Tensor

from anaphor.core.settings import DecodingSettings
from anaphor.core.symbols import EOS, PAD, RESERVED, SEPARATOR
from anaphor.data.batch import sentence_lengths


@dataclass(frozen=True)
class SentenceConstraint:
    """Follows each hypothesis through its window.

    Every sentence has its own length limit, so that one that runs on cannot use up the room of
    the last. An empty source sentence gets an empty translation, and no other does.

    limits:   [batch, sentence] the most subwords in the translation of each source sentence.
    sentence: [batch, beam] which one a hypothesis is translating.
    length:   [batch, beam] how many subwords it has written of that.
    """

    limits: Tensor
    sentence: Tensor
    length: Tensor

    @classmethod
    def start(cls, src: Tensor, settings: DecodingSettings) -> SentenceConstraint:
        """`src` [batch, src] has the same number of sentences in every row."""
        lengths = sentence_lengths(src)
        limits = (lengths * settings.max_length_ratio).long() + settings.max_length_extra
        nothing = src.new_zeros(len(src), 1)
        return cls(limits * (lengths > 0), nothing, nothing)

    def after(self, written: Tensor) -> SentenceConstraint:
        """Start after `written` [batch, token], whose tokens count towards no limit."""
        return replace(self, sentence=(written == SEPARATOR).sum(1, keepdim=True))

    def forbid(self, log_probs: Tensor) -> None:
        """Give -inf to what may not come next, in `log_probs` [batch, beam, vocabulary]."""
        at_limit = self.length >= self.limits.gather(1, self.sentence)
        in_last = self.sentence == self.limits.size(1) - 1
        too_short = (self.length == 0) & ~at_limit
        log_probs[..., PAD].fill_(-torch.inf)
        log_probs[..., EOS].masked_fill_(~in_last | too_short, -torch.inf)
        log_probs[..., SEPARATOR].masked_fill_(in_last | too_short, -torch.inf)
        if not log_probs.is_cpu:  # asking whether any is would make a GPU wait
            log_probs[..., RESERVED:].masked_fill_(at_limit[..., None], -torch.inf)
        elif at_limit.any():
            log_probs[..., RESERVED:][at_limit] = -torch.inf

    def advance(self, parents: Tensor, tokens: Tensor) -> SentenceConstraint:
        """Follow the beams `parents` [batch, beam], which took `tokens`."""
        ended = tokens == SEPARATOR
        sentence = self.sentence.gather(1, parents) + ended
        length = (self.length.gather(1, parents) + 1) * ~ended
        # A beam with no hypothesis takes any token, and must not run out of the window.
        return SentenceConstraint(self.limits, sentence.clamp(max=self.limits.size(1) - 1), length)

    def select(self, rows: Tensor) -> SentenceConstraint:
        """Keep these `rows` of the batch."""
        return SentenceConstraint(self.limits[rows], self.sentence[rows], self.length[rows])
