"""What the metrics share that average a pretrained model's score of each segment."""

from __future__ import annotations

import logging
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from anaphor.core.errors import AnaphorError
from anaphor.core.hub import Loaded, cache_first
from anaphor.evaluation.metric import Counted

log = logging.getLogger(__name__)


def load_pretrained(load: Callable[[bool], Loaded], metric: str, model: str) -> Loaded:
    try:
        return cache_first(load)
    except Exception as error:  # the hub, the unpickler and each model class raise their own kinds
        reason = str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
        raise AnaphorError(
            f"{metric}'s model '{model}' cannot be loaded ({reason})",
            "Check its name and the network, or name a folder that holds it",
        ) from error


def cased(texts: Sequence[str], lowercase: bool) -> list[str]:
    return [text.lower() for text in texts] if lowercase else list(texts)


def count_scores(
    scores: ArrayLike, truncated: int, limit: int, metric: str, model: str, settings: str
) -> Counted:
    """Count [score, 1] for each segment, and report the segments that were over `limit`."""
    column = np.asarray(scores, np.float64)
    if not np.isfinite(column).all():
        raise AnaphorError(
            f"{metric}'s model '{model}' gives scores that are not finite", "Fetch it again"
        )
    if truncated:
        log.warning(
            "%d of %d segments are over %s's limit of %d subwords; only their start is scored",
            *(truncated, len(column), metric, limit),
        )
    name = "/".join(Path(model).parts[-2:])  # a hub name stays whole, a long path does not
    return Counted.of_values(column, f"model:{name}|{settings}|truncated:{truncated}")
