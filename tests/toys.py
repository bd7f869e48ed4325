"""Tiny random models and corpora."""

import random
from dataclasses import replace

import numpy as np
import pytest
import torch

from anaphor.core.settings import PAPER_HEAD, ModelSettings, WindowSettings
from anaphor.core.symbols import RESERVED, SEPARATOR
from anaphor.data.windows import WindowSet
from anaphor.model.transformer import Blueprint
from anaphor.systems.registry import SYSTEMS

VOCABULARY = 12
MAX_SPAN = 3
DEVICES = [
    "cpu",
    pytest.param(
        "cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
    ),
]


def toy_model(system="trans-coref", seed=0, sentence_aware=False, **changes):
    settings = {"encoder_layers": 2, "decoder_layers": 2, "width": 16, "heads": 2}
    settings |= {"feed_forward": 24, "tie_embeddings": "none", **changes}
    head = replace(PAPER_HEAD, alpha=2, hidden=8, dropout=settings.get("dropout", 0.1))
    torch.manual_seed(seed)
    blueprint = Blueprint(VOCABULARY, VOCABULARY, ModelSettings(**settings), head, MAX_SPAN)
    model = SYSTEMS[system].build(replace(blueprint, sentence_aware=sentence_aware))
    if SYSTEMS[system].aligned:
        model.head.learn_pronouns([3, 4, 5])
    return model.eval()


def toy_documents(seed=0, count=4, longest=6):
    """Documents of (source ids, target ids). The target is the source backwards."""
    draw = random.Random(seed)

    def pair():
        src = draw.choices(range(RESERVED, VOCABULARY), k=draw.randint(1, longest))
        return src, src[::-1]

    return [[pair() for _ in range(draw.randint(1, 5))] for _ in range(count)]


def text_arrays(documents, context=0):
    pairs = [pair for document in documents for pair in document]
    positions = np.array([place for document in documents for place in range(len(document))])
    arrays = {"positions": positions, "scored": (positions >= context).astype(int)}
    for side, sentences in zip(("src", "tgt"), zip(*pairs, strict=True), strict=True):
        arrays[f"{side}_ids"] = np.array([i for ids in sentences for i in [*ids, SEPARATOR]])
        arrays[f"{side}_lengths"] = np.array([len(ids) + 1 for ids in sentences])
    return arrays


def mention_arrays(documents, size, context=0, ahead=0):
    """Every source token is a mention, and equal tokens corefer."""
    windows = [
        [
            (own - sentence, place, place + 1, token)
            for sentence in range(
                max(0, own + 1 + ahead - size), min(len(document), own + 1 + ahead)
            )
            for place, token in enumerate(document[sentence][0])
        ]
        for document in documents
        for own in range(context, len(document))
    ]
    spans = np.array([span for window in windows for span in window], dtype=int).reshape(-1, 4)
    return {"spans": spans, "counts": np.array([*map(len, windows)], dtype=int)}


def toy_windows(documents=None, size=3, ahead=0, whole_target=True, **settings):
    documents = documents or toy_documents()
    text, mentions = text_arrays(documents), mention_arrays(documents, size, ahead=ahead)
    window = WindowSettings(size, ahead=ahead, **settings)
    return WindowSet(text, mentions, window, limit_target=True, whole_target=whole_target)


def whole_batch(windows):
    return windows.batch(np.arange(len(windows)))
