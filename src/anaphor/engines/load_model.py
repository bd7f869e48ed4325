"""What a user may name as a model: a model folder, an export, or a Hugging Face model."""

from __future__ import annotations

import re
from pathlib import Path

from anaphor.core.errors import AnaphorError
from anaphor.core.languages import labels_of
from anaphor.engines.ctranslate2.folder import EXPORT_FILE
from anaphor.engines.ctranslate2.search import ExportedModel
from anaphor.engines.model_folder import (
    CARD_FILE,
    SUBWORDS_FILE,
    WEIGHTS_FILE,
    ModelCard,
    read_card,
)
from anaphor.model.hardware import choose_device
from anaphor.model.transformer import Transformer
from anaphor.systems.networks import load_model
from anaphor.text.subwords import Vocabulary

_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")


def open_model(
    name: str | Path, src: str | None, tgt: str | None, device: str
) -> tuple[ModelCard, Vocabulary, Transformer | ExportedModel]:
    """The hub is asked only for `owner/name` with a `tgt`, where no folder `owner` exists."""
    folder = Path(name)
    if (folder / EXPORT_FILE).is_file():
        exported = ExportedModel(folder, choose_device(device))
        _check_languages(exported.card, src, tgt, folder)
        return exported.card, Vocabulary.load(folder / SUBWORDS_FILE), exported
    on_hub = _HUB_NAME.fullmatch(str(name)) and not folder.parent.exists()
    if on_hub or ((folder / "config.json").is_file() and not (folder / CARD_FILE).exists()):
        if tgt is None:
            raise AnaphorError(
                f"this is not a model folder: it has no {CARD_FILE}",
                "Check the path, or for a Hugging Face model give the language, as in --tgt de",
                name,
            )
        from anaphor.engines.pretrained import open_pretrained

        return open_pretrained(str(name), src or "en", tgt, choose_device(device))
    if tgt and "/" not in str(name) and not folder.exists():
        cure = "Check the path, or give a hub's name with its owner, as in google-t5/t5-small"
        raise AnaphorError("there is no such folder", cure, name)
    card = read_card(folder)
    _check_languages(card, src, tgt, folder)
    vocabulary = Vocabulary.load(folder / SUBWORDS_FILE)
    model = load_model(card.recipe, vocabulary, folder / WEIGHTS_FILE, choose_device(device))
    return card, vocabulary, model


def _check_languages(card: ModelCard, src: str | None, tgt: str | None, folder: Path) -> None:
    for side, asked, own in (("from", src, card.src), ("into", tgt, card.tgt)):
        if asked is not None and not labels_of(asked, [own]):
            raise AnaphorError(
                f"this model translates {side} '{own}', not '{asked}'",
                "Leave the language out, or choose another model",
                folder,
            )
