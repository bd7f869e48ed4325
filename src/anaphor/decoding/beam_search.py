"""Batched beam search for the N best translations of windows (Vu et al., eq. 2)."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from anaphor.core.documents import Wording
from anaphor.core.settings import DecodingSettings
from anaphor.core.symbols import EOS, PAD, SEPARATOR
from anaphor.data.batch import Batch
from anaphor.decoding.constraint import SentenceConstraint
from anaphor.decoding.coreference_scores import Explainer, Explanation
from anaphor.decoding.search_cache import SearchCache
from anaphor.decoding.stepping import search_step, searched_traces, start_search
from anaphor.model.transformer import Transformer

_BLOCK = 64


@dataclass(frozen=True)
class Hypothesis:
    ids: list[int]  # the whole window, up to and including EOS
    score: float  # log p(y | x) of what the search wrote, normalised for its length
    sentence: list[int]  # the part that translates the window's current sentence
    cut: bool  # that part ended because it reached its length limit
    coreference: float | None = None  # as in `Explanation`
    wording: Wording | None = None
    norm: float = 1.0  # what log p(y | x) was divided by

    @classmethod
    def of(
        cls,
        ids: list[int],
        score: float,
        current: int,
        limit: int,
        coreference: float | None = None,
    ) -> Hypothesis:
        sentence = ids[_sentence(ids, current)]
        return cls(ids, score, sentence, 0 < limit <= len(sentence), coreference)


@dataclass(frozen=True)
class _Finished:
    ids: list[int]  # what was forced, too
    totals: list[float]  # log p up to each of those; 0 for what the caller forced
    norm: float
    traces: Tensor | None  # the decoder's, for the head to read

    @property
    def score(self) -> float:
        return self.totals[-1] / self.norm


@torch.inference_mode()
def beam_search(
    model: Transformer,
    batch: Batch,
    settings: DecodingSettings,
    *,
    written: Tensor | None = None,
    explain: bool = False,
    beta: float | None = None,
    varied: bool = False,
) -> list[list[Hypothesis]]:
    """Return up to `beam` hypotheses for each window, the most probable first.

    written: [batch, token] whole sentences that each translation must begin with, padded.
    explain: give each hypothesis what a reranker needs, and vary the list.
    beta:    also rank the live hypotheses by eq. 13, with this β.
    varied:  give each hypothesis of a list another current sentence.
    """
    encoded = model.encode(batch)
    written = batch.src[:, :0] if written is None else written
    forced = [[token for token in row if token != PAD] for row in written.tolist()]
    explainer = Explainer(model, batch, encoded) if explain or beta is not None else None
    current = batch.current if batch.whole_target else 0
    search = _Search(model, batch, encoded, settings, explainer, beta, [*map(len, forced)])
    finished = search.run({w: (ids, [0.0] * len(ids)) for w, ids in enumerate(forced)})
    if explainer or varied:
        finished = _varied(finished, search, current)

    limits = SentenceConstraint.start(batch.translated_src, settings).limits[:, current].tolist()
    owned = [(window, each) for window, found in finished.items() for each in found]
    explained = [Explanation()] * len(owned)
    if explainer and owned:
        traces = [each.traces for _, each in owned if each.traces is not None]
        explained = explainer.explain([w for w, _ in owned], [e.ids for _, e in owned], traces)
    lists: list[list[Hypothesis]] = [[] for _ in batch.src]
    for (window, each), (coreference, wording) in zip(owned, explained, strict=True):
        found = Hypothesis.of(each.ids, each.score, current, limits[window], coreference)
        lists[window].append(replace(found, wording=wording, norm=each.norm))
    return lists


def _sentence(ids: Sequence[int], number: int) -> slice:
    ends = [place for place, token in enumerate(ids) if token in (SEPARATOR, EOS)]
    return slice([-1, *ends[:-1]][number] + 1, ends[number])


def _varied(
    finished: dict[int, list[_Finished]], search: _Search, current: int
) -> dict[int, list[_Finished]]:
    """Hypotheses that differ only in their context give a reranker no choice. Keep the best of
    those, and fill the list from a second search that starts from the best one's context."""

    def distinct(found: list[_Finished]) -> list[_Finished]:
        first: dict[tuple[int, ...], _Finished] = {}
        for each in sorted(found, key=lambda each: -each.score):
            first.setdefault(tuple(each.ids[_sentence(each.ids, current)]), each)
        return list(first.values())[: search.settings.beam]

    lists, starts = {window: distinct(found) for window, found in finished.items()}, {}
    for window, found in lists.items():
        if len(found) < len(finished[window]):
            context = slice(_sentence(found[0].ids, current).start)
            if context.stop > search.given[window]:
                starts[window] = found[0].ids[context], found[0].totals[context]
    for window, more in search.run(starts).items() if starts else ():
        # The first stays the first, so that asking for a list changes no translation.
        best = lists[window][0].score
        lists[window] = distinct(lists[window] + [each for each in more if each.score <= best])
    return lists


