"""Training the aligned head alone, on what a frozen translator wrote. It needs no GPU."""

from __future__ import annotations

import logging
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor, nn

from anaphor.core.formats import Format, Record
from anaphor.core.settings import AlignedSettings
from anaphor.core.symbols import PAD
from anaphor.data.arrays import Arrays
from anaphor.data.batch import Batch
from anaphor.data.batching import batches_by_length
from anaphor.data.negatives import ContrastedWindows, balancing_weights
from anaphor.model.aligned_head import AlignedTransformer, contrasted_wordings
from anaphor.model.alignment import SOURCE_WORDS, Wordings
from anaphor.model.transformer import Transformer
from anaphor.model.weights import copy_weights, set_weights

_BATCH_TOKENS = 1500
_PAIRS_IN_UPDATE = 128
_VALIDATE_EVERY = 100
_WEIGHT_DECAY = 0.1
PAIRS = Format("worded-pairs", 1)

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Pairs:
    """References and negatives as a translator words them, a pair in each row.

    weights: [pair]
    margins: [pair] by how much the translator's log p(y | x) prefers the reference.
    """

    right: Wordings
    wrong: Wordings
    weights: Tensor
    margins: Tensor

    @classmethod
    def of(cls, records: list[Record]) -> Pairs:
        """Gather the records that `word_pairs` yields."""
        right, wrong = (
            Wordings.from_lists([record[key] for record in records]) for key in ("right", "wrong")
        )
        weights, margins = (
            torch.tensor([record[key] or 0.0 for record in records]) for key in ("weight", "margin")
        )
        return cls(right, wrong, weights, margins)

    @classmethod
    def of_phrases(cls, arrays: Arrays, pronouns: Sequence[int]) -> Pairs:
        """Make each phrase the antecedent of a source pronoun. Its own source is left empty."""
        phrases = torch.from_numpy(arrays["phrases"].astype(np.int64))
        src = torch.full((len(phrases), 2, SOURCE_WORDS), PAD)
        src[:, 1, -1] = torch.tensor(pronouns)[torch.randint(len(pronouns), (len(phrases),))]
        right, wrong = (
            Wordings(torch.zeros_like(src[..., 0]), src, words, (words != PAD).float())
            for words in (phrases[:, [0, 1]], phrases[:, [0, 2]])
        )
        weights = torch.from_numpy(balancing_weights(arrays["forms"])).float()
        return cls(right, wrong, weights, torch.zeros_like(weights))

    def wordings(self, rows: Tensor, device: torch.device) -> tuple[Wordings, Wordings]:
        """Return the reference and the negative of the given pairs."""
        return self.right.select(rows).to(device), self.wrong.select(rows).to(device)


@torch.inference_mode()
def word_pairs(model: Transformer, windows: ContrastedWindows, scored: bool) -> Iterator[Record]:
    """Yield a record of `Pairs` for each negative. Only if they are `scored` have they margins,
    which take another pass of the decoder."""
    model.eval()
    chosen = windows.with_negatives()
    for some in batches_by_length(windows.lengths[chosen], _BATCH_TOKENS):
        batch = windows.batch(chosen[some]).to(model.device)
        assert batch.negatives is not None
        encoded = model.encode(batch)
        decoded, alignment = model.decode_aligned(batch, encoded)
        right, wrong = (worded.to_lists() for worded in contrasted_wordings(batch, alignment))
        margins = _margins(model, batch, encoded, decoded) if scored else [None] * len(right)
        for pair in zip(right, wrong, batch.negatives.weights.tolist(), margins, strict=True):
            yield dict(zip(("right", "wrong", "weight", "margin"), pair, strict=True))


def _margins(model: Transformer, batch: Batch, encoded: Tensor, decoded: Tensor) -> list[float]:
    assert batch.negatives is not None
    rows = batch.negatives.rows
    wrong = replace(batch.select(rows), tgt=batch.negatives.tgt)
    theirs = model.token_log_probs(wrong, model.decode(wrong, encoded[rows])).sum(1)
    return (model.token_log_probs(batch, decoded).sum(1)[rows] - theirs).tolist()


def train_head(
    model: AlignedTransformer, sets: Sequence[Pairs], valid: Pairs, settings: AlignedSettings
) -> None:
    """Draw pairs by their weights, each update's from one of the `sets`. Leave in the model the
    head that had the best contrastive loss on `valid`."""
    model.requires_grad_(False)
    learning = nn.ModuleList([model.head.anaphor, model.head.antecedent]).requires_grad_()
    optimizer = torch.optim.AdamW(
        learning.parameters(), settings.learning_rate, weight_decay=_WEIGHT_DECAY
    )
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, settings.updates)
    sizes = torch.stack([pairs.weights.sum() for pairs in sets])
    equal = torch.full((_PAIRS_IN_UPDATE,), 1 / _PAIRS_IN_UPDATE, device=model.device)
    best, best_loss = copy_weights(model.head), math.inf
    for update in range(1, settings.updates + 1):
        pairs = sets[int(sizes.multinomial(1))]
        rows = pairs.weights.multinomial(_PAIRS_IN_UPDATE, replacement=True)
        model.head.train()
        optimizer.zero_grad()
        model.head_losses(*pairs.wordings(rows, model.device), equal).objective.backward()
        optimizer.step()
        schedule.step()
        if update % _VALIDATE_EVERY == 0 or update == settings.updates:
            losses = np.logaddexp(0, -head_margins(model, valid))
            if (held_out := float(np.average(losses, weights=valid.weights.numpy()))) < best_loss:
                best, best_loss = copy_weights(model.head), held_out
    set_weights(model.head, best)
    log.info("the head's contrastive loss on held-out pairs is %.3f; chance is 0.693", best_loss)


@torch.no_grad()
def head_margins(model: AlignedTransformer, pairs: Pairs) -> np.ndarray:
    """Return [pair]: by how much the head prefers the reference."""
    model.eval()
    batches = torch.arange(len(pairs.weights)).split(_PAIRS_IN_UPDATE)
    worded = (pairs.wordings(rows, model.device) for rows in batches)
    margins = [model.explain(right) - model.explain(wrong) for right, wrong in worded]
    return torch.cat(margins).cpu().numpy()


def read_pairs(path: str) -> Pairs:
    """Read a file of the records that `word_pairs` yields."""
    return Pairs.of(list(PAIRS.read_lines(path)))
