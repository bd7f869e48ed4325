"""The sections of an experiment, which docs/experiments.md explains. Defaults follow Vu et al.

They are plain dataclasses, so that every environment can hold them. The pipeline checks their
types with pydantic; their ranges are checked here.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import ClassVar, Literal

from anaphor.core.errors import AnaphorError

Casing = Literal["keep", "truecase", "lowercase"]
Scope = Literal["window", "document"]
TrainingEngine = Literal["native", "fairseq"]
Tuning = Literal["full", "lora", "frozen"]
FrozenTranslator = Literal["base-doc", "base-doc-negatives"]
Mode = Literal["window", "prefix"]
Precision = Literal["fp32", "bf16", "int8"]
Execution = Literal["eager", "graphs", "compiled"]
CaseKind = Literal["gender", "register", "term"]

# A head that makes under this share of its annotator's links is dead (docs/tables-and-report.md).
LEAST_LINK_SHARE = 0.05
_FARTHEST_OFFSET = 32


class Section:
    __pydantic_config__: ClassVar = {"extra": "forbid", "allow_inf_nan": False}

    def _at_least(self, least: float, *names: str) -> None:
        for name in names:
            value = getattr(self, name)
            if value is not None and value < least:
                raise AnaphorError(f"{name} is {value}", f"Give {least} or more")

    def _fractions(self, *names: str) -> None:
        for name in names:
            value = getattr(self, name)
            if value is not None and not 0 <= value < 1:
                raise AnaphorError(f"{name} is {value}", "Give a number from 0 to just under 1")


@dataclass(frozen=True)
class SubwordSettings(Section):
    merges: int = 32_000
    joint: bool = True
    casing: Casing = "keep"

    def __post_init__(self) -> None:
        self._at_least(0, "merges")


@dataclass(frozen=True)
class WindowSettings(Section):
    size: int = 4
    stride: int = 1
    max_tokens: int = 512
    ahead: int = 0
    sentence_aware: bool = False

    def __post_init__(self) -> None:
        self._at_least(1, "size", "stride")
        self._at_least(0, "ahead")
        self._at_least(self.size + 1, "max_tokens")
        if self.stride > self.size:
            raise AnaphorError(
                f"a stride of {self.stride} would skip sentences between windows of {self.size}",
                "Give a stride no larger than the size",
            )
        if self.ahead >= self.size:
            raise AnaphorError(
                f"a window of {self.size} has no room for {self.ahead} sentences ahead",
                "Raise the size, which counts the translated sentence too",
            )

    @property
    def back(self) -> int:
        """How many of a window's sentences come before the one that is translated."""
        return self.size - 1 - self.ahead


@dataclass(frozen=True)
class HanSettings(Section):
    offsets: tuple[int, ...] | None = None

    def __post_init__(self) -> None:
        if self.offsets is not None and not (self.offsets and all(self.offsets)):
            raise AnaphorError(
                f"{list(self.offsets)} names no context, or the sentence itself",
                "Count from the translated sentence: -1 is the one before, and 1 the next",
            )
        if max(map(abs, self.offsets or [0])) > _FARTHEST_OFFSET:
            raise AnaphorError("an offset is too far", f"Stay within {_FARTHEST_OFFSET} sentences")


@dataclass(frozen=True)
class AnnotationSettings(Section):
    annotator: str = "rules"
    path: str | None = None
    scope: Scope = "window"
    max_clusters: int = 20
    max_span: int = 10
    shards: int = 1
    prune: float = 0.0

    def __post_init__(self) -> None:
        self._fractions("prune")
        self._at_least(1, "max_clusters", "max_span", "shards")


@dataclass(frozen=True)
class ModelSettings(Section):
    encoder_layers: int = 6
    decoder_layers: int = 6
    width: int = 512
    heads: int = 8
    feed_forward: int = 2048
    dropout: float = 0.1
    attention_dropout: float = 0.0
    activation_dropout: float = 0.0
    norm: Literal["post", "pre"] = "post"
    tie_embeddings: Literal["all", "decoder", "none"] = "decoder"

    def __post_init__(self) -> None:
        self._at_least(1, "encoder_layers", "decoder_layers", "heads", "feed_forward")
        self._at_least(4, "width")
        self._fractions("dropout", "attention_dropout", "activation_dropout")
        if self.width % self.heads or self.width % 2:
            raise AnaphorError(
                f"a width of {self.width} does not suit {self.heads} heads",
                "Give an even width that is a multiple of the number of heads",
            )

    def dropouts_on(self, shape: ModelSettings) -> ModelSettings:
        """Return `shape` with these dropout rates."""
        return replace(
            shape,
            dropout=self.dropout,
            attention_dropout=self.attention_dropout,
            activation_dropout=self.activation_dropout,
        )


