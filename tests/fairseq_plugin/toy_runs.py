"""Tiny prepared data and recipes, on the subwords of a few real words."""

import re

import torch

from anaphor.core.documents import Sentence
from anaphor.core.settings import (
    CoreferenceSettings,
    DecodingSettings,
    ModelSettings,
    SubwordSettings,
    TrainingSettings,
    WindowSettings,
)
from anaphor.data.arrays import write_arrays
from anaphor.engines.model_folder import ModelCard, write_model_folder
from anaphor.model.weights import WEIGHTS, copy_weights, save_tensors
from anaphor.systems.networks import build_model
from anaphor.systems.recipe import Recipe
from anaphor.text.subwords import Vocabulary
from tests.toys import MAX_SPAN, mention_arrays, text_arrays, toy_documents

SRC = "the cat's houseboat is grey (<unk>)"
TGT = "das Hausboot der Katze ist grün"


def sentence(text):
    return Sentence(text, [word.span() for word in re.finditer(r"<unk>|'?\w+|\S", text)])


def vocabulary(joint=True):
    src, tgt = [sentence(SRC)] * 2, [sentence(TGT)] * 2
    return Vocabulary.learn(SubwordSettings(100, joint), lambda: src, lambda: tgt)


def recipe(system="trans-coref", window=None, training=None, **changes):
    model = {"encoder_layers": 2, "decoder_layers": 1, "width": 16, "heads": 2, "feed_forward": 24}
    model = ModelSettings(**model | {"dropout": 0.0} | changes)
    return Recipe(
        system,
        1,
        window or WindowSettings(3),
        model,
        CoreferenceSettings(alpha=2, hidden=8, dropout=model.dropout),
        MAX_SPAN,
        training or TrainingSettings(),
    )


def random_model(recipe, vocabulary):
    """Biases and norms are random too, so that none can be mistaken for another."""
    torch.manual_seed(0)
    model = build_model(recipe, vocabulary).eval()
    for parameter in model.parameters():
        parameter.data += 0.1 * torch.randn_like(parameter)
    return model


def write_run(folder, recipe, joint=True):
    """Return the files of a random model."""
    files = {"subwords": f"{folder}/subwords.json", "weights": f"{folder}/weights.safetensors"}
    subwords = vocabulary(joint)
    subwords.save(files["subwords"])
    save_tensors(files["weights"], WEIGHTS, copy_weights(random_model(recipe, subwords)), {})
    return files


def write_split(folder, window, documents=None):
    documents = documents or toy_documents()
    write_arrays(folder / "text", [text_arrays(documents)])
    write_arrays(folder / "mentions", [mention_arrays(documents, window.size, ahead=window.ahead)])
    return {name: str(folder / name) for name in ("text", "mentions")}


def write_model(folder, recipe, joint=True):
    files = write_run(folder, recipe, joint)
    card = ModelCard("toy-en-de", True, "en", "de", "spacy", recipe, DecodingSettings(), None)
    write_model_folder(folder / "model", card, files["weights"], files["subwords"], [])
    return folder / "model"
