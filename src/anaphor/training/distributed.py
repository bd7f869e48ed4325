"""The processes that train one model. Outside a process group, a process works alone."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np
import torch
from torch import distributed, nn

from anaphor.core.errors import AnaphorError
from anaphor.data.arrays import Integers
from anaphor.training.gradients import GradientExchange

Result = TypeVar("Result")


class Workers:
    """One process's view of its group. All must make the same calls in the same order."""

    def __init__(self, model: nn.Module) -> None:
        self.rank, self.size = 0, 1
        if distributed.is_available() and distributed.is_initialized():
            self.rank, self.size = distributed.get_rank(), distributed.get_world_size()
        self._trained = [parameter for parameter in model.parameters() if parameter.requires_grad]
        self.exchange = GradientExchange(self._trained) if self.size > 1 else None

    def share(self, batches: Sequence[Integers]) -> list[Integers]:
        """Return this worker's work: whole batches while they go round, then a part of each."""
        dealt = len(batches) - len(batches) % self.size
        parts = [batch[self.rank :: self.size] for batch in batches[dealt:]]
        return [*batches[self.rank : dealt : self.size], *filter(len, parts)]

    def gather(self, work: Callable[[], Result]) -> list[Result]:
        """Return what `work` gives each worker. Bad input that one meets is raised in all."""
        if self.size == 1:
            return [work()]
        outcome: Result | AnaphorError
        try:
            outcome = work()
        except AnaphorError as error:
            outcome = error
        results: list[Any] = [None] * self.size
        distributed.all_gather_object(results, outcome)
        for result in results:
            if isinstance(result, AnaphorError):
                raise result
        return results

    def lead(self, work: Callable[[], None]) -> None:
        """Do `work` in the first worker alone, while the others wait."""
        self.gather(work if self.rank == 0 else lambda: None)

    def seed_update(self, seed: int, update: int) -> None:
        """Give each worker dropout of its own, from numbers that a resumed run also knows."""
        if self.size > 1:
            torch.manual_seed(np.random.default_rng([seed, update, self.rank]).integers(2**63))

    def summing_gradients(self, passes: Callable[[], Result]) -> Result:
        """Make this worker's `passes`, and leave in the model the sum of all workers' gradients.

        A parameter that no worker used keeps no gradient, so Adam leaves it alone.
        """
        if (exchange := self.exchange) is None:
            return passes()
        results: list[Result] = []

        def work() -> list[bool]:
            try:
                results.append(passes())
            finally:
                exchange.wait()  # the others wait for these, also if this worker has failed
            return [parameter.grad is not None for parameter in self._trained]

        for parameter, *used in zip(self._trained, *self.gather(work), strict=True):
            if any(used) and parameter.grad is None:
                parameter.grad = torch.empty_like(parameter)
        exchange.receive()
        return results[0]
