"""Batched beam search for the N best translations of windows (Vu et al., eq. 2)."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor

from anaphor.core.documents import Wording
from anaphor.core.settings import DecodingSettings
from anaphor.core.symbols import EOS, PAD, SEPARATOR
from anaphor.data.batch import Batch
from anaphor.data.transfer import sent
from anaphor.decoding.constraint import SentenceConstraint
from anaphor.decoding.continuations import best_continuations
from anaphor.decoding.coreference_scores import Explainer, Explanation
from anaphor.decoding.lattice import Choices, Finished, Lattice, Start
from anaphor.decoding.stepping import search_step, start_search
from anaphor.model.transformer import Transformer

_STEPS_UNREAD = 8


@dataclass(frozen=True)
class Hypothesis:
    """One finished translation of a window."""

    ids: list[int]  # the whole window, up to and including EOS
    score: float  # log p(y | x) of what the search wrote, normalised for its length
    sentence: list[int]  # what the search wrote of the window's current sentence
    cut: bool  # that part ended because it reached its length limit
    coreference: float | None = None  # as in `Explanation`
    wording: Wording | None = None
    norm: float = 1.0  # what log p(y | x) was divided by

    @classmethod
    def of(
        cls, ids: list[int], score: float, current: int, limit: int, given: int = 0
    ) -> Hypothesis:
        """Take sentence number `current` from a window's ids, without any of the first `given`.
        It may have `limit` subwords."""
        place = _sentence(ids, current)
        sentence = ids[max(place.start, given) : place.stop]
        return cls(ids, score, sentence, 0 < limit <= len(sentence))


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

    written: [batch, token] how each translation must begin, padded.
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
    windows = [window for window, found in finished.items() for _ in found]
    endings = [ending for found in finished.values() for ending in found]
    explained = [Explanation()] * len(endings)
    if explainer and endings:
        traces = [ending.traces for ending in endings if ending.traces is not None]
        explained = explainer.explain(windows, [ending.ids for ending in endings], traces)
    lists: list[list[Hypothesis]] = [[] for _ in batch.src]
    for window, ending, (coreference, wording) in zip(windows, endings, explained, strict=True):
        found = Hypothesis.of(
            ending.ids, ending.score, current, limits[window], len(forced[window])
        )
        found = replace(found, coreference=coreference, wording=wording, norm=ending.norm)
        lists[window].append(found)
    return lists


def _sentence(ids: Sequence[int], number: int) -> slice:
    ends = [place for place, token in enumerate(ids) if token in (SEPARATOR, EOS)]
    return slice([-1, *ends[:-1]][number] + 1, ends[number])


def _varied(
    finished: dict[int, list[Finished]], search: _Search, current: int
) -> dict[int, list[Finished]]:
    """Hypotheses that differ only in their context give a reranker no choice. Keep the best of
    those, and fill the list from a second search that starts from the best one's context."""

    def distinct(found: list[Finished]) -> list[Finished]:
        first: dict[tuple[int, ...], Finished] = {}
        for ending in sorted(found, key=lambda ending: -ending.score):
            first.setdefault(tuple(ending.ids[_sentence(ending.ids, current)]), ending)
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
        lists[window] = distinct(lists[window] + [new for new in more if new.score <= best])
    return lists


