"""Summing gradients over processes, while the backward pass is still making the later ones.

DistributedDataParallel would do that, but needs every worker to make the same passes. Ours differ
in their number and in the parameters that they reach, and give one up when memory runs out.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

import torch
from torch import Tensor, distributed, nn

_BUCKET_NUMBERS = 2**23


class GradientExchange:
    """The parameters are in buckets, in about the order in which their gradients are made. In an
    update each worker sends each bucket once, in that order, and then calls `receive`."""

    def __init__(self, parameters: Sequence[nn.Parameter]) -> None:
        self._buckets: list[list[nn.Parameter]] = [[]]
        for parameter in reversed(parameters):
            if sum(weight.numel() for weight in self._buckets[-1]) >= _BUCKET_NUMBERS:
                self._buckets.append([])
            self._buckets[-1].append(parameter)
            distributed.broadcast(parameter.detach(), 0)
        self._sizes = [[weight.numel() for weight in bucket] for bucket in self._buckets]
        self._sums = [parameters[0].new_empty(sum(sizes)) for sizes in self._sizes]
        self._sent: list[distributed.Work] = []

    @contextmanager
    def watching(self, ready: Callable[[int], None]) -> Iterator[None]:
        """During a backward pass, tell `ready` how many of the first buckets are complete."""
        missing, complete = [*map(len, self._buckets), 1], 0

        def arrived(bucket: int, _: Tensor) -> None:
            nonlocal complete
            missing[bucket] -= 1
            while not missing[complete]:
                ready(complete := complete + 1)

        hooks = [
            parameter.register_post_accumulate_grad_hook(partial(arrived, number))
            for number, bucket in enumerate(self._buckets)
            for parameter in bucket
        ]
        try:
            yield
        finally:
            for hook in hooks:
                hook.remove()

    def send(self, count: int | None = None) -> None:
        """Start summing those of the first `count` buckets, or of all, that are not on their way.

        A bucket is copied, so it stays whole if memory then runs out and the passes start again.
        """
        for bucket, total in [*zip(self._buckets, self._sums, strict=True)][
            len(self._sent) : count
        ]:
            gradients = [
                torch.zeros_like(weight) if weight.grad is None else weight.grad
                for weight in bucket
            ]
            torch.cat([part.flatten() for part in gradients], out=total)
            self._sent.append(distributed.all_reduce(total, async_op=True))

    def wait(self) -> None:
        """Send the remaining buckets, and wait for all the sums."""
        self.send()
        while self._sent:
            self._sent.pop(0).wait()

    @torch.no_grad()
    def receive(self) -> None:
        """Give the sums to the parameters that have a gradient, in place."""
        for bucket, total, sizes in zip(self._buckets, self._sums, self._sizes, strict=True):
            for parameter, part in zip(bucket, total.split(sizes), strict=True):
                if parameter.grad is not None:
                    parameter.grad.copy_(part.view_as(parameter))
