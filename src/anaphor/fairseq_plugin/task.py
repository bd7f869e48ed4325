"""What `fairseq-train` finds here: a task on our windows, eq. 12, and our schedule.

fairseq reads the types of its configurations as it runs, so annotations are not postponed.
"""

import math
import os
import pkgutil
import sys
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import torch
from fairseq.criterions import FairseqCriterion, register_criterion
from fairseq.data import Dictionary, FairseqDataset
from fairseq.data.iterators import EpochBatchIterator
from fairseq.dataclass import FairseqDataclass
from fairseq.logging import metrics
from fairseq.optim.lr_scheduler import FairseqLRScheduler, register_lr_scheduler
from fairseq.tasks import FairseqTask, register_task
from omegaconf import II
from torch import Tensor, nn

from anaphor.core.formats import Record
from anaphor.core.settings import TrainingSettings
from anaphor.data.batching import epoch_updates, validation_batches
from anaphor.data.windows import WindowSet
from anaphor.fairseq_plugin.job import Job, out_of_patience, validations_since_best
from anaphor.fairseq_plugin.network import Network, numbered_dictionary
from anaphor.model.precision import trains_in_bf16
from anaphor.model.weights import WEIGHTS, save_tensors
from anaphor.training.history import METRICS_LOG
from anaphor.training.loop import learning_rate

_TERMS = ("translation", "coreference", "mentions")

Step = tuple[Tensor, int, Record]  # the summed loss, its number of tokens, and what to log


class _Windows(FairseqDataset):  # type: ignore[misc]
    """A WindowSet gathers a whole batch at once, so an item is only a window's number."""

    def __init__(self, windows: WindowSet) -> None:
        self.windows = windows

    def __len__(self) -> int:
        return len(self.windows)

    def __getitem__(self, index: int) -> int:
        return index

    def collater(self, samples: Sequence[int]) -> Record:
        return {"batch": self.windows.batch(np.array(samples))}


@dataclass
class TaskConfig(FairseqDataclass):  # type: ignore[misc]
    """How the task finds its job. Each field is a flag of `fairseq-train`."""

    job_opener: str = field(default="", metadata={"help": "module:function that returns the Job"})
    job_file: str = field(default="", metadata={"help": "that function's argument"})
    job_owner: int = field(default=0, metadata={"help": "the process to end with"})


@register_task("anaphor", dataclass=TaskConfig)
class WindowTask(FairseqTask):  # type: ignore[misc]
    """Gives fairseq the native engine's batches, in its order, and keeps the same record."""

    def __init__(self, cfg: TaskConfig) -> None:
        super().__init__(cfg)
        self.job: Job = pkgutil.resolve_name(cfg.job_opener)(cfg.job_file)
        self.network = Network(self.job.blueprint, self.job.start)
        self.datasets = {"train": _Windows(self.job.train), "valid": _Windows(self.job.valid)}
        self._total, self._epoch, self._rate = self.job.updates, 0, 0.0
        path = self.job.history_file
        self._history = list(METRICS_LOG.read_lines(path)) if path.exists() else []
        self._start_tallies()

    @property
    def target_dictionary(self) -> Dictionary:
        return numbered_dictionary(self.job.blueprint.tgt_vocabulary)

    def load_dataset(self, split: str, **_: object) -> None:
        """The job has opened both splits."""

    def build_model(self, cfg: FairseqDataclass) -> nn.Module:
        return self.network.module

    def get_batch_iterator(self, dataset: _Windows, epoch: int, **_: object) -> EpochBatchIterator:
        """Give the batches of one epoch, which fairseq counts from 1."""
        job = self.job
        if dataset.windows is job.train:
            updates = epoch_updates(job.train, job.settings, job.seed, epoch - 1)
            batches = [batch for update in updates for batch in update]
        else:
            batches = validation_batches(job.valid, job.settings)
        return EpochBatchIterator(
            dataset, dataset.collater, batches, epoch=epoch, disable_shuffling=True
        )

    def begin_epoch(self, epoch: int, model: nn.Module) -> None:
        self._epoch = epoch

    def train_step(
        self,
        sample: Record,
        model: nn.Module,
        criterion: FairseqCriterion,
        optimizer: Any,
        update_num: int,
        ignore_grad: bool = False,
    ) -> Step:
        """Make one step, or end the process once the updates or the patience are spent."""
        if os.getppid() != self.cfg.job_owner:
            sys.exit("the job that started this training has been killed")
        # A validation is recorded before its checkpoint is saved, so it may have to be redone.
        self._history = [record for record in self._history if record["update"] <= update_num]
        # fairseq's own patience follows one loss, and starts again when training resumes.
        if update_num >= self._total or out_of_patience(self._history, self.job.settings.patience):
            sys.exit(0)
        self._rate = optimizer.get_lr()
        step = super().train_step(sample, model, criterion, optimizer, update_num, ignore_grad)
        self._trained.update(step[2])
        return step

    def begin_valid_epoch(self, epoch: int, model: nn.Module) -> None:
        self._seconds = time.monotonic() - self._started

    def valid_step(self, sample: Record, model: nn.Module, criterion: FairseqCriterion) -> Step:
        step = super().valid_step(sample, model, criterion)
        self._validated.update(step[2])
        return step

    def post_validate(self, model: nn.Module, stats: Record, aggregator: object) -> None:
        """Record the validation, and keep the weights if they are the best so far."""
        losses = _per_token(self._validated)
        if not math.isfinite(sum(losses.values())):
            raise FloatingPointError("the validation loss is not finite")
        self._history.append(
            {
                "update": stats["num_updates"],
                "epoch": self._epoch,
                "learning_rate": self._rate,
                "tokens": self._trained["ntokens"],
                "seconds": self._seconds,
                "train": _per_token(self._trained),
                "valid": losses,
            }
        )
        if validations_since_best(self._history, "translation") == 0:
            save_tensors(self.job.best_file, WEIGHTS, self.network.weights(), {})
        METRICS_LOG.write_lines(self.job.history_file, self._history)
        self._start_tallies()

    def _start_tallies(self) -> None:
        self._trained: Counter[str] = Counter()
        self._validated: Counter[str] = Counter()
        self._started = time.monotonic()


