"""A trained run on a prepared split: its N-best lists, or its scores on a contrastive suite."""

from __future__ import annotations

from collections.abc import Mapping

import torch

from anaphor.core.settings import DecodingSettings
from anaphor.decoding.inference import score_references, translate_windows
from anaphor.decoding.nbest import write_nbest
from anaphor.evaluation.contrastive import count_contrastive
from anaphor.model.transformer import Transformer
from anaphor.pipeline.recipe import Recipe
from anaphor.pipeline.stages.rerank import read_beta
from anaphor.pipeline.stages.suite import ANSWERS
from anaphor.systems import SYSTEMS
from anaphor.text.subwords import Vocabulary
from anaphor.training.arrays import read_arrays
from anaphor.training.windows import WindowSet


def decode_split(
    recipe: Recipe,
    settings: DecodingSettings,
    inputs: Mapping[str, str],
    output: str,
    device: torch.device,
) -> None:
    """`inputs` has `weights`, `subwords`, `text`, and `mentions` if the system uses them."""
    vocabulary, model, windows = _open(recipe, inputs, device)
    explain = SYSTEMS[recipe.system].can_rerank
    lists = translate_windows(model, windows, settings, vocabulary.tgt.decode, explain=explain)
    write_nbest(output, lists)


def contrast_suite(
    recipe: Recipe,
    length_penalty: float,
    inputs: Mapping[str, str],
    output: str,
    device: torch.device,
) -> None:
    """`inputs` is as for `decode_split`, with `answers`, and with `beta` to rerank."""
    _, model, windows = _open(recipe, inputs, device)
    beta = read_beta(inputs["beta"]) if "beta" in inputs else None
    scores = score_references(model, windows, length_penalty, beta)
    answers = list(ANSWERS.read_lines(inputs["answers"]))
    sizes, correct = ([answer[key] for answer in answers] for key in ("candidates", "correct"))
    count_contrastive(scores, sizes, correct).save(output)


def _open(
    recipe: Recipe, inputs: Mapping[str, str], device: torch.device
) -> tuple[Vocabulary, Transformer, WindowSet]:
    vocabulary = Vocabulary.load(inputs["subwords"])
    mentions = read_arrays(inputs["mentions"]) if "mentions" in inputs else None
    windows = WindowSet(read_arrays(inputs["text"]), mentions, recipe.window)
    return vocabulary, recipe.load(vocabulary, inputs["weights"], device), windows
