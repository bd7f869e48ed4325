"""A trained run's scores on a contrastive suite."""

from collections.abc import Mapping

import torch

from anaphor.analysis.contrast import count_stored_suite
from anaphor.core.formats import Record
from anaphor.core.settings import DecodingSettings
from anaphor.data.windows import WindowSet
from anaphor.decoding.beta import read_beta
from anaphor.decoding.scoring import score_terms
from anaphor.decoding.suite_terms import SUITE_TERMS, combined, read_terms
from anaphor.stages.aligned_head import scored_by_head
from anaphor.stages.decode import explains, open_run, resumably
from anaphor.systems.recipe import Recipe


def contrast_suite(
    recipe: Recipe,
    settings: DecodingSettings,
    inputs: Mapping[str, str],
    outputs: Mapping[str, str],
    device: torch.device,
) -> None:
    """`inputs` has `answers`, and to rerank, `beta`. It has what `decode_split` takes, or else
    the `terms` that another run of this translator wrote, with `weights` if a head is to read them.
    """
    if "terms" in inputs:
        terms = read_terms(inputs["terms"])
        terms = scored_by_head(recipe, inputs, terms) if "weights" in inputs else terms
        SUITE_TERMS.write_lines(outputs["terms"], map(vars, terms))
    else:
        _, model, windows = open_run(recipe, inputs, device, settings)

        def score(some: WindowSet) -> list[Record]:
            return [*map(vars, score_terms(model, some, explain=explains(recipe, inputs)))]

        with resumably(
            score, device, windows, recipe, settings, inputs, outputs["terms"]
        ) as records:
            SUITE_TERMS.write_lines(outputs["terms"], records)

    beta = read_beta(inputs["beta"]) if "beta" in inputs else None
    scores = combined(read_terms(outputs["terms"]), beta)
    count_stored_suite(scores, inputs["answers"]).save(outputs["counts"])
