"""An exported folder: a CTranslate2 model, with all that it takes to go from text to text."""

import logging
from collections.abc import Collection
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from anaphor.core.atomic import atomic_folder
from anaphor.core.errors import AnaphorError
from anaphor.core.formats import Format
from anaphor.core.validation import blaming, parse, under
from anaphor.engines.ctranslate2.conversion import Quantization, export_network, most_positions
from anaphor.engines.model_folder import (
    EXPORT_FILE,
    SUBWORDS_FILE,
    ModelCard,
    check_trust,
    require_empty,
)
from anaphor.engines.native.load_model import load_folder
from anaphor.model.architecture import Architecture

EXPORT = Format("export", 1)

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ExportCard:
    """The contents of export.json."""

    model: ModelCard
    architecture: Architecture
    positions: int  # the most tokens in a window, on either side
    quantization: Quantization


def export_folder(
    folder: Path, output: Path, quantization: Quantization, trust: Collection[str] = ()
) -> None:
    """Write a model folder as an export, without what CTranslate2 cannot run."""
    require_empty(output)
    if (folder / EXPORT_FILE).is_file():
        raise AnaphorError("this is an export", "Give the model folder that it came from", folder)
    card, vocabulary, model = load_folder(folder, trust)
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


def read_export_card(folder: Path, trust: Collection[str]) -> ExportCard:
    """Read the description of an exported folder. It may name only such code as `trust` lists."""
    fields = EXPORT.read(path := folder / EXPORT_FILE)
    with blaming(path), under():
        card = parse(ExportCard, fields)
    check_trust(card.model, trust, path)
    return card
