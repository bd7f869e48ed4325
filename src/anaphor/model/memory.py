"""Living within a device's memory: a batch that does not fit is done in halves."""

import logging
from collections.abc import Callable, Sequence
from functools import cache
from typing import TypeVar

import numpy as np
import torch

from anaphor.core.errors import AnaphorError
from anaphor.data.arrays import Integers
from anaphor.data.windows import WindowSet

Result = TypeVar("Result")
# Only CUDA's caching allocator has an error class of its own.
_OUT_OF_MEMORY = (
    "out of memory",
    "allocate memory",
    "not enough memory",
    "alloc_failed",
    "bad_alloc",
)


_warn_once = cache(logging.getLogger(__name__).warning)


def halving(
    work: Callable[[Sequence[Integers]], Result],
    batches: Sequence[Integers],
    windows: WindowSet,
    device: torch.device,
) -> Result:
    """Return `work` of some batches of `windows`. Whenever memory runs out, it starts again with
    each batch in two halves."""
    while True:
        try:
            return work(batches)
        except (MemoryError, RuntimeError) as error:
            if not is_out_of_memory(error):
                raise
        # Not in the handler, where the traceback still holds the tensors.
        torch.cuda.empty_cache()
        if max(map(len, batches)) == 1:
            longest = windows.lengths[np.concatenate(batches)].max()
            raise AnaphorError(
                f"one window of {longest} subwords does not fit in the memory of {device}",
                "Give the job more memory, or lower window.max_tokens",
            )
        _warn_once("a batch ran out of memory; such batches are split, which takes longer")
        batches = [half for batch in batches for half in np.array_split(batch, 2) if len(half)]


def is_out_of_memory(error: Exception) -> bool:
    """Whether the error is one that a smaller batch may cure."""
    signs = (sign in str(error).lower() for sign in _OUT_OF_MEMORY)
    return isinstance(error, MemoryError | torch.cuda.OutOfMemoryError) or any(signs)
