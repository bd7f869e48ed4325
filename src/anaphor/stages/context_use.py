"""A trained run on a sample of the test set, without its context and with another document's."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np
import torch
from numpy.typing import NDArray

from anaphor.core.settings import DecodingSettings
from anaphor.data.swapped_context import choose_donors, with_context_of, without_context
from anaphor.decoding.nbest import write_nbest
from anaphor.engines.native.likelihood import sentence_log_probs
from anaphor.evaluation.context_sample import MOST_SCORED, MOST_TRANSLATED, SEED, sample
from anaphor.evaluation.metric import Counted
from anaphor.stages.decode import open_run, search
from anaphor.systems.recipe import Recipe


def probe_context(
    recipe: Recipe,
    settings: DecodingSettings,
    inputs: Mapping[str, str],
    outputs: Mapping[str, str],
    device: torch.device,
) -> None:
    """`inputs` is as for `decode_split`. `outputs` has the counts `cxmi` and `swapped_cxmi`, and
    `nbest` for the lists with swapped context. Their rows are those of `sample`."""
    vocabulary, model, windows = open_run(recipe, inputs, device, settings)
    chosen = sample(len(windows), MOST_SCORED)
    alone = sentence_log_probs(model, without_context(windows, chosen))
    _gains(sentence_log_probs(model, windows.select(chosen)) - alone).save(outputs["cxmi"])

    donors = choose_donors(windows, chosen, np.random.RandomState(SEED + 1).rand(len(chosen)))
    if donors is None:
        reason = "the test set is one document, so there is no other context to swap in"
        Counted.absent(reason).save(outputs["swapped_cxmi"])
        write_nbest(outputs["nbest"], [])
        return
    swapped, _ = with_context_of(windows, chosen, donors)
    _gains(sentence_log_probs(model, swapped) - alone).save(outputs["swapped_cxmi"])

    few, leading = slice(MOST_TRANSLATED), settings.mode == "prefix"
    swapped, wanted = with_context_of(windows, chosen[few], donors[few], leading=leading)
    lists = search(model, recipe, settings, vocabulary, inputs, swapped)
    write_nbest(outputs["nbest"], [lists[window] for window in wanted])


def _gains(gains: NDArray[np.float64]) -> Counted:
    """Count [gain, 1] for each sentence."""
    return Counted(np.stack([gains, np.ones_like(gains)], axis=1), "")
