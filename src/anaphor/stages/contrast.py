"""A trained run's scores on a contrastive suite."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import torch

from anaphor.analysis.contrast import count_stored_suite
from anaphor.core.documents import Wording
from anaphor.core.formats import Record
from anaphor.core.settings import DecodingSettings
from anaphor.core.symbols import PAD
from anaphor.corpus.suites.stored import read_answers
from anaphor.data.windows import WindowSet
from anaphor.decoding.beta import read_beta
from anaphor.decoding.coreference_scores import explain_wordings
from anaphor.decoding.scoring import score_terms
from anaphor.decoding.suite_terms import SUITE_TERMS, Terms, combined, read_terms
from anaphor.stages.aligned_head import open_head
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
        SUITE_TERMS.write_lines(outputs["terms"], map(vars, _shared_terms(recipe, inputs)))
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


def _shared_terms(recipe: Recipe, inputs: Mapping[str, str]) -> Iterable[Terms]:
    terms = read_terms(inputs["terms"])
    if "weights" not in inputs:
        return terms
    scores = explain_wordings(open_head(recipe, inputs), [term.wording for term in terms])
    return (replace(term, coreference=score) for term, score in zip(terms, scores, strict=True))


def swap_antecedents(recipe: Recipe, inputs: Mapping[str, str], output: str) -> None:
    """Write a suite's `terms` again, as the aligned head scores them if each pronoun keeps its own
    translation but all other mentions get that of an antecedent in another example."""
    model, terms = open_head(recipe, inputs), read_terms(inputs["terms"])
    sizes, _ = read_answers(inputs["answers"])
    pronouns = {PAD, *model.head.pronouns.nonzero()[:, 0].tolist()}
    swapped = with_other_antecedents([term.wording or [] for term in terms], sizes, pronouns)
    scores = explain_wordings(model, swapped)
    lines = (Terms(term.translation, term.length, s) for term, s in zip(terms, scores, strict=True))
    SUITE_TERMS.write_lines(output, map(vars, lines))


def with_other_antecedents(
    wordings: Sequence[Wording], sizes: Sequence[int], pronouns: set[int]
) -> list[Wording]:
    """`sizes` counts each example's candidates, which all get the same antecedent."""

    def is_pronoun(mention: list[Any]) -> bool:
        return {*mention[1]} <= pronouns

    def antecedent(wording: Wording) -> list[Any] | None:
        linked = {mention[0] for mention in wording if is_pronoun(mention)}
        return next((m for m in wording if m[0] in linked and not is_pronoun(m)), None)

    found = [antecedent(wordings[start]) for start in np.cumsum([0, *sizes[:-1]])]
    # Drawn at random, since neighbours in a suite often share their noun or their gender.
    order = [n for n in np.random.RandomState(0).permutation(len(found)).tolist() if found[n]]
    donors = {number: found[order[place - 1]] for place, number in enumerate(order)}
    examples = np.arange(len(sizes)).repeat(sizes).tolist()
    return [
        [m if is_pronoun(m) else [*m[:2], *donor[2:]] for m in wording]
        if (donor := donors.get(example))
        else wording
        for wording, example in zip(wordings, examples, strict=True)
    ]
