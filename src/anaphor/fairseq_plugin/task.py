"""What `fairseq-train` finds here: a task with our windows and learning rates, and eq. 12.

fairseq reads the types of its configurations as it runs, so annotations are not postponed.
"""

import math
import os
import sys
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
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
from torch import Tensor, nn

from anaphor.core.formats import Record
from anaphor.core.validation import parse
from anaphor.data.batching import epoch_updates, validation_batches
from anaphor.data.windows import WindowSet
from anaphor.fairseq_plugin.job import BEST_FILE, FAIRSEQ_JOB, HISTORY_FILE, JOB_FILE, START_FILE
from anaphor.fairseq_plugin.network import Network
from anaphor.model.precision import trains_in_bf16
from anaphor.model.weights import WEIGHTS, load_tensors, save_tensors
from anaphor.systems.datasets import training_sets
from anaphor.systems.recipe import Recipe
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

    job_folder: str = field(default="", metadata={"help": "where the job's files are"})
    job_updates: int = field(default=0, metadata={"help": "how many the settings allow"})
    job_owner: int = field(default=0, metadata={"help": "the process to end with"})


@register_task("anaphor", dataclass=TaskConfig)
class WindowTask(FairseqTask):  # type: ignore[misc]
    """Gives fairseq the native engine's batches, in its order, and keeps the same record."""

    def __init__(self, cfg: TaskConfig) -> None:
        super().__init__(cfg)
        self._folder = folder = Path(cfg.job_folder)
        job = FAIRSEQ_JOB.read(folder / JOB_FILE)
        self.recipe = parse(Recipe, job["recipe"])
        self.network = Network.of(self.recipe, load_tensors(folder / START_FILE, WEIGHTS)[0])
        train, valid = training_sets(self.recipe, job["inputs"])
        self.datasets = {"train": _Windows(train), "valid": _Windows(valid)}
        history = folder / HISTORY_FILE
        self._history = list(METRICS_LOG.read_lines(history)) if history.exists() else []
        self._start_tallies()

    @property
    def target_dictionary(self) -> Dictionary:
        return self.network.module.decoder.dictionary

    def load_dataset(self, split: str, **_: object) -> None:
        """Both splits are open already."""

    def build_model(self, cfg: FairseqDataclass) -> nn.Module:
        return self.network.module

    def get_batch_iterator(self, dataset: _Windows, epoch: int, **_: object) -> EpochBatchIterator:
        """Give the batches of one epoch, which fairseq counts from 1."""
        windows, settings = dataset.windows, self.recipe.training
        if dataset is self.datasets["train"]:
            updates = epoch_updates(windows, settings, self.recipe.seed, epoch - 1)
            batches = [batch for update in updates for batch in update]
        else:
            batches = validation_batches(windows, settings)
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
        if update_num >= self.cfg.job_updates or self._is_out_of_patience():
            sys.exit(0)
        self._rate = learning_rate(self.recipe.training, update_num + 1, self.cfg.job_updates)
        optimizer.set_lr(self._rate)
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
        if self._validations_since_best("translation") == 0:
            save_tensors(self._folder / BEST_FILE, WEIGHTS, self.network.weights(), {})
        METRICS_LOG.write_lines(self._folder / HISTORY_FILE, self._history)
        self._start_tallies()

    def _validations_since_best(self, term: str) -> int:
        losses = [record["valid"][term] for record in self._history]
        return len(losses) - 1 - losses.index(min(losses))

    def _is_out_of_patience(self) -> bool:
        """Any term that improves renews it. fairseq's own follows one loss, and starts again when
        training resumes."""
        terms = self._history[-1]["valid"] if self._history else {}
        stale = min(map(self._validations_since_best, terms), default=0)
        return stale >= (self.recipe.training.patience or math.inf)

    def _start_tallies(self) -> None:
        self._trained: Counter[str] = Counter()
        self._validated: Counter[str] = Counter()
        self._started = time.monotonic()


@register_criterion("anaphor")
class JointCriterion(FairseqCriterion):  # type: ignore[misc]
    """L_MT + α L_COREF (Vu et al., eq. 12), which fairseq divides by the target tokens."""

    def forward(self, model: nn.Module, sample: Record) -> Step:
        network, recipe, batch = self.task.network, self.task.recipe, sample["batch"]
        # fairseq's --bf16 rounds the weights themselves, and fails on a CPU.
        bf16 = trains_in_bf16(recipe.training.precision, network.device, recipe.model.width)
        with torch.autocast(network.device.type, torch.bfloat16, enabled=bf16):
            losses = network.losses(batch.to(network.device), recipe.training.label_smoothing)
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


@register_lr_scheduler("anaphor")
class NoSchedule(FairseqLRScheduler):  # type: ignore[misc]
    """Leaves the rate as the task sets it. fairseq's linear decay jumps back up with each epoch."""


def _per_token(sums: Counter[str]) -> dict[str, float]:
    return {name: sums[name] / sums["ntokens"] for name in _TERMS if name in sums}
