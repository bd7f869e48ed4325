"""How much this machine can train and translate in a given time."""

from __future__ import annotations

import time
from dataclasses import dataclass

# What else a job costs, as a multiple of training on the same subwords.
_SEARCHING, _VALIDATING = 2.5, 0.35
# The workflow's other jobs, in seconds of one core.
_FIXED_SECONDS, _SECONDS_A_SENTENCE = 150, 0.003
_SHARE_FOR_SEARCH = 0.3
_MOST_USEFUL_CORES = 8
_TRIAL_SHAPE = 16, 16  # sentences, subwords


@dataclass(frozen=True)
class Budget:
    """`subwords` is the training that would fill the whole time. `models` are to be compared."""

    subwords: float
    models: int

    @classmethod
    def of(cls, minutes: float, shape: dict[str, int], sentences: int, models: int) -> Budget:
        from snakemake.utils import available_cpu_count

        speed, on_gpu = _subwords_a_second(**shape)
        cores = min(available_cpu_count(), _MOST_USEFUL_CORES)
        seconds = 60 * minutes - (_FIXED_SECONDS + _SECONDS_A_SENTENCE * sentences) / cores
        return cls(max(seconds, 0) * speed * (1 if on_gpu else cores), models)

    @property
    def most_held_out(self) -> float:
        """The subwords of a test set. The validation set is to have half as many."""
        return max(1, _SHARE_FOR_SEARCH * self.subwords / _SEARCHING / (self.models + 0.5))

    def for_training(self, valid: float, test: float, validations: int) -> float:
        searched = self.models * test + valid
        return self.subwords - _SEARCHING * searched - _VALIDATING * validations * valid


def _subwords_a_second(
    layers: int, width: int, feed_forward: int, vocabulary: int
) -> tuple[float, bool]:
    """Time an update of a Transformer of this shape, on one thread or else on the GPU."""
    import torch

    from anaphor.model.hardware import choose_device

    device, threads = choose_device("auto"), torch.get_num_threads()
    rows, length = _TRIAL_SHAPE
    rows *= 8 if device.type == "cuda" else 1
    body = torch.nn.Transformer(width, 4, layers, layers, feed_forward, batch_first=True).to(device)
    output = torch.nn.Linear(width, vocabulary).to(device)
    states, times = torch.randn(rows, length, width, device=device), []
    # Other programs may be running now, and need not be later.
    clock = time.perf_counter if device.type == "cuda" else time.process_time
    torch.set_num_threads(1)
    try:
        for _ in range(3):
            start = clock()
            output(body(states, states)).log_softmax(-1).mean().backward()
            if device.type == "cuda":
                torch.cuda.synchronize()
            times.append(clock() - start)
    finally:
        torch.set_num_threads(threads)
    return rows * length / min(times), device.type == "cuda"
