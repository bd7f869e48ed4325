"""Exchanging models with fairseq: its checkpoints as our weights, and our folders as its files."""

import logging
from collections.abc import Collection, Mapping
from pathlib import Path

import torch

from anaphor.core.atomic import atomic_folder
from anaphor.core.errors import AnaphorError
from anaphor.core.settings import CoreferenceSettings, ModelSettings
from anaphor.engines.model_folder import require_empty
from anaphor.engines.native.load_model import load_folder
from anaphor.fairseq_plugin.checkpoints import Checkpoint, write_checkpoint
from anaphor.fairseq_plugin.conversion import EMBEDDINGS
from anaphor.fairseq_plugin.dictionaries import as_dictionary, matching_rows, read_dictionary
from anaphor.model.coreference import CoreferenceTransformer
from anaphor.model.transformer import Blueprint, Transformer
from anaphor.model.weights import WEIGHTS, Tensors, copy_weights, save_tensors
from anaphor.text.subwords import Vocabulary

log = logging.getLogger(__name__)


def import_checkpoint(settings: ModelSettings, inputs: Mapping[str, str], output: str) -> None:
    """Write a user's fairseq Transformer as weights for our subwords.

    `inputs` has `checkpoint`, `src_dictionary`, `tgt_dictionary` and our `subwords`.
    """
    checkpoint = Checkpoint(inputs["checkpoint"])
    checkpoint.check_architecture(settings)
    vocabulary = Vocabulary.load(inputs["subwords"])
    sizes = len(vocabulary.src), len(vocabulary.tgt)
    model = Transformer(Blueprint(*sizes, settings, CoreferenceSettings(), max_span=1))
    weights = checkpoint.weights([name for name, _ in model.named_parameters()])
    for side, subwords in (("src", vocabulary.src), ("tgt", vocabulary.tgt)):
        path = inputs[f"{side}_dictionary"]
        symbols = read_dictionary(path)
        rows, share = matching_rows(subwords, symbols)
        for name in _tables(weights, side):
            if len(weights[name]) != len(symbols):
                raise AnaphorError(
                    f"with fairseq's four special symbols it has {len(symbols):,} entries, "
                    f"and the checkpoint has {len(weights[name]):,} embeddings for them",
                    "Give the dictionary that the checkpoint was trained with",
                    path,
                )
            weights[name] = torch.stack([weights[name][pieces].mean(0) for pieces in rows])
        log.info(f"{path} has {share:.1%} of our subwords; the rest are made of its pieces")
    save_tensors(output, WEIGHTS, weights, {})


def export_model(folder: Path, output: Path, trust: Collection[str] = ()) -> None:
    """Write a model folder as `model.pt` and its two dictionaries, for fairseq with no plug-in."""
    require_empty(output)
    card, vocabulary, model = load_folder(folder, trust)
    if vocabulary.backbone:
        cure = "Use `anaphor export` for CTranslate2"
        raise AnaphorError("fairseq cannot run a pretrained backbone", cure, folder)
    if (
        type(model) not in (Transformer, CoreferenceTransformer)
        or card.recipe.window.sentence_aware
    ):
        raise AnaphorError(
            f"the network of '{card.recipe.system}' is not fairseq's Transformer",
            "Convert a model such as base-sent, or base-doc without window.sentence_aware",
            folder,
        )
    if isinstance(model, CoreferenceTransformer):
        log.warning("the coreference head is left out; only reranking needs it")
        del model.head
    weights = copy_weights(model)
    with atomic_folder(output) as scratch:
        for side, lang in (("src", card.src), ("tgt", card.tgt)):
            text, ids = as_dictionary(getattr(vocabulary, side))
            (scratch / f"dict.{lang}.txt").write_bytes(text.encode())
            weights |= {name: weights[name][ids] for name in _tables(weights, side)}
        write_checkpoint(scratch / "model.pt", weights, card.recipe.model, card.src, card.tgt)


def _tables(weights: Tensors, side: str) -> list[str]:
    """Return the names of the embeddings of one side's subwords. A shared table is the target's."""
    tables = [name for name in EMBEDDINGS if name in weights]
    return [name for name in tables if name.startswith("src") == (side == "src")]
