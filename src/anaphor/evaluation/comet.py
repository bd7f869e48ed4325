"""COMET (Rei et al. 2020) through unbabel-comet, times 100. It runs in envs/comet.yaml.

With XLM-R each text may have 510 subwords, and the signature counts those that are cut. Models that
join the texts, such as XCOMET, cut further without that being counted.
"""

import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from anaphor.core.errors import AnaphorError, require
from anaphor.core.hub import cache_first, hub_folder
from anaphor.evaluation.metric import Counted, Segments
from anaphor.evaluation.neural import cased, count_scores, loading, pretrained_metric

DEFAULT_MODEL = "Unbabel/wmt22-comet-da"
_ENVIRONMENT = "Run the workflow with `--sdm conda`, or work in the environment of envs/comet.yaml"


def count_comet(segments: Segments, context: int = 0) -> Counted:
    """Count [100 x the segment's score, 1]. With `context` earlier sentences before each, of
    which none is pooled, this is doc-COMET (Vernikos et al. 2022)."""
    comet = require("comet", _ENVIRONMENT)
    import torch

    from anaphor.model.hardware import choose_device

    name, device = segments.model or DEFAULT_MODEL, choose_device(segments.device)
    model = _load(name, segments.lang)
    sides = [
        cased(side, segments.lowercase)
        for side in (segments.sources, segments.hypotheses, segments.references)
    ]
    tokenizer = model.encoder.tokenizer
    limit = model.encoder.max_positions - 2  # where COMET cuts each side, without a word

    def fits(text: str) -> bool:
        return len(tokenizer(text, verbose=False)["input_ids"]) <= limit

    if context:
        model.enable_context()
        if not model.use_context:
            raise AnaphorError(f"'{name}' cannot read context", "Name a model with average pooling")
        sides = with_context(sides, segments.documents, context, tokenizer.sep_token, fits)
    on_gpu = device.type == "cuda"
    prediction = model.predict(
        [{"src": src, "mt": mt, "ref": ref} for src, mt, ref in zip(*sides, strict=True)],
        gpus=int(on_gpu),
        devices=[device.index or 0] if on_gpu else None,
        progress_bar=sys.stderr.isatty(),
        # On Apple silicon COMET asks for forked workers, and torch refuses that with none.
        num_workers=int(torch.backends.mps.is_available()),
        length_batching=True,
    )
    truncated = sum(not all(map(fits, texts)) for texts in zip(*sides, strict=True))
    settings = f"case:{'lc' if segments.lowercase else 'mixed'}|version:{comet.__version__}"
    settings += f"|context:{context}" if context else ""
    scores = 100 * np.array(prediction.scores)
    return count_scores(scores, truncated, limit, "COMET", name, settings)


def with_context(
    sides: Sequence[Sequence[str]],
    documents: Sequence[range],
    context: int,
    separator: str,
    fits: Callable[[str], bool] = bool,
) -> list[list[str]]:
    """A hypothesis gets the reference's context, so that its earlier errors cost it only once.

    The model cuts off the end of a long text, which is the very sentence to be judged. So the
    earliest sentences are left out, on all three sides alike, until each side `fits`.
    """
    sources, hypotheses, references = sides
    pairs = (sources, sources), (references, hypotheses), (references, references)

    def windows(first: int, n: int) -> list[str]:
        texts = [f" {separator} ".join([*before[first:n], side[n]]) for before, side in pairs]
        return texts if first == n or all(map(fits, texts)) else windows(first + 1, n)

    rows = [windows(max(rows.start, n - context), n) for rows in documents for n in rows]
    return [*map(list, zip(*rows, strict=True))]


def _load(name: str, lang: str) -> Any:
    """`name` is a checkpoint, a folder with hparams.yaml and checkpoints/model.ckpt, or such a
    folder on the hub."""
    comet = require("comet", _ENVIRONMENT)

    def load(offline: bool) -> Any:
        path = Path(name)
        if not path.exists() and not path.is_absolute():
            path = hub_folder(name, offline)  # COMET's download_model hides why a download failed
        checkpoint = path / "checkpoints" / "model.ckpt" if path.is_dir() else path
        return comet.load_from_checkpoint(checkpoint.absolute(), local_files_only=offline)

    with loading("COMET", name):
        return cache_first(load)


COMET = replace(
    pretrained_metric("COMET", count_comet, DEFAULT_MODEL, _load),
    reads_sources=True,
    environment="comet",
)
DOC_COMET = replace(COMET, label="doc-COMET", count=partial(count_comet, context=2))
