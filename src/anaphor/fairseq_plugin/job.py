"""One run of `fairseq-train`: what it trains on, and how far it has come."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from anaphor.core.formats import Record
from anaphor.core.settings import TrainingSettings
from anaphor.data.batching import planned_updates
from anaphor.data.windows import WindowSet
from anaphor.model.transformer import Blueprint
from anaphor.model.weights import Tensors

BEST_FILE = "best.safetensors"
HISTORY_FILE = "metrics.jsonl"


@dataclass(frozen=True)
class Job:
    """`folder` gets fairseq's checkpoints, the validations and the best weights."""

    blueprint: Blueprint
    start: Tensors
    train: WindowSet
    valid: WindowSet
    settings: TrainingSettings
    seed: int
    folder: Path

    @property
    def updates(self) -> int:
        """How many updates the settings allow."""
        return planned_updates(self.train, self.settings, self.seed)

    @property
    def history_file(self) -> Path:
        return self.folder / HISTORY_FILE

    @property
    def best_file(self) -> Path:
        return self.folder / BEST_FILE


def validations_since_best(history: Sequence[Record], term: str) -> int:
    """Return how many validations have followed the one where a term of the loss was lowest."""
    losses = [record["valid"][term] for record in history]
    return len(losses) - 1 - losses.index(min(losses))


def out_of_patience(history: Sequence[Record], patience: int | None) -> bool:
    """Any term that improves renews the patience, as in the native engine."""
    terms = history[-1]["valid"] if history else {}
    stale = min((validations_since_best(history, term) for term in terms), default=0)
    return stale >= (patience or math.inf)
