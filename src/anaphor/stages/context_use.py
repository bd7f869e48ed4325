"""A trained run on a sample of the test set, without its context and with another document's.

It is `anaphor probe` on prepared windows, whose clusters may come from an annotator that cannot
run again here.
"""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np
import torch

from anaphor.core.settings import DecodingSettings
from anaphor.data.swapped_context import with_context_of, without_context
from anaphor.decoding.nbest import write_nbest
from anaphor.engines.native.likelihood import sentence_log_probs
from anaphor.evaluation.context_sample import (
    MOST_SCORED,
    MOST_TRANSLATED,
    NO_DONOR,
    choose_donors,
    count_cxmi,
    sample,
)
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
    count_cxmi(sentence_log_probs(model, windows.select(chosen)), alone).save(outputs["cxmi"])

    documents = np.cumsum(windows.text["positions"] == 0)[windows.current]
    back, ahead = windows.current - windows.first, windows.last - windows.current
    if (donors := choose_donors(documents, back, ahead, chosen)) is None:
        NO_DONOR.save(outputs["swapped_cxmi"])
        write_nbest(outputs["nbest"], [])
        return
    swapped, _ = with_context_of(windows, chosen, donors)
    count_cxmi(sentence_log_probs(model, swapped), alone).save(outputs["swapped_cxmi"])

    few, leading = slice(MOST_TRANSLATED), settings.mode == "prefix"
    swapped, wanted = with_context_of(windows, chosen[few], donors[few], leading=leading)
    lists = search(model, recipe, settings, vocabulary, inputs, swapped)
    write_nbest(outputs["nbest"], [lists[window] for window in wanted])