@register_criterion("anaphor")
class JointCriterion(FairseqCriterion):  # type: ignore[misc]
    """L_MT + α L_COREF (Vu et al., eq. 12), which fairseq divides by the target tokens."""

    def forward(self, model: nn.Module, sample: Record) -> Step:
        network, job = self.task.network, self.task.job
        batch, precision = sample["batch"], job.settings.precision
        # fairseq's --bf16 rounds the weights themselves, and fails on a CPU.
        bf16 = trains_in_bf16(precision, network.device, job.blueprint.model.width)
        with torch.autocast(network.device.type, torch.bfloat16, enabled=bf16):
            losses = network.losses(batch.to(network.device), job.settings.label_smoothing)
        tokens = int(batch.tgt_real.sum())
        sums = {name: value.item() for name, value in losses.terms.items()}
        sums |= {"loss": losses.objective.item(), "ntokens": tokens, "nsentences": len(batch.src)}
        return losses.objective, tokens, sums

    @classmethod
    def reduce_metrics(cls, logging_outputs: Sequence[Record]) -> None:
        """Log each term for one target token."""
        tokens = sum(sums["ntokens"] for sums in logging_outputs)
        for name in ("loss", *_TERMS):
            if name in logging_outputs[0]:
                total = sum(sums[name] for sums in logging_outputs)
                metrics.log_scalar(name, total / tokens, tokens, round=4)


@dataclass
class ScheduleConfig(FairseqDataclass):  # type: ignore[misc]
    """The flags of `Schedule`."""

    schedule: str = field(default="inverse-sqrt", metadata={"help": "or linear"})
    warmup_updates: int = field(default=4000, metadata={"help": "of linear warm-up"})
    lr: list[float] = field(default=II("optimization.lr"))
    max_update: int = field(default=II("optimization.max_update"))


@register_lr_scheduler("anaphor", dataclass=ScheduleConfig)
class Schedule(FairseqLRScheduler):  # type: ignore[misc]
    """The native engine's rates. fairseq's linear decay jumps back up as each epoch starts."""

    def step_update(self, num_updates: int) -> float:
        cfg = self.cfg
        settings = TrainingSettings(
            learning_rate=cfg.lr[0], warmup=cfg.warmup_updates, schedule=cfg.schedule
        )
        self.optimizer.set_lr(learning_rate(settings, num_updates + 1, cfg.max_update))
        return self.optimizer.get_lr()


def _per_token(sums: Counter[str]) -> dict[str, float]:
    return {name: sums[name] / sums["ntokens"] for name in _TERMS if name in sums}
