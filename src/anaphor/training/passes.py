"""A model's losses and gradients over batches, in as many pieces as memory demands."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

import torch

from anaphor.core.settings import TrainingSettings
from anaphor.data.arrays import Integers
from anaphor.data.batch import Batch
from anaphor.data.windows import WindowSet
from anaphor.model.hardware import trains_in_bf16
from anaphor.model.memory import halving
from anaphor.model.transformer import Transformer
from anaphor.training.context_emphasis import discount_context, drop_current_words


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
        return {name: value / self.tokens for name, value in self.sums.items()}


class Passes:
    def __init__(self, model: Transformer, settings: TrainingSettings) -> None:
        self._model, self._settings = model, settings
        self._bf16 = trains_in_bf16(settings.precision, model.device, model.width)

    def run(
        self, windows: WindowSet, batches: Sequence[Integers], divisor: float | None = None
    ) -> list[Tally]:
        """Return the tally of each pass. With a `divisor`, train: leave in the model the gradient
        of the summed objective over it.

        A backward pass that runs out of memory has added to some gradients and not to others,
        so all the batches are then done again, in halves.
        """
        self._model.train(divisor is not None)

        def passes(some: Sequence[Integers]) -> list[Tally]:
            self._model.zero_grad()
            return [self._pass(windows, chosen, divisor) for chosen in some]

        return halving(passes, batches, windows, self._model.device)

    def _pass(self, windows: WindowSet, chosen: Integers, divisor: float | None) -> Tally:
        batch, device = self._batch(windows, chosen, divisor is not None), self._model.device
        with (
            torch.set_grad_enabled(divisor is not None),
            torch.autocast(device.type, torch.bfloat16, enabled=self._bf16),
        ):
            losses = self._model.losses(batch.to(device), self._settings.label_smoothing)
        if divisor is not None:
            (losses.objective / divisor).backward()
        terms = {name: value.item() for name, value in losses.terms.items()}
        return Tally(int(batch.tgt_real.sum()), terms)

    def _batch(self, windows: WindowSet, chosen: Integers, trains: bool) -> Batch:
        """Validation is discounted too, so the best weights are the best on current sentences."""
        batch, settings = windows.batch(chosen), self._settings
        if windows.size == 1:
            return batch
        if settings.context_discount is not None:
            batch = discount_context(batch, windows.slots(chosen), settings.context_discount)
        if settings.coword_dropout and trains:
            batch = drop_current_words(batch, windows.slots(chosen), settings.coword_dropout)
        return batch
