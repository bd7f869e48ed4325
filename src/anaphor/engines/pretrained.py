"""A Hugging Face checkpoint as it comes: for the workflow to start from, or to translate with."""

from __future__ import annotations

import torch

from anaphor.core.settings import (
    BackboneSettings,
    CoreferenceSettings,
    DecodingSettings,
    ModelSettings,
    TrainingSettings,
    WindowSettings,
)
from anaphor.engines.model_folder import ModelCard
from anaphor.model.pretrained import convert_backbone
from anaphor.model.transformer import Transformer
from anaphor.model.weights import set_weights
from anaphor.systems.networks import build_model
from anaphor.systems.recipe import Recipe
from anaphor.text.subwords import Vocabulary
from anaphor.text.tokenizers import default_tokenizer


def open_pretrained(
    name: str, src: str, tgt: str, device: torch.device
) -> tuple[ModelCard, Vocabulary, Transformer]:
    """Open a name on the hub, or a Hugging Face folder, as the system `pretrained`."""
    vocabulary, tensors = convert_backbone(name, src, tgt)
    recipe = Recipe(
        "pretrained",
        seed=1,
        window=WindowSettings(size=1),
        model=ModelSettings(),
        coreference=CoreferenceSettings(),
        max_span=1,
        training=TrainingSettings(),
        backbone=BackboneSettings(name, "frozen"),
    )
    model = build_model(recipe, vocabulary)
    set_weights(model, tensors)
    card = ModelCard(
        corpus=name,
        synthetic=False,
        src=src,
        tgt=tgt,
        tokenizer=default_tokenizer(src),
        recipe=recipe,
        decoding=DecodingSettings(),
        annotation=None,
    )
    return card, vocabulary, model.to(device).eval()
