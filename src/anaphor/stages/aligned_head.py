"""The aligned head on what its translator has already written: training it, choosing its β, and
scoring N-best lists and suites. None of these runs the translator again, so seeds are cheap."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import Any, TypeVar

import numpy as np
import torch

from anaphor.core.documents import Wording
from anaphor.core.symbols import PAD
from anaphor.corpus.suites.stored import read_answers
from anaphor.data.arrays import read_arrays
from anaphor.decoding.beta import BETA, calibrate_beta
from anaphor.decoding.coreference_scores import explain_wordings
from anaphor.decoding.nbest import Candidate, read_nbest, write_nbest
from anaphor.decoding.suite_terms import SUITE_TERMS, Terms, read_terms
from anaphor.model.aligned_head import AlignedTransformer
from anaphor.model.weights import WEIGHTS, copy_weights, load_tensors, save_tensors, set_weights
from anaphor.systems.datasets import contrasted_windows
from anaphor.systems.networks import build_model, load_model
from anaphor.systems.recipe import Recipe
from anaphor.text.subwords import Vocabulary
from anaphor.training.aligned_head import (
    PAIRS,
    Pairs,
    head_margins,
    read_pairs,
    train_head,
    word_pairs,
)

Scored = TypeVar("Scored", Candidate, Terms)

log = logging.getLogger(__name__)


def write_pairs(
    recipe: Recipe, inputs: Mapping[str, str], split: str, output: str, device: torch.device
) -> None:
    """`inputs` has a translator's `weights` and `subwords`, and what `Recipe.contrasted` reads."""
    model = load_model(recipe, Vocabulary.load(inputs["subwords"]), inputs["weights"], device)
    PAIRS.write_lines(
        output, word_pairs(model, contrasted_windows(recipe, inputs, split), split == "valid")
    )


def teach_pronouns(
    model: AlignedTransformer, recipe: Recipe, inputs: Mapping[str, str]
) -> list[int]:
    """Tell a new head which source subwords are pronouns in the training set, and return them."""
    pronouns = contrasted_windows(recipe, inputs, "train").swaps.pronouns.tolist()
    model.head.learn_pronouns(pronouns)
    return pronouns


def train_on_frozen(
    recipe: Recipe, inputs: Mapping[str, str], output: str, device: torch.device
) -> None:
    """`inputs` has the translator's weights to `start` from, its `train_pairs` and `valid_pairs`,
    `subwords`, `phrases`, and what `Recipe.contrasted` reads."""
    assert recipe.aligned is not None
    torch.manual_seed(recipe.seed if recipe.aligned.seed is None else recipe.aligned.seed)
    model = build_model(recipe, Vocabulary.load(inputs["subwords"]))
    assert isinstance(model, AlignedTransformer)
    set_weights(model, load_tensors(inputs["start"], WEIGHTS)[0], partly=True)
    pronouns = teach_pronouns(model, recipe, inputs)
    phrases = Pairs.of_phrases(read_arrays(inputs["phrases"]), pronouns)
    train, valid = (read_pairs(inputs[f"{split}_pairs"]) for split in ("train", "valid"))
    train_head(model.to(device), [train, phrases], valid, recipe.aligned)
    save_tensors(output, WEIGHTS, copy_weights(model), {})


def _open_head(recipe: Recipe, inputs: Mapping[str, str]) -> AlignedTransformer:
    """The head is small enough for any CPU."""
    model = load_model(
        recipe, Vocabulary.load(inputs["subwords"]), inputs["weights"], torch.device("cpu")
    )
    assert isinstance(model, AlignedTransformer)
    return model


def tune_aligned_beta(recipe: Recipe, inputs: Mapping[str, str], output: str) -> None:
    """`inputs` has `weights`, `subwords` and the held-out `pairs`."""
    pairs = read_pairs(inputs["pairs"])
    translator, weights = pairs.margins.numpy(), pairs.weights.numpy()
    head = head_margins(_open_head(recipe, inputs), pairs)
    beta = calibrate_beta(translator, head, weights)
    margins = {"translator": translator, "head": head, "reranked": translator + beta * head}
    right = {
        name: 100 * float(np.average((np.sign(margin) + 1) / 2, weights=weights))
        for name, margin in margins.items()
    }
    log.info(
        f"β = {beta:g} takes the accuracy on {len(head):,} held-out pairs from "
        f"{right['translator']:.1f} to {right['reranked']:.1f}; the head has {right['head']:.1f}"
    )
    BETA.write(output, {"beta": beta, "pairs": len(head), "accuracy": right})


def scored_by_head(
    recipe: Recipe, inputs: Mapping[str, str], translations: Sequence[Scored]
) -> list[Scored]:
    """Give each translation the head's coreference score. `inputs` has `weights` and `subwords`."""
    scores = explain_wordings(_open_head(recipe, inputs), [found.wording for found in translations])
    return [replace(found, coreference=s) for found, s in zip(translations, scores, strict=True)]


def explain_lists(recipe: Recipe, inputs: Mapping[str, str], output: str) -> None:
    """`inputs` has `weights`, `subwords` and the translator's `nbest`."""
    lists = read_nbest(inputs["nbest"])
    candidates = iter(scored_by_head(recipe, inputs, [*chain.from_iterable(lists)]))
    write_nbest(output, ([*islice(candidates, len(found))] for found in lists))


def swap_antecedents(recipe: Recipe, inputs: Mapping[str, str], output: str) -> None:
    """Write a suite's `terms` again, as the aligned head scores them if each pronoun keeps its own
    translation but all other mentions get that of an antecedent in another example."""
    model, terms = _open_head(recipe, inputs), read_terms(inputs["terms"])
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