@dataclass
class _Search:
    """Each step ranks a window's 2 x beam best continuations. Those among the first `beam` that
    end are finished; the first `beam` that do not end go on.

    What goes on does not depend on what has finished. So a GPU takes several steps on its own, and
    only then are its choices read, and the windows that are done taken out of the batch.
    """

    model: Transformer
    batch: Batch
    encoded: Tensor
    settings: DecodingSettings
    explainer: Explainer | None
    beta: float | None
    given: list[int]  # for each window, how many tokens the caller forced, which are not scored

    def run(self, starts: dict[int, Start]) -> dict[int, list[Finished]]:
        """Search some windows, each from its first ids and their totals."""
        self.windows, self.lattice = [*starts], Lattice([*starts.values()], self.settings)
        self.owners = np.arange(len(starts))  # of each row that is in the batch, among `starts`
        self._start(starts)
        # Scoring by the head reads the hypotheses at every step.
        stretch = 1 if self.encoded.is_cpu or self.beta is not None else _STEPS_UNREAD
        most_alive = None
        while len(self.owners):
            self.cache.reserve(self.tokens.size(1) + (stretch - 1) * self.settings.beam, most_alive)
            choices, ancestries = zip(*(self._step() for _ in range(stretch)), strict=True)
            for step in torch.stack(choices).cpu().numpy():
                self.lattice.add(self.owners, Choices(*step))
            if self.explainer:
                self._keep_traces(ancestries)
            self._drop_done()
            most_alive = max(self.cache.alive.sum(1).tolist(), default=0)
        return dict(zip(starts, self.lattice.finished(), strict=True))

    def _start(self, starts: dict[int, Start]) -> None:
        """Decode what is forced. Each window then has one hypothesis."""
        batch, encoded, explainer = self.batch, self.encoded, self.explainer
        if len(starts) < len(encoded):
            rows = self._sent(self.windows)
            batch, encoded = batch.select(rows), encoded[rows]
        longest = max(len(ids) for ids, _ in starts.values())
        written = self._sent([ids + [PAD] * (longest - len(ids)) for ids, _ in starts.values()])
        constraint = SentenceConstraint.start(batch.translated_src, self.settings)
        self.constraint = constraint.after(written)
        aligns = bool(explainer and explainer.aligns)
        self.cache, self.tokens = start_search(
            self.model, batch, encoded, written, bool(explainer), aligns
        )
        self.totals = self._sent(
            [(totals or [0.0])[-1:] for _, totals in starts.values()], torch.float32
        )
        self.explained = torch.zeros_like(self.totals)
        self.lengths = self._sent(
            [[len(ids) - self.given[window]] for window, (ids, _) in starts.items()]
        )

    def _step(self) -> tuple[Tensor, Tensor]:
        """Return the `Choices` [6, batch, beam], and the ancestry [batch, beam, slot] of the
        hypotheses that they continue."""
        beam = self.settings.beam
        log_probs = search_step(self.model, self.tokens, self.cache)
        self.constraint.forbid(log_probs)
        ancestry, self.lengths = self.cache.ancestry.expand(-1, beam, -1), self.lengths + 1
        norms = self.lengths**self.settings.length_penalty
        if self.beta is None:
            ranked, parents, tokens = best_continuations(self.totals, log_probs, 2 * beam)
            totals = ranked
        else:
            self._rescore()
            # Eq. 13 times the norm, which is the same for all hypotheses of a window.
            bonus = self.explained * (self.beta * norms)
            ranked, parents, tokens = best_continuations(self.totals + bonus, log_probs, 2 * beam)
            totals = ranked - bonus.gather(1, parents)

        ends = tokens == EOS
        endings = parents[:, :beam], totals.where(ends, -torch.inf)[:, :beam]
        ranks = ranked.masked_fill(ends, -torch.inf).topk(beam).indices
        parents, self.tokens, self.totals = (
            values.gather(1, ranks)
            for values in (parents, tokens, totals.masked_fill(ends, -torch.inf))
        )
        self.explained = self.explained.gather(1, parents)
        self.constraint = self.constraint.advance(parents, self.tokens)
        self.cache.follow(parents)
        choices = parents, self.tokens, self.totals, *endings, norms.expand(-1, beam)
        return torch.stack(choices), ancestry

    def _keep_traces(self, ancestries: Sequence[Tensor]) -> None:
        """Copy those of what finished in the last steps, before their slots are given away."""
        new = [
            (row, ending)
            for row, owner in enumerate(self.owners)
            for ending in self.lattice.kept[owner]
            if ending.traces is None
        ]
        if not new:
            return
        first = len(self.lattice) - len(ancestries)
        steps, rows, beams = self._sent([(e.step - first, row, e.parent) for row, e in new]).T
        ancestry = torch.stack([*ancestries])[steps, rows, beams]
        for (_, ending), traces in zip(new, self.cache.paths(rows, ancestry), strict=True):
            ending.traces = traces

    def _drop_done(self) -> None:
        """The last rows fill the gaps, so that few of them move."""
        stays = self.lattice.is_open[self.owners]
        if stays.all():
            return
        kept = np.arange(stays.sum())
        kept[~stays[: len(kept)]] = len(kept) + np.flatnonzero(stays[len(kept) :])
        self.owners, rows = self.owners[kept], self._sent(kept)
        self.cache.keep(torch.from_numpy(kept))
        self.constraint = self.constraint.select(rows)
        self.tokens, self.totals, self.explained, self.lengths = (
            values[rows] for values in (self.tokens, self.totals, self.explained, self.lengths)
        )

    def _rescore(self) -> None:
        """Renew log p(C | y so far, x) of the hypotheses, [batch, beam], where it is due.

        A window's hypotheses are renewed together, so that none is favoured for being longer.
        """
        assert self.explainer is not None
        length, every, tokens = len(self.lattice), self.settings.rescore_every, self.tokens
        due = (
            torch.full_like(tokens[:, 0], length % every == 0)
            if every
            else tokens[:, 0] == SEPARATOR
        )
        rows, beams = due[:, None].expand_as(tokens).nonzero(as_tuple=True)
        if not (length and len(rows)):
            return
        windows = [self.windows[owner] for owner in self.owners[rows.tolist()]]
        states = self.cache.paths(rows, self.cache.ancestry[rows, beams])
        renewed = self.explainer.log_probs(windows, states)
        self.explained = self.explained.index_put((rows, beams), renewed)

    def _sent(self, values: ArrayLike, kind: torch.dtype = torch.long) -> Tensor:
        return sent(torch.from_numpy(np.array(values)).to(kind), self.encoded.device)
