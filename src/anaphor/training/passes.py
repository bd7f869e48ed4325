"""A model's losses and gradients over batches, in as many pieces as memory demands."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from typing import NamedTuple

import torch
from torch import Tensor

from anaphor.core.settings import Execution, TrainingSettings
from anaphor.data.arrays import Integers
from anaphor.data.batch import Batch
from anaphor.data.buckets import bucketed
from anaphor.data.windows import WindowSet
from anaphor.model.memory import halving
from anaphor.model.precision import autocast, gpu_kernels, training_precision
from anaphor.model.speed.compiling import CompiledLayers
from anaphor.model.transformer import Losses, Transformer
from anaphor.training.context_emphasis import discount_context, drop_current_words
from anaphor.training.cuda_graphs import CudaGraphs
from anaphor.training.gradients import GradientExchange


@dataclass
class Tally:
    """Target tokens and the terms of the loss, summed over batches."""

    tokens: int = 0
    sums: dict[str, float] = field(default_factory=dict)

    def add(self, other: Tally) -> None:
        self.tokens += other.tokens
        for name, value in other.sums.items():
            self.sums[name] = self.sums.get(name, 0.0) + value

    def per_token(self) -> dict[str, float]:
        """Return each term of the loss, in nats for each target token."""
        return {name: value / self.tokens for name, value in self.sums.items()}


class Unread(NamedTuple):
    """A pass's tally while it is still on the device, which need not have got that far."""

    tokens: int
    sums: dict[str, Tensor]


def read_tallies(passes: Sequence[Unread]) -> list[Tally]:
    """Wait for the device, once."""
    sums = [value.float() for unread in passes for value in unread.sums.values()]
    values = iter(torch.stack(sums).tolist() if sums else ())
    return [Tally(unread.tokens, {name: next(values) for name in unread.sums}) for unread in passes]


class Passes:
    """Runs batches through a model, in its precision and `execution`.

    In fp16 the gradients come times the factor of `scaler`, or small ones would vanish.
    """

    def __init__(
        self,
        model: Transformer,
        settings: TrainingSettings,
        execution: Execution = "eager",
        exchange: GradientExchange | None = None,
    ) -> None:
        self._model, self._settings, self._exchange = model, settings, exchange
        self.precision = training_precision(settings.precision, model)
        self.scaler = torch.amp.GradScaler(model.device.type, enabled=self.precision == "fp16")
        self._compiled = CompiledLayers(model) if execution == "compiled" else None
        replays = execution != "eager" and model.device.type == "cuda" and model.replayable
        self.graphs = CudaGraphs(model, exchange, bool(self._compiled)) if replays else None

    def run(
        self, windows: WindowSet, batches: Sequence[Integers], divisor: float | None = None
    ) -> list[Unread]:
        """Return the tally of each pass. With a `divisor`, train: leave in the model the gradient
        of the summed objective over it, and start sending that to any other workers.

        A backward pass that runs out of memory has added to some gradients and not to others,
        so all the batches are then done again, in halves.
        """
        model, trains = self._model, divisor is not None
        model.train(trains)

        def passes(some: Sequence[Integers]) -> list[Unread]:
            if self.graphs is None:
                model.zero_grad()
            elif trains:
                self.graphs.zero_gradients()
            found: list[Unread] = []
            for chosen in some:
                batch = self._batch(windows, chosen, trains)
                terms = self._pass(batch, divisor, is_last=len(found) == len(some) - 1)
                found.append(Unread(int(batch.tgt_real.sum()), terms))
            return found

        with gpu_kernels(self.precision, model.device, repeatable=True):
            return halving(passes, batches, windows, model.device)

    def _pass(self, batch: Batch, divisor: float | None, is_last: bool) -> dict[str, Tensor]:
        device, exchange = self._model.device, self._exchange
        if divisor is None:
            with torch.no_grad():
                return self._losses(batch.to(device)).terms
        if self.graphs is not None:
            return self.graphs.run(self._learn, bucketed(batch, self._settings), divisor, is_last)
        with exchange.watching(exchange.send) if exchange and is_last else nullcontext():
            return self._learn(batch.to(device), divisor)

    @torch.enable_grad()
    def _learn(self, batch: Batch, divisor: float | Tensor) -> dict[str, Tensor]:
        with self._compiled.in_use() if self._compiled else nullcontext():
            losses = self._losses(batch)
        self.scaler.scale(losses.objective / divisor).backward()
        return {name: value.detach() for name, value in losses.terms.items()}

    def _losses(self, batch: Batch) -> Losses:
        with autocast(self.precision, self._model.device):
            return self._model.losses(batch, self._settings.label_smoothing)

    def _batch(self, windows: WindowSet, chosen: Integers, trains: bool) -> Batch:
        """Validation is discounted too, so the best weights are the best on current sentences."""
        batch, settings = windows.batch(chosen), self._settings
        if settings.context_discount is not None:
            batch = discount_context(batch, windows.slots(chosen), settings.context_discount)
        if settings.coword_dropout and trains:
            batch = drop_current_words(batch, windows.slots(chosen), settings.coword_dropout)
        return batch
