"""Batched beam search for the N best translations of windows (Vu et al., eq. 2)."""

from __future__ import annotations

from dataclasses import dataclass

import torch
from torch import Tensor

from anaphor.core.settings import DecodingSettings
from anaphor.core.symbols import EOS, SEPARATOR
from anaphor.decoding.constraint import SentenceConstraint
from anaphor.model.batch import Batch
from anaphor.model.transformer import Transformer


@dataclass(frozen=True)
class Hypothesis:
    ids: list[int]  # the whole window, up to and including EOS
    score: float  # log p(y | x), normalised for length
    sentence: list[int]  # the part that translates the window's current sentence
    cut: bool  # that part ended because it reached its length limit

    @classmethod
    def of(cls, ids: list[int], score: float, current: int, limit: int) -> Hypothesis:
        ends = [place for place, token in enumerate(ids) if token in (SEPARATOR, EOS)]
        sentence = ids[[-1, *ends[:-1]][current] + 1 : ends[current]]
        return cls(ids, score, sentence, 0 < limit <= len(sentence))


@torch.inference_mode()
def beam_search(
    model: Transformer, batch: Batch, settings: DecodingSettings
) -> list[list[Hypothesis]]:
    """Return up to `beam` hypotheses for each window, best first.

    Each step ranks a window's 2 x beam best continuations. Those among the first `beam` that end
    are finished; the first `beam` that do not end go on. A window leaves the batch once it has
    `beam` finished hypotheses, as in fairseq, or no live one.
    """
    beam, device = settings.beam, batch.src.device
    cache = model.start_search(batch, beam)
    constraint = SentenceConstraint.start(batch.translated_src, settings)
    current = batch.current if batch.whole_target else 0
    limits = constraint.limits[:, current].tolist()
    finished: list[list[Hypothesis]] = [[] for _ in batch.src]
    windows = list(range(len(batch.src)))  # of each row that is still in the batch
    prefixes = torch.full((len(windows), beam, 1), EOS, device=device)
    totals = torch.full((len(windows), beam), -torch.inf, device=device)
    totals[:, 0] = 0.0  # the beams start alike, so only one of them counts

    while windows:
        log_probs = model.search_step(prefixes[..., -1], cache)
        constraint.forbid(log_probs)
        totals, parents, tokens = _best_continuations(totals, log_probs)
        norm = prefixes.size(2) ** settings.length_penalty

        ends = tokens == EOS
        rows, ranks = (ends & totals.isfinite())[:, :beam].nonzero(as_tuple=True)
        for row, ids, total in zip(
            rows.tolist(),
            prefixes[rows, parents[rows, ranks], 1:].tolist(),
            totals[rows, ranks].tolist(),
            strict=True,
        ):
            limit = limits[windows[row]]
            finished[windows[row]].append(Hypothesis.of([*ids, EOS], total / norm, current, limit))

        totals, ranks = totals.masked_fill(ends, -torch.inf).topk(beam)
        live = totals[:, 0].isfinite().tolist()
        kept = [row for row, each in enumerate(windows) if live[row] and len(finished[each]) < beam]
        rows = torch.tensor(kept, dtype=torch.long, device=device)
        totals, ranks = totals[rows], ranks[rows]
        parents, tokens = parents[rows].gather(1, ranks), tokens[rows].gather(1, ranks)
        prefixes = torch.cat([prefixes[rows[:, None], parents], tokens[..., None]], dim=2)
        constraint = constraint.advance(rows, parents, tokens)
        cache.advance(
            (rows[:, None] * beam + parents).flatten(), rows if len(kept) < len(windows) else None
        )
        windows = [windows[row] for row in kept]

    return [sorted(found[:beam], key=lambda each: -each.score) for found in finished]


def _best_continuations(totals: Tensor, log_probs: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Return total, parent beam and token of the best continuations, each [batch, 2 * beam].

    totals: [batch, beam]. log_probs: [batch, beam, vocabulary], which is overwritten.
    """
    _, beam, vocabulary = log_probs.shape
    best, places = log_probs.add_(totals[..., None]).flatten(1).topk(2 * beam)
    return best, places // vocabulary, places % vocabulary
