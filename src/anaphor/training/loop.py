"""The one training loop of all systems: update, validate, save. The loss is the model's."""

import logging
import math
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import torch
from torch.nn.utils import clip_grad_norm_

from anaphor.core.atomic import remove_leftovers
from anaphor.core.errors import AnaphorError
from anaphor.core.formats import Record
from anaphor.core.settings import Execution, TrainingSettings
from anaphor.data.arrays import Integers
from anaphor.data.batching import epoch_updates, planned_updates, validation_batches
from anaphor.data.windows import WindowSet
from anaphor.model.transformer import Transformer
from anaphor.model.weights import Tensors, copy_weights
from anaphor.training.checkpoint import Checkpoint
from anaphor.training.distributed import Workers
from anaphor.training.history import METRICS_LOG
from anaphor.training.interruptions import Interruptions, Request, Stopped
from anaphor.training.passes import Passes, Tally, Unread, read_tallies
from anaphor.training.progress_bar import ProgressBar

CHECKPOINT_MINUTES = 15.0
UNREAD_ON_GPU = 16  # updates. Reading their losses makes Python wait, and then the GPU

log = logging.getLogger(__name__)


def learning_rate(settings: TrainingSettings, update: int, total: int) -> float:
    """Return the rate of an update, counted from 1: a linear warm-up, then the schedule."""
    if update <= settings.warmup:
        share = update / settings.warmup
    elif settings.schedule == "linear":
        share = (total + 1 - update) / (total + 1 - settings.warmup)
    elif settings.schedule == "constant":
        share = 1.0
    else:
        share = math.sqrt(settings.warmup / update)
    return settings.learning_rate * share


class _Update(NamedTuple):
    number: int
    epoch: int
    batches: Sequence[Integers]
    passes: list[Unread]  # this worker's
    norm: torch.Tensor  # of the gradient


