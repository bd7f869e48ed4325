"""The network of a recipe, new or with its trained weights."""

from pathlib import Path

import torch

from anaphor.core.errors import AnaphorError
from anaphor.core.settings import AlignedSettings, NegativeSettings
from anaphor.model.architecture import PLAIN
from anaphor.model.pretrained.shapes import stored_shape
from anaphor.model.separator import add_separator_inputs
from anaphor.model.transformer import Blueprint, Transformer
from anaphor.model.weights import WEIGHTS, load_tensors, set_weights
from anaphor.systems.recipe import Recipe, why_unsuited
from anaphor.systems.registry import SYSTEMS
from anaphor.text.subwords import Vocabulary


def build_model(recipe: Recipe, vocabulary: Vocabulary) -> Transformer:
    """Return the recipe's network with random weights, in the backbone's shape if it has one."""
    sizes = len(vocabulary.src), len(vocabulary.tgt)
    if reason := why_unsuited(SYSTEMS[recipe.system], vocabulary.backbone is not None):
        raise AnaphorError(reason, "Choose another system, or change `backbone`")
    model, architecture = recipe.model, PLAIN
    if vocabulary.backbone:
        model, architecture = stored_shape(vocabulary.backbone, recipe.model)
    blueprint = Blueprint(
        *sizes,
        model,
        recipe.coreference,
        recipe.max_span,
        recipe.offsets,
        architecture,
        recipe.window.sentence_aware,
        recipe.aligned or AlignedSettings(),
        recipe.negatives or NegativeSettings(),
    )
    network = SYSTEMS[recipe.system].build(blueprint)
    if vocabulary.backbone:
        add_separator_inputs(network)
    return network


def load_model(
    recipe: Recipe, vocabulary: Vocabulary, weights: str | Path, device: torch.device
) -> Transformer:
    """Return the network with the weights in a file, ready for inference."""
    model = build_model(recipe, vocabulary)
    set_weights(model, load_tensors(weights, WEIGHTS)[0])
    return model.to(device).eval()
