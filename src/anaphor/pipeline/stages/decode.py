"""A trained run on a prepared split: its N-best lists, or its scores on a contrastive suite."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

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
    vocabulary, model, windows = open_run(recipe, inputs, device, settings.offsets)
    explain, detokenize = SYSTEMS[recipe.system].can_rerank, vocabulary.tgt.decode
    if recipe.engine == "fairseq":
        from anaphor.pipeline.stages.fairseq import translate_with_fairseq

        lists = translate_with_fairseq(model, recipe, windows, settings, detokenize, explain)
    else:
        lists = translate_windows(model, windows, settings, detokenize, explain=explain)
    write_nbest(output, lists)


def contrast_suite(
    recipe: Recipe,
    settings: DecodingSettings,
    inputs: Mapping[str, str],
    output: str,
    device: torch.device,
) -> None:
    """`inputs` is as for `decode_split`, with `answers`, and with `beta` to rerank."""
    _, model, windows = open_run(recipe, inputs, device, settings.offsets)
    beta = read_beta(inputs["beta"]) if "beta" in inputs else None
    scores = score_references(model, windows, settings.length_penalty, beta)
    answers = list(ANSWERS.read_lines(inputs["answers"]))
    sizes, correct = ([answer[key] for answer in answers] for key in ("candidates", "correct"))
    count_contrastive(scores, sizes, correct).save(output)


def open_run(
    recipe: Recipe,
    inputs: Mapping[str, str],
    device: torch.device,
    offsets: Sequence[int] | None = None,
) -> tuple[Vocabulary, Transformer, WindowSet]:
    vocabulary = Vocabulary.load(inputs["subwords"])
    mentions = read_arrays(inputs["mentions"]) if "mentions" in inputs else None
    windows = recipe.windows(read_arrays(inputs["text"]), mentions, offsets=offsets)
    return vocabulary, recipe.load(vocabulary, inputs["weights"], device), windows
