"""Models with seeded random weights on the benchmarks' text."""

from __future__ import annotations

import math
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import ClassVar

import torch

from anaphor.bench.workload import SEED
from anaphor.core.settings import (
    BackboneSettings,
    CoreferenceSettings,
    Execution,
    ModelSettings,
    TrainingSettings,
    Tuning,
    WindowSettings,
)
from anaphor.data.arrays import Arrays
from anaphor.data.windows import WindowSet
from anaphor.model.architecture import PLAIN, Architecture
from anaphor.model.separator import add_separator_inputs
from anaphor.model.transformer import Blueprint, Transformer
from anaphor.model.tuning import tuned
from anaphor.systems.registry import SYSTEMS
from anaphor.training.loop import Trainer
from gpu_node.bundle import WINDOW, Bundle

TINY_MODEL = ModelSettings(1, 1, width=16, heads=2, feed_forward=32, dropout=0)
_MAX_SPAN = 10


@dataclass(frozen=True)
class Run:
    """Text, a network and settings, from which a check or benchmark makes its trainers."""

    text: Arrays
    mentions: Arrays
    vocabulary: int
    model: ModelSettings = field(default_factory=ModelSettings)
    training: TrainingSettings = field(default_factory=TrainingSettings)
    coreference: CoreferenceSettings = field(default_factory=CoreferenceSettings)
    system: str = "base-doc"
    sentence_aware: bool = False
    architecture: Architecture = PLAIN
    tuning: Tuning | None = None  # as if the weights were pretrained
    device: str = "cuda"  # the one under test
    _tunings: ClassVar = ExitStack()  # they last as long as the process

    @classmethod
    def on(cls, bundle: Bundle, model: ModelSettings, training: TrainingSettings) -> Run:
        vocabulary = math.ceil(bundle.bench_vocabulary / 8) * 8  # as in the other benchmarks
        return cls(bundle.text("bench"), bundle.mentions("bench"), vocabulary, model, training)

    @property
    def is_on_gpu(self) -> bool:
        return self.device.startswith("cuda")

    def tiny(self) -> Run:
        """The same work, at a size that a CPU does in seconds."""
        model = replace(TINY_MODEL, norm=self.model.norm)
        small = replace(self, model=model, coreference=replace(self.coreference, hidden=8))
        return small.changed(updates=6, validate_every=4, batch_tokens=200, batch_windows=2)

    def changed(self, **training: object) -> Run:
        return replace(self, training=replace(self.training, **training))  # type: ignore[arg-type]

    def windows(self) -> WindowSet:
        system = SYSTEMS[self.system]
        if system.offsets:
            window = WindowSettings(system.offsets[-1] + 3, ahead=system.offsets[-1])
            return WindowSet(self.text, None, window, whole_target=False, offsets=system.offsets)
        mentions = self.mentions if system.explains_clusters or system.clusters == "input" else None
        return WindowSet(self.text, mentions, WindowSettings(WINDOW), limit_target=True)

    def network(self, device: str) -> Transformer:
        system, sizes = SYSTEMS[self.system], (self.vocabulary, self.vocabulary)
        torch.manual_seed(SEED)
        blueprint = Blueprint(*sizes, self.model, self.coreference, _MAX_SPAN, system.offsets)
        blueprint = replace(
            blueprint, architecture=self.architecture, sentence_aware=self.sentence_aware
        )
        model = system.build(blueprint)
        if self.tuning:
            add_separator_inputs(model)
            settings = BackboneSettings("random", self.tuning)
            self._tunings.enter_context(tuned(model, settings, not self.sentence_aware))
        return model.to(device)

    def trainer(self, device: str, execution: Execution, folder: Path) -> Trainer:
        windows = self.windows()
        valid = windows.select(windows.within_limit[: self.training.batch_windows or 32])
        given = windows, valid, self.training, SEED, folder
        return Trainer(self.network(device), *given, {}, execution=execution)