@dataclass
class _Search:
    """Each step ranks a window's 2 x beam best continuations. Those among the first `beam` that
    end are finished; the first `beam` that do not end go on. A window leaves the batch once it has
    no live hypothesis that, as it stands, would be among the `beam` best finished ones. With
    `early_stopping` it leaves as soon as that many have finished, as in fairseq."""

    model: Transformer
    batch: Batch
    encoded: Tensor
    settings: DecodingSettings
    explainer: Explainer | None
    beta: float | None
    given: list[int]  # for each window, how many tokens the caller forced, which are not scored
    cache: SearchCache = field(init=False)
    constraint: SentenceConstraint = field(init=False)

    def run(self, starts: dict[int, tuple[list[int], list[float]]]) -> dict[int, list[_Finished]]:
        """Search some windows, each from its first ids and their totals."""
        beam, new = self.settings.beam, self.batch.src.new_tensor
        self.starts, self.windows = starts, list(starts)  # of each row that is still in the batch
        self.finished: dict[int, list[_Finished]] = {window: [] for window in starts}
        tokens = self._start()
        # The search starts with one hypothesis for each window.
        so_far = [(totals or [0.0])[-1:] for _, totals in starts.values()]
        totals = torch.tensor(so_far, device=tokens.device)
        lengths = new([[len(ids) - self.given[window]] for window, (ids, _) in starts.items()])
        explained = torch.zeros_like(totals)
        self.prefixes, self.history = tokens[..., None][..., :0], totals[..., None][..., :0]

        while self.windows:
            log_probs = search_step(self.model, tokens, self.cache)
            self.constraint.forbid(log_probs)
            lengths = lengths + 1
            norms = lengths**self.settings.length_penalty
            if self.beta is not None:
                explained = self._rescored(explained, tokens)
            # Eq. 13 times the norm, which is the same for all hypotheses of a window.
            bonus = explained * ((self.beta or 0.0) * norms)
            ranked, parents, tokens = best_continuations(totals + bonus, log_probs, 2 * beam)
            totals = ranked - bonus.gather(1, parents)

            ends = tokens == EOS
            self._finish((ends & totals.isfinite())[:, :beam], parents, totals, norms)
            ranks = ranked.masked_fill(ends, -torch.inf).topk(beam).indices
            totals = totals.masked_fill(ends, -torch.inf)
            totals, parents, tokens = (each.gather(1, ranks) for each in (totals, parents, tokens))
            rows = self._continuing((totals / norms).amax(1).tolist())
            totals, parents, tokens, lengths = (e[rows] for e in (totals, parents, tokens, lengths))
            explained = explained[rows[:, None], parents]
            self.prefixes = torch.cat([self.prefixes[rows[:, None], parents], tokens[..., None]], 2)
            self.history = torch.cat([self.history[rows[:, None], parents], totals[..., None]], 2)
            self.constraint = self.constraint.advance(rows, parents, tokens)
            self.cache.advance(rows, parents)

        return self.finished

    def _start(self) -> Tensor:
        """Decode what is forced, and return the token [batch, 1] to give the first step."""
        new, explainer = self.batch.src.new_tensor, self.explainer
        batch, encoded = self.batch, self.encoded
        if len(self.windows) < len(encoded):
            batch, encoded = batch.select(new(self.windows)), encoded[new(self.windows)]
        written = pad_sequence([new(ids) for ids, _ in self.starts.values()], True, PAD)
        constraint = SentenceConstraint.start(batch.translated_src, self.settings)
        self.constraint = constraint.after(written)
        aligns = bool(explainer and explainer.aligns)
        self.cache, tokens = start_search(
            self.model, batch, encoded, written, bool(explainer), aligns
        )
        return tokens

    def _finish(self, ending: Tensor, parents: Tensor, totals: Tensor, norms: Tensor) -> None:
        """Keep each window's `beam` best finished hypotheses, in order."""
        rows, ranks = ending.nonzero(as_tuple=True)
        if not len(rows):
            return
        beams = parents[rows, ranks]
        traces = searched_traces(self.model, self.cache, rows, beams) if self.explainer else None
        history = torch.cat([self.history[rows, beams], totals[rows, ranks, None]], dim=1)
        found = (
            each.tolist() for each in (rows, self.prefixes[rows, beams], history, norms[rows, 0])
        )
        for number, (row, ids, own, norm) in enumerate(zip(*found, strict=True)):
            window = self.windows[row]
            (forced, before), kept = self.starts[window], self.finished[window]
            if self.settings.early_stopping and len(kept) == self.settings.beam:
                continue
            trace = traces[number] if traces else None
            kept.append(_Finished([*forced, *ids, EOS], before + own, norm, trace))
            kept.sort(key=lambda each: -each.score)
            del kept[self.settings.beam :]

    def _continuing(self, best_live: list[float]) -> Tensor:
        """Return the rows that stay. The last ones fill the gaps, so that few of them move."""

        def bar(found: list[_Finished]) -> float:
            if len(found) < self.settings.beam:
                return -math.inf
            return math.inf if self.settings.early_stopping else found[-1].score

        stays = [
            score > bar(self.finished[window])
            for window, score in zip(self.windows, best_live, strict=True)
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
        states = searched_traces(self.model, self.cache, rows, beams)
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
    best, positions = scores.topk(count)
    positions = positions.clamp(max=tokens.size(1) - 1)
    return best, parents.gather(1, positions), tokens.gather(1, positions)
