"""`init --minutes`: how much this machine can train and translate in a given time."""

import logging
import math
import time
import timeit
from collections.abc import Mapping
from typing import Any

log = logging.getLogger(__name__)

VALIDATIONS = 3  # of the warm start; each system has about one
_FEWEST_UPDATES = 20
# What else a job costs, as a multiple of training on the same subwords. A search in the prefix
# mode took 14 to 20 times as long on a CPU, and a sentence model's 3 times.
_SEARCHING, _VALIDATING = 14, 0.35
# The workflow's other jobs and the head's first updates, in seconds of one core.
_FIXED_SECONDS, _SECONDS_A_SENTENCE = 100, 0.0015
_SHARE_FOR_SCORING = 0.3
_MOST_USEFUL_CORES = 8


class TimeBudget:
    """The time for Table 3 and its page, with `models` models to compare.

    All work is counted in subwords: those that training gets through in the same time.
    """

    def __init__(
        self, minutes: float, size: Mapping[str, Any], sentences: int, models: int
    ) -> None:
        from snakemake.utils import available_cpu_count

        speed, on_gpu = _subwords_a_second(size)
        cores = min(available_cpu_count(), _MOST_USEFUL_CORES)
        self._minutes, self._models, self._batch = minutes, models, size["batch_tokens"]
        self._in_a_minute = 60 * speed * (1 if on_gpu else cores)
        other_minutes = (_FIXED_SECONDS + _SECONDS_A_SENTENCE * sentences) / cores / 60
        self._subwords = (minutes - other_minutes) * self._in_a_minute

    @property
    def test_subwords(self) -> float:
        """The size of a test set that fits, beside a validation set of half that size."""
        spare = self._subwords - (1 + self._models) * _FEWEST_UPDATES * self._batch
        return min(spare, _SHARE_FOR_SCORING * self._subwords) / self._scoring(valid=0.5, test=1)

    def shortened(self, warm: int, further: int, valid: float, test: float) -> tuple[int, int]:
        """Return the updates of the warm start and of each system that fit beside a validation
        and a test set of so many subwords. None are added, since more would overfit."""
        room = (self._subwords - self._scoring(valid, test)) / self._batch
        share = min(room / (warm + self._models * further), 1)
        further = max(int(share * further), _FEWEST_UPDATES)
        left = int(room) - self._models * further
        if left < _FEWEST_UPDATES:
            least = self._minutes + (_FEWEST_UPDATES - left) * self._batch / self._in_a_minute
            log.warning(f"the shortest run on this corpus takes about {math.ceil(least)} minutes")
        return min(warm, max(left, _FEWEST_UPDATES)), further

    def _scoring(self, valid: float, test: float) -> float:
        """Each model translates the test set, and one the validation set, for β."""
        validations = VALIDATIONS + self._models
        return _SEARCHING * (self._models * test + valid) + _VALIDATING * validations * valid


def _subwords_a_second(size: Mapping[str, Any]) -> tuple[float, bool]:
    """Time an update of a Transformer of this size, and say whether that was on a GPU."""
    import torch

    from anaphor.model.hardware import choose_device

    torch.set_num_threads(1)
    with choose_device("auto") as device:
        on_gpu, width, layers = device.type == "cuda", size["width"], size["layers"]
        body = torch.nn.Transformer(
            width, 4, layers, layers, size["feed_forward"], batch_first=True
        )
        output = torch.nn.Linear(width, size["vocabulary"])
        states = torch.randn(128 if on_gpu else 16, 16, width)

    def update() -> None:
        loss = output(body(states, states)).log_softmax(-1).mean()
        loss.backward()
        loss.item()  # waits for a GPU

    # Other programs may be using the processor now, and need not be later.
    clock = time.perf_counter if on_gpu else time.process_time
    seconds = min(timeit.repeat(update, timer=clock, repeat=3, number=1))
    return states.shape[:2].numel() / seconds, on_gpu
