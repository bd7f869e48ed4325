"""Batched beam search for the N best translations of windows (Vu et al., eq. 2)."""

from __future__ import annotations

from dataclasses import dataclass

import torch
from torch import Tensor

from anaphor.core.settings import DecodingSettings
from anaphor.core.symbols import EOS, PAD, SEPARATOR
from anaphor.decoding.constraint import SentenceConstraint
from anaphor.decoding.explaining import Explainer
from anaphor.model.batch import Batch
from anaphor.model.stepping import search_step, searched_states, start_search
from anaphor.model.transformer import Transformer

_BLOCK = 64


@dataclass(frozen=True)
class Hypothesis:
    ids: list[int]  # the whole window, up to and including EOS
    score: float  # log p(y | x) of what the search wrote, normalised for its length
    sentence: list[int]  # the part that translates the window's current sentence
    cut: bool  # that part ended because it reached its length limit
    coreference: float | None = None  # log p(C | y, x)

    @classmethod
    def of(
        cls,
        ids: list[int],
        score: float,
        current: int,
        limit: int,
        coreference: float | None = None,
    ) -> Hypothesis:
        ends = [place for place, token in enumerate(ids) if token in (SEPARATOR, EOS)]
        sentence = ids[[-1, *ends[:-1]][current] + 1 : ends[current]]
        return cls(ids, score, sentence, 0 < limit <= len(sentence), coreference)


@dataclass(frozen=True)
class _Finished:
    ids: list[int]
    score: float
    states: Tensor | None  # the decoder's, for the head to read


@torch.inference_mode()
def beam_search(
    model: Transformer,
    batch: Batch,
    settings: DecodingSettings,
    *,
    written: Tensor | None = None,
    explain: bool = False,
    beta: float | None = None,
) -> list[list[Hypothesis]]:
    """Return up to `beam` hypotheses for each window, the most probable first.

    written: [batch, token] whole sentences that each translation must begin with, padded.
    explain: give each hypothesis its log p(C | y, x).
    beta:    also rank the live hypotheses by eq. 13, with this β.
    """
    encoded = model.encode(batch)
    written = batch.src[:, :0] if written is None else written
    explainer = Explainer(model, batch, encoded) if explain or beta is not None else None
    constraint = SentenceConstraint.start(batch.translated_src, settings).after(written)
    search = _Search(model, settings, constraint, explainer, beta)
    finished = search.run(batch, encoded, written)

    current = batch.current if batch.whole_target else 0
    limits = constraint.limits[:, current].tolist()
    forced = [[token for token in row if token != PAD] for row in written.tolist()]
    owned = [(window, each) for window, found in enumerate(finished) for each in found]
    explained: list[float | None] = [None] * len(owned)
    if explainer and owned:
        states = [each.states for _, each in owned if each.states is not None]
        explained = explainer.log_probs([window for window, _ in owned], states).tolist()
    lists: list[list[Hypothesis]] = [[] for _ in finished]
    for (window, each), coreference in zip(owned, explained, strict=True):
        ids = forced[window] + each.ids
        lists[window].append(Hypothesis.of(ids, each.score, current, limits[window], coreference))
    return lists


