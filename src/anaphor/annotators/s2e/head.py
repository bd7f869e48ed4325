"""From word states to scored links: the shared scorer, with what a small corpus cannot teach it.

Kirstain et al. (2021) tune a large encoder on a million words, and it learns by itself how long
mentions are, how far links reach and that equal words corefer. Here those are given as features.
"""

from collections.abc import Sequence
from dataclasses import replace

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from anaphor.annotators.s2e.pairs import PairScorer
from anaphor.annotators.s2e.settings import S2ESettings
from anaphor.core.documents import Clusters
from anaphor.data.batching import batches_by_length
from anaphor.model.clusters import follow_links
from anaphor.model.span_scorer import MENTION_LOG_ODDS, Links, SpanScorer
from anaphor.model.speed.dropout import Dropout

CHUNK_WORDS = 2048  # the most that the head reads at once: its memory grows with the square
_KEEP_RATIO = 0.3
_MIN_KEPT = 16  # the ratio alone would leave "I lost my keys" one span, and so no link


class CoreferenceHead(nn.Module):
    mean: Tensor
    deviation: Tensor

    def __init__(self, encoder_width: int, settings: S2ESettings) -> None:
        super().__init__()
        width, self.max_span = settings.width, settings.max_span
        self.register_buffer("mean", torch.zeros(encoder_width))
        self.register_buffer("deviation", torch.ones(encoder_width))
        self.dropout = Dropout(settings.dropout)
        self.project = nn.Linear(encoder_width, width)
        self.rightward = nn.LSTM(width, width // 2, batch_first=True)
        self.leftward = nn.LSTM(width, width // 2, batch_first=True)
        self.norm = nn.LayerNorm(width)
        self.length_by_first = nn.Linear(width, self.max_span)
        self.length_by_last = nn.Linear(width, self.max_span)
        self.inside = nn.Linear(width, 1)
        nn.init.constant_(self.length_by_first.bias, MENTION_LOG_ODDS)
        nn.init.zeros_(self.inside.weight)
        self.scorer = SpanScorer(
            width, width, settings.dropout, self.max_span, _KEEP_RATIO, _MIN_KEPT
        )
        self.pairs = PairScorer(width)

    def standardize(self, sample: Tensor) -> None:
        """Take each unit's scale from states [word, encoder width]; a few dwarf all the others."""
        self.mean.copy_(sample.mean(0))
        self.deviation.copy_(sample.std(0, correction=0).clamp(min=1e-3))

    def forward(self, texts: Sequence[Sequence[str]], encoded: Sequence[Tensor]) -> Links:
        """Score texts, given the encoder's states [word, encoder width] for each."""
        plain = (pad_sequence(list(encoded), batch_first=True) - self.mean) / self.deviation
        lengths = torch.tensor([len(text) for text in texts], device=plain.device)
        real = torch.arange(plain.size(1), device=plain.device) < lengths[:, None]
        states = self._in_context(self.project(self.dropout(plain)), real)
        links = self.scorer(states, real, self._span_prior(states))
        extra = self.pairs(links, texts, plain, states)
        return replace(links, scores=links.scores + nn.functional.pad(extra, (1, 0)))

    @torch.no_grad()
    def clusters(self, texts: Sequence[Sequence[str]], encoded: Sequence[Tensor]) -> list[Clusters]:
        """Return the clusters of each text, given its encoder states [word, encoder width]."""
        found: dict[int, Clusters] = {}
        for batch in batches_by_length([len(text) for text in texts], CHUNK_WORDS):
            links = self([texts[i] for i in batch], [encoded[i] for i in batch])
            found.update(zip(batch, follow_links(links), strict=True))
        return [found[index] for index in range(len(texts))]

    def _in_context(self, states: Tensor, real: Tensor) -> Tensor:
        """Add a BiLSTM's output to states [batch, word, width]."""
        # Mirroring each row inside its own length is several times faster than packing.
        rows = torch.arange(len(real), device=real.device)[:, None]
        mirror = (real.sum(1, keepdim=True) - real.cumsum(1)).clamp(min=0)
        rightward, _ = self.rightward(states)
        leftward, _ = self.leftward(states[rows, mirror])
        return self.norm(states + 2 * torch.cat([rightward, leftward[rows, mirror]], dim=-1))

    def _span_prior(self, states: Tensor) -> Tensor:
        """Return [batch, word, max_span]: how well a span's length fits its ends and its words."""
        words = states.size(1)
        lengths = torch.arange(self.max_span, device=states.device)
        lasts = (torch.arange(words, device=states.device)[:, None] + lengths).clamp(max=words - 1)
        inside = self.inside(states)[:, lasts, 0].cumsum(-1)
        return (
            self.length_by_first(states) + self.length_by_last(states)[:, lasts, lengths] + inside
        )
