"""How probable one sentence's translation is, apart from that of its context."""

import numpy as np
import torch
from numpy.typing import NDArray

from anaphor.data.windows import WindowSet
from anaphor.decoding.inference import device_batches
from anaphor.model.transformer import Transformer
from anaphor.training.context_emphasis import in_sentence

_BATCH_TOKENS = 4000


@torch.inference_mode()
def sentence_log_probs(model: Transformer, windows: WindowSet) -> NDArray[np.float64]:
    """Return [window]: the mean log p of a token in the reference of the current sentence, its
    end included, after the reference of the earlier ones."""
    means = np.zeros(len(windows))
    for chosen, batch in device_batches(model, windows, 1, _BATCH_TOKENS):
        wanted = batch.tgt_real
        if batch.whole_target:
            wanted &= in_sentence(batch.tgt, windows.slots(chosen))
        log_probs = model.token_log_probs(batch, model.decode(batch, model.encode(batch)), wanted)
        means[chosen] = (log_probs.sum(1) / wanted.sum(1)).cpu().numpy()
    return means