@dataclass
class _Search:
    """Each step ranks a window's 2 x beam best continuations. Those among the first `beam` that
    end are finished; the first `beam` that do not end go on. A window leaves the batch once it has
    `beam` finished hypotheses, as in fairseq, or no live one."""

    model: Transformer
    settings: DecodingSettings
    constraint: SentenceConstraint
    explainer: Explainer | None
    beta: float | None

    def run(self, batch: Batch, encoded: Tensor, written: Tensor) -> list[list[_Finished]]:
        beam, device = self.settings.beam, batch.src.device
        explains = self.explainer is not None
        self.cache, tokens = start_search(self.model, batch, encoded, written, explains)
        self.finished: list[list[_Finished]] = [[] for _ in batch.src]
        self.windows = list(range(len(batch.src)))  # of each row that is still in the batch
        # The search starts with one hypothesis for each window.
        self.prefixes = tokens.new_empty(len(tokens), 1, 0)
        totals = explained = torch.zeros(len(tokens), 1, device=device)

        while self.windows:
            log_probs = search_step(self.model, tokens, self.cache)
            self.constraint.forbid(log_probs)
            norm = (self.prefixes.size(2) + 1) ** self.settings.length_penalty
            if self.beta is not None:
                explained = self._rescored(explained, tokens)
            # Eq. 13 times the norm, which is the same for all hypotheses of a step.
            bonus = explained * ((self.beta or 0.0) * norm)
            ranked, parents, tokens = best_continuations(totals + bonus, log_probs, 2 * beam)
            totals = ranked - bonus.gather(1, parents)

            ends = tokens == EOS
            self._finish((ends & totals.isfinite())[:, :beam], parents, totals / norm)
            ranked, ranks = ranked.masked_fill(ends, -torch.inf).topk(beam)
            rows = self._continuing(ranked[:, 0].isfinite().tolist())
            totals, parents, tokens = (
                each.gather(1, ranks)[rows]
                for each in (totals.masked_fill(ends, -torch.inf), parents, tokens)
            )
            explained = explained[rows[:, None], parents]
            self.prefixes = torch.cat([self.prefixes[rows[:, None], parents], tokens[..., None]], 2)
            self.constraint = self.constraint.advance(rows, parents, tokens)
            self.cache.advance(rows, parents)

        return [sorted(found[:beam], key=lambda each: -each.score) for found in self.finished]

    def _finish(self, ending: Tensor, parents: Tensor, scores: Tensor) -> None:
        rows, ranks = ending.nonzero(as_tuple=True)
        if not len(rows):
            return
        beams = parents[rows, ranks]
        states = searched_states(self.model, self.cache, rows, beams) if self.explainer else None
        found = rows.tolist(), self.prefixes[rows, beams].tolist(), scores[rows, ranks].tolist()
        for number, (row, ids, score) in enumerate(zip(*found, strict=True)):
            each = _Finished([*ids, EOS], score, states[number] if states else None)
            self.finished[self.windows[row]].append(each)

    def _continuing(self, live: list[bool]) -> Tensor:
        """Return the rows that stay. The last ones fill the gaps, so that few of them move."""
        stays = [
            alive and len(self.finished[window]) < self.settings.beam
            for window, alive in zip(self.windows, live, strict=True)
        ]
        count = sum(stays)
        last = (row for row in range(count, len(stays)) if stays[row])
        kept = [row if stays[row] else next(last) for row in range(count)]
        self.windows = [self.windows[row] for row in kept]
        return torch.tensor(kept, dtype=torch.long, device=self.prefixes.device)

    def _rescored(self, explained: Tensor, tokens: Tensor) -> Tensor:
        """Return log p(C | y so far, x) of each hypothesis, [batch, beam], renewed where it is due.

        A window's hypotheses are renewed together, so that none is favoured for being longer.
        """
        assert self.explainer is not None
        length, every = self.prefixes.size(2), self.settings.rescore_every
        due = (
            torch.full_like(tokens[:, 0], length % every == 0)
            if every
            else tokens[:, 0] == SEPARATOR
        )
        rows, beams = due[:, None].expand_as(tokens).nonzero(as_tuple=True)
        if not (length and len(rows)):
            return explained
        states = searched_states(self.model, self.cache, rows, beams)
        windows = [self.windows[row] for row in rows.tolist()]
        return explained.index_put((rows, beams), self.explainer.log_probs(windows, states))


def best_continuations(
    totals: Tensor, log_probs: Tensor, count: int
) -> tuple[Tensor, Tensor, Tensor]:
    """Return total, parent beam and token of the best continuations, each [batch, count].

    totals: [batch, beam]. log_probs: [batch, beam, vocabulary].

    The best `count` lie in the `count` blocks of tokens that have the best maxima. Taking maxima
    is many times faster than selecting among all the tokens.
    """
    batch, _, vocabulary = log_probs.shape
    whole = vocabulary - vocabulary % _BLOCK
    maxima = log_probs[..., :whole].unflatten(2, (whole // _BLOCK, _BLOCK)).amax(3)
    if whole < vocabulary:
        maxima = torch.cat([maxima, log_probs[..., whole:].amax(2, keepdim=True)], dim=2)
    by_block = (maxima + totals[..., None]).flatten(1)
    blocks = by_block.topk(min(count, by_block.size(1)), sorted=False).indices
    parents = (blocks // maxima.size(2)).repeat_interleave(_BLOCK, dim=1)
    firsts = blocks % maxima.size(2) * _BLOCK
    tokens = (firsts[..., None] + torch.arange(_BLOCK, device=blocks.device)).view(batch, -1)
    past_end, tokens = tokens >= vocabulary, tokens.clamp(max=vocabulary - 1)
    scores = log_probs.flatten(1).gather(1, parents * vocabulary + tokens) + totals.gather(
        1, parents
    )
    scores = scores.masked_fill(past_end, -torch.inf)
    if (missing := count - scores.size(1)) > 0:  # a beam that is wider than the vocabulary
        scores = torch.nn.functional.pad(scores, (0, missing), value=-torch.inf)
    best, places = scores.topk(count)
    places = places.clamp(max=tokens.size(1) - 1)
    return best, parents.gather(1, places), tokens.gather(1, places)
