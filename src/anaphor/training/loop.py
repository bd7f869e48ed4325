"""The one training loop of all systems: update, validate, save. The loss is the model's."""

from __future__ import annotations

import logging
import math
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import torch

from anaphor.core.errors import AnaphorError
from anaphor.core.formats import Format, Record
from anaphor.core.settings import TrainingSettings
from anaphor.model.batch import Batch
from anaphor.model.hardware import gains_from_bf16
from anaphor.model.transformer import Losses, Transformer
from anaphor.model.weights import Tensors, copy_weights
from anaphor.training.arrays import Integers
from anaphor.training.batching import epoch_updates, planned_updates, validation_batches
from anaphor.training.checkpoint import Checkpoint
from anaphor.training.progress_bar import ProgressBar
from anaphor.training.windows import WindowSet

METRICS_LOG = Format("training-metrics", 1)

log = logging.getLogger(__name__)


def learning_rate(settings: TrainingSettings, update: int, total: int) -> float:
    """Return the rate of an update, counted from 1: a linear warm-up, then the schedule."""
    if update <= settings.warmup:
        share = update / settings.warmup
    elif settings.schedule == "linear":
        share = (total + 1 - update) / (total + 1 - settings.warmup)
    else:
        share = math.sqrt(settings.warmup / update)
    return settings.learning_rate * share


@dataclass
class _Tally:
    """The terms of the loss, summed over batches."""

    tokens: int = 0
    sums: dict[str, float] = field(default_factory=lambda: defaultdict(float))
    started: float = field(default_factory=time.monotonic)

    def add(self, losses: Losses, tokens: int) -> None:
        self.tokens += tokens
        for name, value in losses.terms.items():
            self.sums[name] += value.item()

    def per_token(self) -> dict[str, float]:
        return {name: value / self.tokens for name, value in self.sums.items()}


