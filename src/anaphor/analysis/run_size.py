"""How large a run is: its parameters, its training windows, and the updates of its epoch."""

from dataclasses import replace

import torch

from anaphor.data.arrays import read_arrays
from anaphor.data.batching import epoch_updates
from anaphor.systems.datasets import training_examples, windows_of
from anaphor.systems.networks import build_model
from anaphor.systems.recipe import Recipe
from anaphor.text.subwords import Vocabulary


def count_parameters(recipe: Recipe, vocabulary: Vocabulary) -> int:
    """Count a network's weights without making them. Tied weights count once."""
    with torch.device("meta"):
        return sum(weights.numel() for weights in build_model(recipe, vocabulary).parameters())


def epoch_size(recipe: Recipe, text: str) -> tuple[int, int]:
    """Return the number of training windows in a prepared text, and of updates in an epoch.
    Windows that are repeated for their cases count once."""
    recipe = replace(recipe, cases=None)
    windows = training_examples(recipe, windows_of(recipe, read_arrays(text), None, training=True))
    return len(windows), len(epoch_updates(windows, recipe.training, recipe.seed, epoch=0))