@dataclass(frozen=True)
class BackboneSettings(Section):
    name: str
    tuning: Tuning = "full"
    rank: int = 16

    def __post_init__(self) -> None:
        self._at_least(1, "rank")
        if not self.name.strip():
            raise AnaphorError("the name is empty", "Give a name on the hub, or a folder")


@dataclass(frozen=True)
class CoreferenceSettings(Section):
    alpha: float = 4.0
    hidden: int = 512
    dropout: float = 0.3
    keep_ratio: float = 0.4
    # These three are ours. Without them, a head can learn to link nothing.
    mention_weight: float = 1.0
    keep_gold: bool = True
    frozen_updates: int | None = None  # by default, 150 to 600 if the translator is trained

    def __post_init__(self) -> None:
        self._at_least(0, "alpha", "mention_weight", "frozen_updates")
        self._at_least(1, "hidden")
        self._at_least(0.001, "keep_ratio")
        self._fractions("dropout", "keep_ratio")


PAPER_HEAD = CoreferenceSettings(mention_weight=0.0, keep_gold=False)


@dataclass(frozen=True)
class NegativeSettings(Section):
    table: str | None = None
    weight: float = 5.0
    share: float = 0.25

    def __post_init__(self) -> None:
        self._at_least(0, "weight")
        self._fractions("share")


@dataclass(frozen=True)
class CaseSettings(Section):
    kinds: tuple[CaseKind, ...] = ("gender", "register", "term")
    weight: float = 1.0
    repeat: int = 1

    def __post_init__(self) -> None:
        self._at_least(0, "weight")
        self._at_least(1, "repeat")


@dataclass(frozen=True)
class AlignedSettings(Section):
    hidden: int = 16
    dropout: float = 0.1
    translator: FrozenTranslator | None = None
    seed: int | None = None
    updates: int = 800
    learning_rate: float = 2e-3

    def __post_init__(self) -> None:
        self._at_least(1, "hidden", "updates")
        self._at_least(0, "seed", "learning_rate")
        self._fractions("dropout")


@dataclass(frozen=True)
class TrainingSettings(Section):
    updates: int = 100_000
    epochs: int | None = None
    batch_tokens: int = 4096
    batch_windows: int | None = None
    accumulate: int = 1
    learning_rate: float = 7e-5
    warmup: int = 4000
    schedule: Literal["inverse-sqrt", "linear", "constant"] = "inverse-sqrt"
    label_smoothing: float = 0.1
    weight_decay: float = 0.0
    clip_norm: float | None = None
    validate_every: int = 1000
    patience: int | None = None
    precision: Literal["auto", "fp32", "tf32", "bf16", "fp16"] = "auto"
    dropout: float | None = None
    context_discount: float | None = None
    coword_dropout: float = 0.0
    adam_beta2: float | None = None

    def __post_init__(self) -> None:
        self._at_least(1, "updates", "epochs", "batch_tokens", "batch_windows", "accumulate")
        self._at_least(1, "warmup", "validate_every", "patience")
        self._at_least(0, "learning_rate", "weight_decay", "clip_norm")
        self._at_least(0, "context_discount")
        self._fractions("label_smoothing", "dropout", "coword_dropout", "adam_beta2")

    @property
    def betas(self) -> tuple[float, float]:
        """Adam's decay rates, which by default are those of Vaswani et al."""
        return 0.9, 0.98 if self.adam_beta2 is None else self.adam_beta2


@dataclass(frozen=True)
class DecodingSettings(Section):
    beam: int = 5
    length_penalty: float = 1.0
    max_length_ratio: float = 3.0
    max_length_extra: int = 10
    offsets: tuple[int, ...] | None = None
    mode: Mode = "window"
    rescore_every: int | None = None
    max_tokens: int | None = None
    early_stopping: bool = False

    def __post_init__(self) -> None:
        self._at_least(1, "beam", "max_length_extra", "rescore_every", "max_tokens")
        self._at_least(0, "length_penalty", "max_length_ratio")