class Trainer:
    """Trains a model on the device that it is on, with the rest of its process group if any.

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
        checkpoint_minutes: float = CHECKPOINT_MINUTES,
        execution: Execution = "eager",
    ) -> None:
        self.model, self.train, self.valid = model, train, valid
        self.settings, self.seed, self.folder = settings, seed, folder
        self._learning = [weight for weight in model.parameters() if weight.requires_grad]
        self.optimizer = torch.optim.AdamW(
            self._learning,
            betas=settings.betas,
            eps=1e-9,
            weight_decay=settings.weight_decay,
            fused=True,
        )
        self.workers = Workers(model)
        self.passes = Passes(model, settings, execution, self.workers.exchange)
        self.checkpoint = Checkpoint(
            folder / "checkpoint.safetensors", origin, model, self.optimizer, self.passes.scaler
        )
        self.progress, self.best_weights = self.checkpoint.resume()
        self._unread: list[_Update] = []
        self._interruptions = Interruptions(checkpoint_minutes)

    def run(self, label: str, check: Callable[[int], None] = lambda _: None) -> Tensors:
        """Train to the end, and return the weights with the best validation loss.

        SIGTERM ends the process once the run is saved. SIGUSR1 only saves it. After each validation
        but the last, `check` gets the number of updates, and may raise to give the run up.
        """
        report_lengths(self.train, f"{label}, training")
        report_lengths(self.valid, f"{label}, validation")
        progress, settings = self.progress, self.settings
        total = planned_updates(self.train, settings, self.seed)
        bar = ProgressBar(label, progress.updates, total, settings.patience is not None)
        updates = self._remaining_updates()
        lag = 1 if self.model.device.type == "cpu" else UNREAD_ON_GPU
        with self._interruptions.listening():
            if progress.finished:
                self._save()  # a kill may have come before the log was written
            while not progress.finished:
                if self._is_due_to_validate(total):
                    self._validate(total)
                    self._save()
                    if not progress.finished:
                        self.workers.lead(partial(check, progress.updates))
                else:
                    self.update(next(updates), learning_rate(settings, progress.updates + 1, total))
                    if len(self._unread) == lag or self._is_due_to_validate(total):
                        tokens, losses = self.read_losses(), progress.tally.per_token()
                        bar.advance(progress.updates, tokens, losses["translation"])
                self._meet_requests()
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

    def update(self, batches: Sequence[Integers], rate: float) -> None:
        """Make one update from several batches. A GPU is given the work, and not waited for."""
        started, progress, workers = time.monotonic(), self.progress, self.workers
        tokens, scaler = sum(map(self.train.target_tokens, batches)), self.passes.scaler
        workers.seed_update(self.seed, progress.updates)
        passes = workers.summing_gradients(
            partial(self.passes.run, self.train, workers.share(batches), tokens)
        )
        if scaler.is_enabled():
            scaler.scale(torch.ones((), device=self.model.device))  # a worker may have had no batch
            scaler.unscale_(self.optimizer)
        most, together = self.settings.clip_norm or math.inf, self.model.device.type != "mps"
        norm = clip_grad_norm_(self._learning, most, foreach=together)
        self.optimizer.param_groups[0]["lr"] = rate
        scaler.step(self.optimizer)
        scaler.update()
        progress.updates += 1
        self._unread.append(_Update(progress.updates, progress.epoch + 1, batches, passes, norm))
        progress.seconds += time.monotonic() - started

    def read_losses(self) -> int:
        """Tally the updates since the last call, and return their number of target tokens.

        Nothing is saved before this has found them finite.
        """
        started, tally, updates = time.monotonic(), self.progress.tally, self._unread
        self._unread, before = [], tally.tokens
        norms = [Unread(0, {"norm": update.norm}) for update in updates]
        read = iter(read_tallies([*norms, *chain(*(update.passes for update in updates))]))
        finite = [math.isfinite(next(read).sums["norm"]) for _ in updates]
        tallies = [[next(read) for _ in update.passes] for update in updates]
        for update, is_finite, *passes in zip(
            updates, finite, *self.workers.gather(tallies.copy), strict=True
        ):
            for of_pass in chain(*passes):
                tally.add(of_pass)
            # In fp16 a gradient overflows now and then, and the scaler has skipped that update.
            is_finite = is_finite or self.passes.scaler.is_enabled()
            if not (is_finite and math.isfinite(sum(tally.sums.values()))):
                windows = sorted(int(window) for batch in update.batches for window in batch)
                raise self._diverged(
                    f"the loss or its gradient is not finite at update {update.number} "
                    f"(epoch {update.epoch}, windows {str(windows[:8])[1:-1]}, ...)"
                )
        self.progress.seconds += time.monotonic() - started
        return tally.tokens - before

    @property
    def _only_the_head_learns(self) -> bool:
        parameters = self.model.named_parameters()
        return all(name.startswith("head.") for name, weight in parameters if weight.requires_grad)

    def _is_due_to_validate(self, total: int) -> bool:
        updates, is_new = self.progress.updates, self.progress.tally.tokens + len(self._unread) > 0
        return is_new and (updates % self.settings.validate_every == 0 or updates == total)

    def _validate(self, total: int) -> None:
        """Keep the weights if they translate best so far. Any term that improves renews the
        patience, as Vu et al. stop when neither loss does. If only a head learns, its own decides.
        """
        progress, losses = self.progress, self._validation_losses()
        if not math.isfinite(sum(losses.values())):
            raise self._diverged(
                f"the validation loss is not finite after update {progress.updates}"
            )
        improved = {
            name: loss
            for name, loss in losses.items()
            if loss < progress.best_losses.get(name, math.inf)
        }
        progress.best_losses.update(improved)
        progress.stale_validations = 0 if improved else progress.stale_validations + 1
        if "translation" in improved or (improved and self._only_the_head_learns):
            self.best_weights = copy_weights(self.model)
        progress.history.append(
            {
                "update": progress.updates,
                "epoch": progress.epoch + 1,
                "learning_rate": learning_rate(self.settings, progress.updates, total),
                "tokens": progress.tally.tokens,
                "seconds": progress.seconds,
                "train": progress.tally.per_token(),
                "valid": losses,
            }
        )
        progress.tally, progress.seconds = Tally(), 0.0
        out_of_patience = progress.stale_validations == self.settings.patience
        progress.finished = progress.updates == total or out_of_patience

    def _validation_losses(self) -> dict[str, float]:
        batches = validation_batches(self.valid, self.settings)
        workers, summed = self.workers, Tally()
        for start in range(0, len(batches), workers.size):
            share = workers.share(batches[start : start + workers.size])
            for tally in chain(*workers.gather(partial(self._validation_tallies, share))):
                summed.add(tally)
            # Validation can outlast the time from SIGTERM to SIGKILL, and changes no state.
            self._meet_requests()
        return summed.per_token()

    def _validation_tallies(self, batches: Sequence[Integers]) -> list[Tally]:
        return read_tallies(self.passes.run(self.valid, batches))

    def _meet_requests(self) -> None:
        request = max(self.workers.gather(self._interruptions.take))
        if request >= Request.TIMER:
            if self._unread:
                self.read_losses()
            self._save()
        if request >= Request.SAVE:
            log.info("%s: saved after update %d", self.checkpoint.path, self.progress.updates)
        if request == Request.STOP:
            raise Stopped

    def _save(self) -> None:
        def write() -> None:
            metrics = self.folder / "metrics.jsonl"
            # First, as they may hold the space that this save needs.
            remove_leftovers(self.checkpoint.path)
            remove_leftovers(metrics)
            self.checkpoint.save(self.progress, self.best_weights)
            METRICS_LOG.write_lines(metrics, self.progress.history)

        self.workers.lead(write)
        self._interruptions.saved()

    def _diverged(self, cause: str) -> AnaphorError:
        cure = "The last checkpoint is kept. Lower training.learning_rate"
        return AnaphorError(cause, cure, self.folder)


def report_lengths(windows: WindowSet, label: str) -> None:
    """Warn of windows that the length limit cuts or drops, and refuse a set with none left."""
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