class Trainer:
    """Trains a model on the device that it is on.

    `folder` gets the checkpoint and the metrics log; `origin` says which run they belong to.
    """

    def __init__(
        self,
        model: Transformer,
        train: WindowSet,
        valid: WindowSet,
        settings: TrainingSettings,
        seed: int,
        folder: Path,
        origin: Record,
    ) -> None:
        self.model, self.train, self.valid = model, train, valid
        self.settings, self.seed, self.folder = settings, seed, folder
        self.bf16 = settings.precision == "bf16" or (
            settings.precision == "auto" and gains_from_bf16(model.device, model.width)
        )
        self.optimizer = torch.optim.AdamW(
            model.parameters(),
            betas=(0.9, 0.98),
            eps=1e-9,
            weight_decay=settings.weight_decay,
            fused=True,
        )
        self.checkpoint = Checkpoint(
            folder / "checkpoint.safetensors", origin, model, self.optimizer
        )
        self.progress, self.best_weights = self.checkpoint.resume()

    def run(self, label: str) -> Tensors:
        """Train to the end, and return the weights with the best validation loss."""
        _report_lengths(self.train, f"{label}, training")
        _report_lengths(self.valid, f"{label}, validation")
        progress, settings = self.progress, self.settings
        total = planned_updates(self.train, settings, self.seed)
        bar, tally = ProgressBar(label, progress.updates, total), _Tally()
        updates = self._remaining_updates()
        while not progress.finished:
            rate = learning_rate(settings, progress.updates + 1, total)
            tokens = self._update(next(updates), rate, tally)
            bar.advance(progress.updates, tokens, tally.per_token()["translation"])
            if progress.updates % settings.validate_every == 0 or progress.updates == total:
                self._validate(tally, rate)
                out_of_patience = progress.stale_validations == settings.patience
                progress.finished = progress.updates == total or out_of_patience
                self.checkpoint.save(progress, self.best_weights)
                METRICS_LOG.write_lines(self.folder / "metrics.jsonl", progress.history)
                tally = _Tally()
        best = progress.best_losses["translation"]
        log.info("%s: validation loss %.3f at best in %d updates", label, best, progress.updates)
        return self.best_weights

    def _remaining_updates(self) -> Iterator[Sequence[Integers]]:
        progress = self.progress
        while True:
            updates = epoch_updates(self.train, self.settings, self.seed, progress.epoch)
            for batches in updates[progress.updates_in_epoch :]:
                progress.updates_in_epoch += 1
                yield batches
            progress.epoch, progress.updates_in_epoch = progress.epoch + 1, 0

    def _update(self, groups: Sequence[Integers], rate: float, tally: _Tally) -> int:
        """Make one update from several batches, and return their number of target tokens."""
        self.model.train()
        batches = [self.train.batch(windows) for windows in groups]
        counts = [int(batch.tgt_real.sum()) for batch in batches]
        for batch, tokens in zip(batches, counts, strict=True):
            losses = self._losses(batch)
            (losses.objective / sum(counts)).backward()
            tally.add(losses, tokens)
        norm = torch.nn.utils.clip_grad_norm_(
            self.model.parameters(), self.settings.clip_norm or math.inf, foreach=True
        )
        if not math.isfinite(norm.item() + sum(tally.sums.values())):
            windows = sorted(int(window) for group in groups for window in group)
            raise AnaphorError(
                f"the loss or its gradient is not finite at update {self.progress.updates + 1} "
                f"(epoch {self.progress.epoch + 1}, windows {str(windows[:8])[1:-1]}, ...)",
                "The last checkpoint is kept. Lower training.learning_rate",
                self.folder,
            )
        self.optimizer.param_groups[0]["lr"] = rate
        self.optimizer.step()
        self.optimizer.zero_grad()
        self.progress.updates += 1
        return sum(counts)

    @torch.no_grad()
    def _validate(self, trained: _Tally, rate: float) -> None:
        """Keep the weights if they translate best so far. Any term that improves renews the
        patience, as Vu et al. stop when neither loss does."""
        seconds, progress = time.monotonic() - trained.started, self.progress
        self.model.eval()
        tally = _Tally()
        for windows in validation_batches(self.valid, self.settings):
            batch = self.valid.batch(windows)
            tally.add(self._losses(batch), int(batch.tgt_real.sum()))
        losses = tally.per_token()
        if not math.isfinite(sum(losses.values())):
            raise AnaphorError(
                f"the validation loss is not finite after update {progress.updates}",
                "The last checkpoint is kept. Lower training.learning_rate",
                self.folder,
            )
        improved = {
            name: loss
            for name, loss in losses.items()
            if loss < progress.best_losses.get(name, math.inf)
        }
        progress.best_losses.update(improved)
        progress.stale_validations = 0 if improved else progress.stale_validations + 1
        if "translation" in improved:
            self.best_weights = copy_weights(self.model)
        progress.history.append(
            {
                "update": progress.updates,
                "epoch": progress.epoch + 1,
                "learning_rate": rate,
                "tokens": trained.tokens,
                "seconds": seconds,
                "train": trained.per_token(),
                "valid": losses,
            }
        )

    def _losses(self, batch: Batch) -> Losses:
        with torch.autocast(self.model.device.type, torch.bfloat16, enabled=self.bf16):
            return self.model.losses(batch.to(self.model.device), self.settings.label_smoothing)


def _report_lengths(windows: WindowSet, label: str) -> None:
    dropped = len(windows) - len(windows.within_limit)
    if dropped == len(windows):
        raise AnaphorError(
            f"{label}: no window is within {windows.max_tokens} subwords",
            "Raise window.max_tokens, or split the text into sentences",
        )
    if dropped or windows.shortened:
        log.warning(
            f"{label}: to stay within {windows.max_tokens} subwords, {windows.shortened} of "
            f"{len(windows)} windows lost context and {dropped} were dropped"
        )
