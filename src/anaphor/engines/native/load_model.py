"""Loading a model folder or a Hugging Face model, and telling which of the two a name means."""

from collections.abc import Collection
from pathlib import Path

import torch

from anaphor.core.errors import AnaphorError
from anaphor.core.hub import is_hub_name
from anaphor.core.settings import (
    BackboneSettings,
    CoreferenceSettings,
    DecodingSettings,
    ModelSettings,
    TrainingSettings,
    WindowSettings,
)
from anaphor.engines.model_folder import (
    CARD_FILE,
    SUBWORDS_FILE,
    WEIGHTS_FILE,
    ModelCard,
    check_languages,
    read_card,
)
from anaphor.engines.options import Options
from anaphor.model.hardware import choose_device
from anaphor.model.pretrained.convert import convert_backbone
from anaphor.model.transformer import Transformer
from anaphor.model.weights import set_weights
from anaphor.systems.networks import build_model, load_model
from anaphor.systems.recipe import Recipe
from anaphor.text.subwords import Vocabulary
from anaphor.text.tokenizers.registry import default_tokenizer


def load_named(options: Options) -> tuple[ModelCard, Vocabulary, Transformer]:
    """The hub is asked only for `owner/name` with a `tgt`, where no folder `owner` exists."""
    name, src, tgt, device = options.model, options.src, options.tgt, options.device
    folder = Path(name)
    if is_hub_name(name) or (
        (folder / "config.json").is_file() and not (folder / CARD_FILE).exists()
    ):
        if tgt is None:
            raise AnaphorError(
                f"this is not a model folder: it has no {CARD_FILE}",
                "Check the path, or for a Hugging Face model give the language, as in --tgt de",
                name,
            )

        return open_pretrained(name, src or "en", tgt, choose_device(device))
    if tgt and "/" not in name and not folder.exists():
        cure = "Check the path, or give a hub's name with its owner, as in google-t5/t5-small"
        raise AnaphorError("there is no such folder", cure, name)
    card, vocabulary, model = load_folder(folder, options.trust, device)
    check_languages(card, src, tgt, folder)
    return card, vocabulary, model


def load_folder(
    folder: Path, trust: Collection[str], device: str = "cpu"
) -> tuple[ModelCard, Vocabulary, Transformer]:
    """Open one of our model folders."""
    card, vocabulary = read_card(folder, trust), Vocabulary.load(folder / SUBWORDS_FILE)
    model = load_model(card.recipe, vocabulary, folder / WEIGHTS_FILE, choose_device(device))
    return card, vocabulary, model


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
