"""Stopping a run whose coreference head links nothing.

The paper's loss reaches only the spans that survive pruning. A head that prunes the annotator's
mentions is then right to link nothing, and no gradient brings them back.
"""

import torch

from anaphor.core.errors import AnaphorError
from anaphor.core.settings import LEAST_LINK_SHARE, TrainingSettings
from anaphor.data.batching import validation_batches
from anaphor.data.windows import WindowSet
from anaphor.model.coreference import CoreferenceTransformer

GRACE_UPDATES = 5000  # a new head prunes at random, and takes long to find the mentions
_BATCHES = 32


@torch.no_grad()
def stop_if_dead(
    model: CoreferenceTransformer, valid: WindowSet, settings: TrainingSettings, updates: int
) -> None:
    """Raise if, after the warm-up, the head makes under 5% as many links as the annotator."""
    if updates < max(GRACE_UPDATES, settings.warmup):
        return
    batches, predicted, expected = validation_batches(valid, settings), 0, 0
    model.eval()
    for chosen in batches[:: 1 + len(batches) // _BATCHES]:
        batch = valid.batch(chosen)
        predicted += int(model.predict_links(batch.to(model.device)).scores.argmax(-1).bool().sum())
        expected += len(batch.mentions) - len(batch.mentions[:, [0, 3]].unique(dim=0))
    if predicted < LEAST_LINK_SHARE * expected:
        raise AnaphorError(
            f"the coreference head is dead: after {updates:,} updates with the paper's loss it "
            f"makes {predicted:,} links in validation text where the annotator has {expected:,}",
            "Set coreference.mention_weight: 1 and coreference.keep_gold: true",
        )
