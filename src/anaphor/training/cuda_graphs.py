"""Recording a training pass once for each shape of batch, and replaying it.

A pass is about a thousand kernels, which Python takes longer to launch than a fast GPU to run. A
CUDA graph launches them all in one call, but always on the same memory: so a batch is copied into
the recording's own tensors, and the gradients are never freed.
"""

import gc
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass, field

import torch
from torch import Tensor

from anaphor.core.errors import AnaphorError
from anaphor.data.batch import Batch
from anaphor.model.memory import is_out_of_memory
from anaphor.model.transformer import Transformer
from anaphor.training.gradients import GradientExchange

# Adds the gradient of a batch's objective over a divisor, and returns the terms of its loss.
Pass = Callable[[Batch, Tensor], dict[str, Tensor]]


@dataclass
class _Recording:
    batch: Batch
    graph: torch.cuda.CUDAGraph
    terms: dict[str, Tensor] = field(default_factory=dict)
    # Each fires in the midst of the graph, when one more bucket of gradients is complete.
    buckets: list[torch.cuda.Event] = field(default_factory=list)

    def mark_bucket(self, _: int) -> None:
        self.buckets.append(event := torch.cuda.Event(external=True))
        event.record()


class CudaGraphs:
    """A model's recorded passes, one for each shape of batch.

    If the work `compiles`, any new shape may make it do so again, and is rehearsed.
    """

    def __init__(
        self, model: Transformer, exchange: GradientExchange | None, compiles: bool
    ) -> None:
        self._device, self._exchange, self._compiles = model.device, exchange, compiles
        self._parameters = [weight for weight in model.parameters() if weight.requires_grad]
        # It never steps. Only an optimizer zeroes all gradients with a few kernels.
        self._zeroing = torch.optim.SGD(self._parameters, foreach=True)
        self._divisor = torch.ones((), device=self._device)
        self._stream = torch.cuda.Stream(self._device)
        self._recordings: dict[tuple[torch.Size, ...], _Recording] = {}
        self._too_large: set[tuple[torch.Size, ...]] = set()

    def __len__(self) -> int:
        return len(self._recordings)

    def zero_gradients(self) -> None:
        """Zero them in place, since the recordings write to their memory."""
        self._zeroing.zero_grad(set_to_none=False)

    def run(self, work: Pass, batch: Batch, divisor: float, sends: bool) -> dict[str, Tensor]:
        """Do `work`, which must always be the same. An update's last pass `sends` its gradients."""
        shapes = tuple(tensor.shape for tensor in batch.tensors.values())
        if shapes in self._too_large:
            raise torch.cuda.OutOfMemoryError
        if shapes not in self._recordings:
            try:
                self._recordings[shapes] = self._record(work, batch.to(self._device))
            except RuntimeError as error:
                if not is_out_of_memory(error):
                    reason = str(error).partition("\n")[0]
                    raise AnaphorError(
                        f"a training pass could not be recorded as a CUDA graph ({reason})",
                        "Set `execution: eager`, and training goes on from its checkpoint",
                    ) from error
                # What the attempt took is given back only with all graphs that share its memory.
                torch.cuda.synchronize(self._device)
                self._recordings.clear()
                self._too_large.add(shapes)
                raise
        recording = self._recordings[shapes]
        for name, tensor in batch.tensors.items():
            getattr(recording.batch, name).copy_(tensor.pin_memory(), non_blocking=True)
        self._divisor.fill_(divisor)
        recording.graph.replay()
        if sends and self._exchange:
            with torch.cuda.stream(self._stream):
                for count, event in enumerate(recording.buckets, start=1):
                    event.wait()
                    self._exchange.send(count)
        return {name: value.clone() for name, value in recording.terms.items()}

    def _record(self, work: Pass, batch: Batch) -> _Recording:
        if not self._recordings:
            gc.collect()  # freeing an old graph in the midst of a recording would spoil that
        if self._compiles or not self._recordings:
            self._rehearse(work, batch)
        # One graph runs at a time, so all share the memory of the first.
        pool = next((earlier.graph.pool() for earlier in self._recordings.values()), None)
        recording, exchange = _Recording(batch, torch.cuda.CUDAGraph()), self._exchange
        with (
            exchange.watching(recording.mark_bucket) if exchange else nullcontext(),
            # NCCL's own thread goes on calling CUDA meanwhile.
            torch.cuda.graph(recording.graph, pool, self._stream, "thread_local"),
        ):
            recording.terms = work(batch, self._divisor)
        return recording

    def _rehearse(self, work: Pass, batch: Batch) -> None:
        """Let libraries set themselves up, which cannot be recorded. It changes neither gradients
        nor random numbers, since a resumed run meets its new shapes at other updates."""
        kept = [parameter.grad for parameter in self._parameters]
        for parameter in self._parameters:
            parameter.grad = None
        torch.cuda.synchronize(self._device)
        try:
            with torch.random.fork_rng([self._device]), torch.cuda.stream(self._stream):
                work(batch, self._divisor)
        finally:
            torch.cuda.synchronize(self._device)
            for parameter, gradient in zip(self._parameters, kept, strict=True):
                if gradient is None and parameter.grad is not None:
                    gradient = torch.zeros_like(parameter)
                parameter.grad = gradient
