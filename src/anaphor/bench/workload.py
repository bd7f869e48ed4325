"""What all sides of a benchmark are given: one model, one text and the same batches."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch

from anaphor.core.formats import Record
from anaphor.core.settings import (
    PAPER_HEAD,
    AnnotationSettings,
    DecodingSettings,
    Mode,
    ModelSettings,
    Precision,
    TrainingSettings,
    WindowSettings,
)
from anaphor.core.symbols import RESERVED
from anaphor.data.arrays import Integers, read_arrays
from anaphor.data.batch import Batch
from anaphor.data.windows import WindowSet
from anaphor.model.transformer import Blueprint, Transformer

SEED = 1
TRAINING = TrainingSettings()
# The benchmark's weights never end a sentence, so each is one subword longer than its source.
DECODING = DecodingSettings(max_length_ratio=1, max_length_extra=1)

_ENDING_LOGIT = -30.0


@dataclass(frozen=True)
class Workload:
    """`turns` holds the batches of each turn, as numbers of windows. The first turn warms up."""

    text: str
    vocabulary: int
    window: int
    model: ModelSettings
    weights: str
    device: str
    threads: int
    turns: Sequence[list[list[int]]] = ()
    mentions: str | None = None
    precision: Precision = "fp32"
    mode: Mode = "window"

    @classmethod
    def of(cls, fields: Record) -> Workload:
        """Make a workload again from the JSON in which it reaches a side's process."""
        return cls(**{**fields, "model": ModelSettings(**fields["model"])})

    @property
    def blueprint(self) -> Blueprint:
        sizes, max_span = (self.vocabulary, self.vocabulary), AnnotationSettings().max_span
        return Blueprint(*sizes, self.model, PAPER_HEAD, max_span)

    def windows(self, *, training: bool) -> WindowSet:
        mentions = read_arrays(self.mentions) if self.mentions else None
        settings = WindowSettings(size=self.window)
        return WindowSet(read_arrays(self.text), mentions, settings, limit_target=training)

    def batches(self, turn: int) -> list[Integers]:
        """Return the numbers of the windows in each batch of a turn."""
        return [*map(np.array, self.turns[turn])]

    def built_batches(self, *, training: bool) -> list[list[Batch]]:
        """Return the batches of every turn, for those who are not timed in building them."""
        windows = self.windows(training=training)
        return [[*map(windows.batch, self.batches(turn))] for turn in range(len(self.turns))]


@torch.no_grad()
def forbid_endings(model: Transformer) -> None:
    """Turn one unit of the top state into a bias against the reserved ids, so that a sentence
    ends only where the search makes it. The model must be post-norm."""
    norm, table = model.decoder[-1].around_feed_forward.norm, model.output_embedding.weight
    norm.get_parameter("weight")[0], norm.get_parameter("bias")[0] = 0, -_ENDING_LOGIT
    table[:, 0] = 0
    table[:RESERVED, 0] = -1
