"""A model folder: all that translating needs, whole by itself."""

import shlex
import shutil
from collections.abc import Collection
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from anaphor.core.atomic import atomic_folder
from anaphor.core.errors import AnaphorError
from anaphor.core.formats import Format
from anaphor.core.languages import labels_of
from anaphor.core.settings import (
    AnnotationSettings,
    DecodingSettings,
)
from anaphor.core.validation import blaming, parse, under
from anaphor.systems.recipe import Recipe

# Version 1 has none of the settings for sentence-aware windows, negatives and the aligned head.
MODEL = Format("model", 2)

CARD_FILE = "model.json"
WEIGHTS_FILE = "weights.safetensors"
SUBWORDS_FILE = "subwords.json"
EXPORT_FILE = "export.json"


@dataclass(frozen=True)
class ModelCard:
    """The contents of model.json: how the model was made, and how it is to translate."""

    corpus: str
    synthetic: bool
    src: str
    tgt: str
    tokenizer: str
    recipe: Recipe
    decoding: DecodingSettings
    annotation: AnnotationSettings | None  # if translating or reranking needs clusters
    beta: float | None = None
    tgt_tokenizer: str | None = None  # only scoring a given translation needs it
    wordnet: bool | None = None  # whether it had WordNet, if it reads cohesion chains


def write_model_folder(
    folder: str, card: ModelCard, weights: str, subwords: str, annotator_files: list[str]
) -> None:
    """Gather a finished run's files, with a copy of its annotator's model if it has one."""
    with atomic_folder(folder) as scratch:
        shutil.copyfile(weights, scratch / WEIGHTS_FILE)
        shutil.copyfile(subwords, scratch / SUBWORDS_FILE)
        if card.annotation and annotator_files:
            original = Path(annotator_files[0])
            copy = Path("annotator", original.name)
            (scratch / copy.parent).mkdir()
            (shutil.copytree if original.is_dir() else shutil.copyfile)(original, scratch / copy)
            card = replace(card, annotation=replace(card.annotation, path=str(copy)))
        MODEL.write(scratch / CARD_FILE, asdict(card))


def read_card(folder: Path, trust: Collection[str] = ()) -> ModelCard:
    """Read a folder's card. It may name only such code as `trust` lists."""
    path = folder / CARD_FILE
    if not path.is_file():
        raise AnaphorError(
            f"this is not a model folder: it has no {CARD_FILE}",
            "Give a folder such as results/EXPERIMENT/models/CORPUS/SYSTEM",
            folder,
        )
    fields = MODEL.read(path)
    with blaming(path), under():
        card = parse(ModelCard, fields)
    check_trust(card, trust, path)
    if card.annotation and card.annotation.path and (folder / card.annotation.path).exists():
        annotation = replace(card.annotation, path=str(folder / card.annotation.path))
        return replace(card, annotation=annotation)
    return card


def check_trust(card: ModelCard, trust: Collection[str], path: Path) -> None:
    """Refuse a card that names code, unless `trust` has each module or whole address."""
    annotation = card.annotation or AnnotationSettings()
    names = card.recipe.system, card.tokenizer, card.tgt_tokenizer or "", annotation.annotator
    wanted = []
    for address in (name for name in names if ":" in name and name not in trust):
        module, _, part = address.partition(":")
        # A dotted name could lead on to whatever the module has imported.
        wanted.append(module if part.isidentifier() else address)
    if annotation.annotator == "allennlp" and annotation.path:
        wanted.append("allennlp")  # its archives name classes, and hold pickles
    if missing := [name for name in dict.fromkeys(wanted) if name not in trust]:
        flags = " ".join(f"--trust {shlex.quote(name)}" for name in missing)
        raise AnaphorError(
            f"this model names code that would be run: {', '.join(map(repr, missing))}",
            f"If you trust it, give {flags}, or `trust` in Python or under `engines`",
            path,
        )


def require_empty(output: Path) -> None:
    """Refuse to write a converted model over anything."""
    if output.exists() and (output.is_file() or any(output.iterdir())):
        raise AnaphorError("this already exists", "Name a new or empty folder", output)


def check_languages(card: ModelCard, src: str | None, tgt: str | None, folder: Path) -> None:
    """Refuse languages other than the model's. None stands for the model's own."""
    for side, asked, trained in (("from", src, card.src), ("into", tgt, card.tgt)):
        if asked is not None and not labels_of(asked, [trained]):
            raise AnaphorError(
                f"this model translates {side} '{trained}', not '{asked}'",
                "Leave the language out, or choose another model",
                folder,
            )
