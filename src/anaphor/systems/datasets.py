"""The windows that a recipe trains on and translates."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from anaphor.core.settings import DecodingSettings
from anaphor.data.arrays import Arrays, Integers, join_chunks, read_arrays
from anaphor.data.negatives import ContrastedWindows
from anaphor.data.subsampling import prune_mentions, sample_windows, with_cases_repeated
from anaphor.data.windows import WindowSet
from anaphor.systems.recipe import Recipe
from anaphor.systems.registry import SYSTEMS


def windows_of(
    recipe: Recipe,
    text: Arrays,
    mentions: Arrays | None,
    *,
    training: bool = False,
    decoding: DecodingSettings | None = None,
) -> WindowSet:
    """Return a split as a run reads it. `decoding` can leave it less of its context."""
    offsets, limit = (decoding.offsets, decoding.max_tokens) if decoding else (None, None)
    recipe.check_offsets(offsets)
    return WindowSet(
        text,
        prune_mentions(mentions, recipe.prune, recipe.seed)
        if mentions and recipe.prune
        else mentions,
        replace(recipe.window, max_tokens=max(limit, recipe.window.size + 1))
        if limit
        else recipe.window,
        limit_target=training,
        whole_target=SYSTEMS[recipe.system].translates_context,
        offsets=(recipe.offsets if offsets is None else offsets) if recipe.offsets else None,
        case_weight=recipe.cases.weight if recipe.cases and "tgt_cases" in text else 1.0,
    )


def training_examples(recipe: Recipe, train: WindowSet) -> WindowSet:
    """Return what a run trains on, given the training set's windows."""
    train = sample_windows(train, recipe.sample, recipe.seed) if recipe.sample else train
    train = train.select(_repeated(recipe, train))
    widen = SYSTEMS[recipe.system].examples
    return widen(train) if widen else train


def training_sets(recipe: Recipe, files: Mapping[str, str]) -> tuple[WindowSet, WindowSet]:
    """Open `train_text` and `valid_text`, with `train_mentions` and so on if they are named."""

    def windows(split: str) -> WindowSet:
        mentions = files.get(f"{split}_mentions")
        text = _with_cases(read_arrays(files[f"{split}_text"]), files.get(f"{split}_cases"))
        return windows_of(recipe, text, read_arrays(mentions) if mentions else None, training=True)

    if not recipe.negatives:
        return training_examples(recipe, windows("train")), windows("valid")
    # The extra text only gives negatives, and has no say in which weights are kept.
    train = contrasted_windows(recipe, files, "train")
    ordinary = _repeated(recipe, windows("train"))
    negatives = read_arrays(files["valid_negatives"])
    valid = ContrastedWindows(windows("valid"), negatives, recipe.balances_negatives)
    return train.enriched(ordinary, recipe.negatives.share, recipe.seed), valid


def contrasted_windows(recipe: Recipe, files: Mapping[str, str], split: str) -> ContrastedWindows:
    """Open a split's `text`, `mentions` and `negatives`, and after them any extra ones."""
    parts = [part for part in (split, f"extra_{split}") if f"{part}_text" in files]
    text, mentions, negatives = (
        join_chunks([read_arrays(files[f"{part}_{kind}"]) for part in parts])
        for kind in ("text", "mentions", "negatives")
    )
    text = _with_cases(text, files.get(f"{split}_cases"))
    windows = windows_of(recipe, text, mentions, training=True)
    return ContrastedWindows(windows, negatives, recipe.balances_negatives)


def _with_cases(text: Arrays, folder: str | None) -> Arrays:
    """Extra text, which follows the split's own, has none."""
    if folder is None:
        return text
    marks = read_arrays(folder)["tgt_cases"]
    extra = len(text["tgt_ids"]) - len(marks)
    return {**text, "tgt_cases": np.pad(marks, (0, extra)) if extra else marks}


def _repeated(recipe: Recipe, train: WindowSet) -> Integers:
    if recipe.cases is None:
        return np.arange(len(train))
    return with_cases_repeated(train, recipe.cases.repeat)
