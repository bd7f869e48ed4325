"""Figures 1 and 2 of Vu et al.: self-attention between the mentions of one passage."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from anaphor.analysis.translator import Translator
from anaphor.core.settings import WindowSettings
from anaphor.data.batch import Batch
from anaphor.data.encoding import encode_documents
from anaphor.data.windows import WindowSet
from anaphor.experiment.marked_passage import Mention, read_marks
from anaphor.planning.plan import Plan
from anaphor.report.heat_maps import HeatMaps, Panel
from anaphor.report.plots import NoFigure
from anaphor.report.provenance import origin, origin_notes, shown_seed_notes
from anaphor.report.table import NOT_AVAILABLE
from anaphor.report.target import Target
from anaphor.systems import SYSTEMS
from anaphor.text.spans import covering_pieces
from anaphor.text.tokenized import TokenizedDocument

Attention = Callable[[Any, Batch], Tensor]


def pool_attention(weights: NDArray[Any], spans: Sequence[Sequence[int]]) -> NDArray[Any]:
    """Pool weights [head, query, key] to [mention, mention]: the share of a mention's attention,
    averaged over heads and over its subwords, that falls on all the subwords of another."""
    tokens = np.arange(weights.shape[-1])
    member = np.array([(start <= tokens) & (tokens < end) for start, end in spans], dtype=float)
    return (member / member.sum(1, keepdims=True)) @ weights.mean(0) @ member.T


@torch.inference_mode()
def _mention_attention(
    translator: Translator, sentences: list[str], mentions: list[Mention], attention: Attention
) -> NDArray[Any]:
    # A passage longer than the model's windows is still read as one.
    size = max(len(sentences), translator.card.recipe.window.size)
    passage = TokenizedDocument(
        "passage", translator.tokenizer.tokenize(sentences), len(sentences) - 1
    )
    text = encode_documents(translator.vocabulary, [passage])
    whole = WindowSettings(size, max_tokens=len(text["src_ids"]) + size)
    batch = WindowSet(text, None, whole).batch(np.array([0]))

    starts = size - len(sentences) + np.cumsum([0, *text["src_lengths"]])
    pieces = [translator.vocabulary.src.pieces(sentence).offsets for sentence in passage.sentences]
    spans = [
        starts[each.sentence]
        + covering_pieces(pieces[each.sentence], np.array([each.characters]))[0]
        for each in mentions
    ]
    return pool_attention(attention(translator.model, batch)[0].numpy(), spans)


def _corpus(plan: Plan) -> str:
    named = plan.experiment.heat_maps.corpus
    return named if named and named in plan.corpora else plan.main_corpora[0]


def _why_not(plan: Plan, system: str) -> str | None:
    corpus = _corpus(plan)
    return plan.why_no_clusters(corpus) or plan.why_no_run(corpus, system)


def _folders(systems: Sequence[str], plan: Plan) -> dict[str, str]:
    possible = (system for system in systems if not _why_not(plan, system))
    runs = (plan.shown(plan.run(_corpus(plan), system)) for system in possible)
    return {run.system: plan.paths.model(run.corpus, run.name) for run in runs}


def _needs(systems: Sequence[str], plan: Plan) -> list[str]:
    return list(_folders(systems, plan).values())


def _build(
    title: str, systems: Sequence[str], attention: Attention, plan: Plan
) -> HeatMaps | NoFigure:
    corpus = _corpus(plan)
    columns = {"corpus": corpus, **origin(plan, corpus)}
    reasons = {system: why for system in systems if (why := _why_not(plan, system))}
    notes = [" ".join(origin_notes(plan, [corpus]) + shown_seed_notes(plan, [corpus]))]
    notes += [f"{NOT_AVAILABLE}: {why}." for why in dict.fromkeys(reasons.values())]
    if not (folders := _folders(systems, plan)):
        records = [
            {"system": system, "value": NOT_AVAILABLE, "note": why, **columns}
            for system, why in reasons.items()
        ]
        return NoFigure(title, records, notes)

    sentences, mentions = read_marks(plan.experiment.heat_maps.passage)
    panels = [
        Panel(
            system,
            SYSTEMS[system].label,
            _mention_attention(Translator(folder, device="cpu"), sentences, mentions, attention),
        )
        for system, folder in folders.items()
    ]
    return HeatMaps(title, mentions, panels, [" ".join(sentences), *notes], columns)


def _figure(title: str, systems: Sequence[str], attention: Attention) -> Target:
    return Target(partial(_needs, systems), partial(_build, title, systems, attention))


FIGURE1 = _figure(
    "Self-attention between mentions in the last encoder layer",
    ["base-doc", "trans-enc", "trans-coref"],
    lambda model, batch: model.encoder_attention(batch),
)
FIGURE2 = _figure(
    "Self-attention between mentions in the coreference sub-model",
    ["trans-enc", "trans-coref"],
    lambda model, batch: model.head_attention(batch),
)
