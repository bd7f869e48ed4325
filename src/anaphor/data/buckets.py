"""Padding training batches to a few shapes, for each of which a GPU can record its work once.

The batches stay as they are, and a shape follows from its batch alone, so a run can resume.
"""

from dataclasses import replace
from itertools import chain, count, pairwise
from typing import Any

import torch
from torch import Tensor

from anaphor.core.settings import TrainingSettings
from anaphor.core.symbols import PAD
from anaphor.data.batch import NO_CLUSTER, Batch


def bucket_shape(rows: int, length: int, settings: TrainingSettings) -> tuple[int, int]:
    """Return the rows and length to pad to. Up to 512 tokens there are 29 lengths.

    The rows are the most that a batch of such a length can have, or a half of that, a third and
    so on if that is enough.
    """
    lengths = chain(
        range(0, 32, 4), range(32, 96, 8), range(96, 192, 16), range(192, 320, 32), count(320, 64)
    )
    shorter, padded = next(pair for pair in pairwise(lengths) if length <= pair[1])
    most = max(rows, min(settings.batch_tokens // (shorter + 1), settings.batch_windows or 2**31))
    return -(-most // (most // rows)), padded


def bucketed(batch: Batch, settings: TrainingSettings) -> Batch:
    """Add windows that are all padding, and mentions that cover no token."""
    longest = max(batch.src.size(1), batch.tgt.size(1))
    rows, length = bucket_shape(len(batch.src), longest, settings)

    def padded(tensor: Tensor, value: int) -> Tensor:
        room = 0, length - tensor.size(1), 0, rows - len(tensor)
        return torch.nn.functional.pad(tensor, room, value=value)

    # Each empty mention has a place of its own, as a GPU writes to one place one at a time.
    spare = torch.arange(-len(batch.mentions) % (rows * length))
    row, start = spare // length, spare % length
    empty = torch.stack([row, start, start, torch.full_like(row, NO_CLUSTER)], dim=1)
    changed: dict[str, Any] = {
        name: padded(tensor, PAD if name in ("src", "tgt") else 0)
        for name, tensor in batch.tensors.items()
        if name != "mentions"
    }
    return replace(batch, mentions=torch.cat([batch.mentions, empty]), **changed)
