"""The settings that one training job reads, and no others."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch

from anaphor.core.errors import AnaphorError
from anaphor.core.settings import (
    AlignedSettings,
    BackboneSettings,
    CoreferenceSettings,
    DecodingSettings,
    Engine,
    ModelSettings,
    NegativeSettings,
    TrainingSettings,
    WindowSettings,
)
from anaphor.data.arrays import Arrays, join_chunks, read_arrays
from anaphor.data.negatives import ContrastedWindows
from anaphor.data.subsampling import prune_mentions, sample_windows
from anaphor.data.windows import WindowSet
from anaphor.model.architecture import PLAIN
from anaphor.model.pretrained.shapes import stored_shape
from anaphor.model.separator import add_separator_inputs
from anaphor.model.transformer import Blueprint, Transformer
from anaphor.model.weights import WEIGHTS, load_tensors, set_weights
from anaphor.systems import SYSTEMS
from anaphor.systems.system import System
from anaphor.text.subwords import Vocabulary


@dataclass(frozen=True)
class Recipe:
    """What a system does not read is left at a fixed value, so changing it retrains nothing."""

    system: str
    seed: int
    window: WindowSettings
    model: ModelSettings
    coreference: CoreferenceSettings
    max_span: int
    training: TrainingSettings
    offsets: tuple[int, ...] = ()
    prune: float = 0.0
    sample: float | None = None
    engine: Engine = "native"
    backbone: BackboneSettings | None = None  # its shape is stored with its subwords
    negatives: NegativeSettings | None = None
    aligned: AlignedSettings | None = None

    @property
    def frozen_translator(self) -> str | None:
        """The system whose finished model an aligned head is trained on, if it is trained alone."""
        return self.aligned.translator if self.aligned else None

    def build(self, vocabulary: Vocabulary) -> Transformer:
        sizes = len(vocabulary.src), len(vocabulary.tgt)
        if reason := why_unsuited(SYSTEMS[self.system], vocabulary.backbone is not None):
            raise AnaphorError(reason, "Choose another system, or change `backbone`")
        model, architecture = self.model, PLAIN
        if vocabulary.backbone:
            model, architecture = stored_shape(vocabulary.backbone, self.model)
        blueprint = Blueprint(
            *sizes,
            model,
            self.coreference,
            self.max_span,
            self.offsets,
            architecture,
            self.window.sentence_aware,
            self.aligned or AlignedSettings(),
            self.negatives or NegativeSettings(),
        )
        network = SYSTEMS[self.system].build(blueprint)
        if vocabulary.backbone:
            add_separator_inputs(network)
        return network

    def load(
        self, vocabulary: Vocabulary, weights: str | Path, device: torch.device
    ) -> Transformer:
        model = self.build(vocabulary)
        set_weights(model, load_tensors(weights, WEIGHTS)[0])
        return model.to(device).eval()

    def windows(
        self,
        text: Arrays,
        mentions: Arrays | None,
        *,
        training: bool = False,
        decoding: DecodingSettings | None = None,
    ) -> WindowSet:
        """Return a split as this run reads it. `decoding` can leave it less of its context."""
        offsets, limit = (decoding.offsets, decoding.max_tokens) if decoding else (None, None)
        self.check_offsets(offsets)
        return WindowSet(
            text,
            prune_mentions(mentions, self.prune, self.seed)
            if mentions and self.prune
            else mentions,
            replace(self.window, max_tokens=max(limit, self.window.size + 1))
            if limit
            else self.window,
            limit_target=training,
            whole_target=SYSTEMS[self.system].translates_context,
            offsets=(self.offsets if offsets is None else offsets) if self.offsets else None,
        )

    def examples(self, train: WindowSet) -> WindowSet:
        """Return what this run trains on, given the training set's windows."""
        train = sample_windows(train, self.sample, self.seed) if self.sample else train
        widen = SYSTEMS[self.system].examples
        return widen(train) if widen else train

    def training_sets(self, files: Mapping[str, str]) -> tuple[WindowSet, WindowSet]:
        """Open `train_text` and `valid_text`, with `train_mentions` and so on if they are named."""

        def windows(split: str) -> WindowSet:
            mentions = files.get(f"{split}_mentions")
            text = read_arrays(files[f"{split}_text"])
            return self.windows(text, read_arrays(mentions) if mentions else None, training=True)

        if not self.negatives:
            return self.examples(windows("train")), windows("valid")
        # The extra text only gives negatives, and has no say in which weights are kept.
        train, own = self.contrasted(files, "train"), np.arange(len(windows("train")))
        valid = ContrastedWindows(windows("valid"), read_arrays(files["valid_negatives"]))
        return train.enriched(own, self.negatives.share, self.seed), valid

    def contrasted(self, files: Mapping[str, str], split: str) -> ContrastedWindows:
        """Open a split's `text`, `mentions` and `negatives`, and after them any extra ones."""
        parts = [part for part in (split, f"extra_{split}") if f"{part}_text" in files]
        text, mentions, negatives = (
            join_chunks([read_arrays(files[f"{part}_{kind}"]) for part in parts])
            for kind in ("text", "mentions", "negatives")
        )
        return ContrastedWindows(self.windows(text, mentions, training=True), negatives)

    def check_offsets(self, offsets: Sequence[int] | None) -> None:
        if self.offsets and not {*(offsets or ())} <= {*self.offsets}:
            raise AnaphorError(
                f"'{self.system}' is trained with the offsets {list(self.offsets)}, "
                f"and cannot decode with {list(offsets or ())}",
                "Give decoding.offsets some of those, or none",
            )


def why_unsuited(system: System, has_backbone: bool) -> str | None:
    if has_backbone and not system.on_backbone:
        return f"{system.label} cannot be built on a pretrained backbone"
    return None if has_backbone or system.trains else "the experiment names no backbone"
