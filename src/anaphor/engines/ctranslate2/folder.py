"""An exported folder: a CTranslate2 model, with all that it takes to go from text to text."""

from __future__ import annotations

import logging
from collections.abc import Collection
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import torch

from anaphor.core.atomic import atomic_folder
from anaphor.core.errors import AnaphorError
from anaphor.core.formats import Format
from anaphor.core.validation import parse
from anaphor.engines.ctranslate2.conversion import Quantization, export_network, most_positions
from anaphor.engines.model_folder import (
    EXPORT_FILE,
    SUBWORDS_FILE,
    WEIGHTS_FILE,
    ModelCard,
    read_card,
)
from anaphor.model.architecture import Architecture
from anaphor.systems.networks import load_model
from anaphor.text.subwords import Vocabulary

EXPORT = Format("export", 1)


log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ExportCard:
    model: ModelCard
    architecture: Architecture
    positions: int  # the most tokens in a window, on either side
    quantization: Quantization


def export_folder(
    folder: Path, output: Path, quantization: Quantization, trust: Collection[str] = ()
) -> None:
    if output.exists() and (output.is_file() or any(output.iterdir())):
        raise AnaphorError("this already exists", "Name a new or empty folder", output)
    if (folder / EXPORT_FILE).is_file():
        raise AnaphorError("this is an export", "Give the model folder that it came from", folder)
    card, vocabulary = read_card(folder, trust), Vocabulary.load(folder / SUBWORDS_FILE)
    model = load_model(card.recipe, vocabulary, folder / WEIGHTS_FILE, torch.device("cpu"))
    kept = replace(card, decoding=replace(card.decoding, mode="window"), annotation=None, beta=None)
    described = ExportCard(kept, model.architecture, most_positions(model), quantization)
    with atomic_folder(output.resolve()) as scratch:
        export_network(model, scratch, quantization)
        vocabulary.save(scratch / SUBWORDS_FILE)
        EXPORT.write(scratch / EXPORT_FILE, asdict(described))
    if card.beta is not None:
        log.warning("the coreference head is left out, so the export cannot rerank")
    if card.decoding.mode != "window":
        log.warning("the export translates in the window mode, unlike the model")


def read_export_card(folder: Path) -> ExportCard:
    fields = EXPORT.read(folder / EXPORT_FILE)
    try:
        return parse(ExportCard, fields)
    except AnaphorError as error:
        raise AnaphorError(error.cause, error.cure, folder / EXPORT_FILE) from error
