"""Teaching the span scorer of Vu et al.'s head on a frozen encoder, before joint training.

Fine-tuning is too short for a new head, and its random layer hides what the encoder knows. So the
layer starts as the identity, and the scorer learns alone from states that are computed once.
"""

import logging
from itertools import cycle, islice

import torch
from torch import Tensor, nn

from anaphor.data.batch import Batch
from anaphor.data.batching import batches_by_length
from anaphor.data.windows import WindowSet
from anaphor.model.coreference import CoreferenceTransformer
from anaphor.model.precision import autocast, gpu_kernels, training_precision

_BATCH_TOKENS = 1000
_MOST_BATCHES = 250  # their states take 256 MB at a width of 512
_LEARNING_RATE = 3e-3
_RAMP = 20  # updates in which the learning rate rises

log = logging.getLogger(__name__)


def warm_up_scorer(model: CoreferenceTransformer, windows: WindowSet, updates: int) -> None:
    """Train `model.head.scorer` alone on L_COREF, for `updates` batches of the given windows."""
    head, device = model.head, model.device
    precision = "bf16" if training_precision("auto", model) == "bf16" else "fp32"
    optimizer = torch.optim.AdamW(head.scorer.parameters(), _LEARNING_RATE, betas=(0.9, 0.98))
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda done: min((done + 1) / _RAMP, 1 - done / updates)
    )
    head.start_as_identity()
    model.eval()
    head.scorer.train()
    with gpu_kernels(precision, device, repeatable=True):
        batches = _sample_batches(windows, min(updates, _MOST_BATCHES))
        encoded = [_frozen_states(model, batch.to(device), precision) for batch in batches]
        for batch, states in islice(cycle(encoded), updates):
            with autocast(precision, device):
                gold = batch.mentions if head.keep_gold else None
                links = head.scorer(states.float(), batch.src_real, gold=gold)
                loss = head.losses(links, batch.mentions).objective / batch.src_real.sum()
            loss.backward()
            nn.utils.clip_grad_norm_(head.scorer.parameters(), 1.0)
            optimizer.step()
            optimizer.zero_grad()
            schedule.step()
    log.info("the head's scorer learned alone for %d updates, on %d batches", updates, len(encoded))


def _sample_batches(windows: WindowSet, most: int) -> list[Batch]:
    """Return batches in random order. Their windows do not overlap, so they hold the most text."""
    chosen = windows.within_limit[:: windows.size]
    groups = batches_by_length(windows.lengths[chosen], _BATCH_TOKENS)
    order = torch.randperm(len(groups))[:most].tolist()
    return [windows.batch(chosen[groups[number]]) for number in order]


@torch.no_grad()
def _frozen_states(
    model: CoreferenceTransformer, batch: Batch, precision: str
) -> tuple[Batch, Tensor]:
    """Return the batch, and the states [batch, src, width] that an identity layer passes on."""
    with autocast(precision, model.device):
        encoded = model.unframed(model.encode(batch))
    return batch, nn.functional.layer_norm(encoded.float(), [model.width]).bfloat16()
