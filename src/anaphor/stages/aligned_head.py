"""The aligned head on what its translator has already written: training it, choosing its β, and
scoring N-best lists and suites. None of these runs the translator again, so seeds are cheap."""

from __future__ import annotations

import logging
from collections.abc import Mapping
from dataclasses import replace
from itertools import islice

import numpy as np
import torch

from anaphor.data.arrays import read_arrays
from anaphor.decoding.beta import BETA, calibrate_beta
from anaphor.decoding.coreference_scores import explain_wordings
from anaphor.decoding.nbest import read_nbest, write_nbest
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

log = logging.getLogger(__name__)


def write_pairs(
    recipe: Recipe, inputs: Mapping[str, str], split: str, output: str, device: torch.device
) -> None:
    """`inputs` has a translator's `weights` and `subwords`, and what `Recipe.contrasted` reads."""
    model = load_model(recipe, Vocabulary.load(inputs["subwords"]), inputs["weights"], device)
    PAIRS.write_lines(
        output, word_pairs(model, contrasted_windows(recipe, inputs, split), split == "valid")
    )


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
    pronouns = contrasted_windows(recipe, inputs, "train").swaps.pronouns.tolist()
    model.head.learn_pronouns(pronouns)
    phrases = Pairs.of_phrases(read_arrays(inputs["phrases"]), pronouns)
    train, valid = (read_pairs(inputs[f"{split}_pairs"]) for split in ("train", "valid"))
    train_head(model.to(device), [train, phrases], valid, recipe.aligned)
    save_tensors(output, WEIGHTS, copy_weights(model), {})


def open_head(recipe: Recipe, inputs: Mapping[str, str]) -> AlignedTransformer:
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
    head = head_margins(open_head(recipe, inputs), pairs)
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


def explain_lists(recipe: Recipe, inputs: Mapping[str, str], output: str) -> None:
    """`inputs` has `weights`, `subwords` and the translator's `nbest`."""
    lists = read_nbest(inputs["nbest"])
    wordings = [candidate.wording for found in lists for candidate in found]
    scores = iter(explain_wordings(open_head(recipe, inputs), wordings))
    write_nbest(
        output,
        (
            [
                replace(candidate, coreference=score)
                for candidate, score in zip(found, islice(scores, len(found)), strict=True)
            ]
            for found in lists
        ),
    )
