"""The sections of an experiment, which docs/experiments.md explains. Defaults follow Vu et al.

They are plain dataclasses, so that every environment can hold them. The pipeline checks their
types with pydantic; their ranges are checked here.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, field, fields, replace
from typing import Any, ClassVar, Literal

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


def at_least(least: float, *, default: float | None) -> Any:
    """Declare a number of a `Section` that has a lower bound."""
    return field(default=default, metadata={"range": (least, math.inf, f"Give {least} or more")})


def fraction(*, least: float = 0, default: float | None) -> Any:
    """Declare a number of a `Section` that lies under 1."""
    cure = f"Give a number from {least} to just under 1"
    return field(default=default, metadata={"range": (least, 1, cure)})


@dataclass(frozen=True)
class Section:
    """Refuses unknown keys, and numbers outside their declared ranges."""

    __pydantic_config__: ClassVar[dict[str, Any]] = {"extra": "forbid", "allow_inf_nan": False}

    def __post_init__(self) -> None:
        for setting in fields(self):
            if setting.metadata and (value := getattr(self, setting.name)) is not None:
                least, bound, cure = setting.metadata["range"]
                if not least <= value < bound:
                    raise AnaphorError(f"{setting.name} is {value}", cure)


@dataclass(frozen=True)
class SubwordSettings(Section):
    merges: int = at_least(0, default=32_000)
    joint: bool = True
    casing: Casing = "keep"


@dataclass(frozen=True)
class WindowSettings(Section):
    size: int = at_least(1, default=4)
    stride: int = at_least(1, default=1)
    max_tokens: int = 512
    ahead: int = at_least(0, default=0)
    sentence_aware: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.max_tokens <= self.size:
            raise AnaphorError(f"max_tokens is {self.max_tokens}", f"Give {self.size + 1} or more")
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
    max_clusters: int = at_least(1, default=20)
    max_span: int = at_least(1, default=10)
    shards: int = at_least(1, default=1)
    prune: float = fraction(default=0.0)


@dataclass(frozen=True)
class ModelSettings(Section):
    encoder_layers: int = at_least(1, default=6)
    decoder_layers: int = at_least(1, default=6)
    width: int = at_least(4, default=512)
    heads: int = at_least(1, default=8)
    feed_forward: int = at_least(1, default=2048)
    dropout: float = fraction(default=0.1)
    attention_dropout: float = fraction(default=0.0)
    activation_dropout: float = fraction(default=0.0)
    norm: Literal["post", "pre"] = "post"
    tie_embeddings: Literal["all", "decoder", "none"] = "decoder"

    def __post_init__(self) -> None:
        super().__post_init__()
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
    rank: int = at_least(1, default=16)

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.name.strip():
            raise AnaphorError("the name is empty", "Give a name on the hub, or a folder")


@dataclass(frozen=True)
class CoreferenceSettings(Section):
    alpha: float = at_least(0, default=4.0)
    hidden: int = at_least(1, default=512)
    dropout: float = fraction(default=0.3)
    keep_ratio: float = fraction(least=0.001, default=0.4)
    # These three are ours. Without them, a head can learn to link nothing.
    mention_weight: float = at_least(0, default=1.0)
    keep_gold: bool = True
    # By default, 150 to 600 if the translator is trained.
    frozen_updates: int | None = at_least(0, default=None)


PAPER_HEAD = CoreferenceSettings(mention_weight=0.0, keep_gold=False)


@dataclass(frozen=True)
class NegativeSettings(Section):
    table: str | None = None
    weight: float = at_least(0, default=5.0)
    share: float = fraction(default=0.25)
    ordinary: bool | None = None  # of unlinked pronouns too, and as often as the text has them


@dataclass(frozen=True)
class CaseSettings(Section):
    kinds: tuple[CaseKind, ...] = ("gender", "register", "term")
    weight: float = at_least(0, default=1.0)
    repeat: int = at_least(1, default=1)


@dataclass(frozen=True)
class AlignedSettings(Section):
    hidden: int = at_least(1, default=16)
    dropout: float = fraction(default=0.1)
    translator: FrozenTranslator | None = None
    seed: int | None = at_least(0, default=None)
    updates: int = at_least(1, default=800)
    learning_rate: float = at_least(0, default=2e-3)


@dataclass(frozen=True)
class TrainingSettings(Section):
    updates: int = at_least(1, default=100_000)
    epochs: int | None = at_least(1, default=None)
    batch_tokens: int = at_least(1, default=4096)
    batch_windows: int | None = at_least(1, default=None)
    accumulate: int = at_least(1, default=1)
    learning_rate: float = at_least(0, default=7e-5)
    warmup: int = at_least(1, default=4000)
    schedule: Literal["inverse-sqrt", "linear", "constant"] = "inverse-sqrt"
    label_smoothing: float = fraction(default=0.1)
    weight_decay: float = at_least(0, default=0.0)
    clip_norm: float | None = at_least(0, default=None)
    validate_every: int = at_least(1, default=1000)
    patience: int | None = at_least(1, default=None)
    precision: Literal["auto", "fp32", "tf32", "bf16", "fp16"] = "auto"
    dropout: float | None = fraction(default=None)
    context_discount: float | None = at_least(0, default=None)
    coword_dropout: float = fraction(default=0.0)
    adam_beta2: float | None = fraction(default=None)

    @property
    def betas(self) -> tuple[float, float]:
        """Adam's decay rates, which by default are those of Vaswani et al."""
        return 0.9, 0.98 if self.adam_beta2 is None else self.adam_beta2


@dataclass(frozen=True)
class DecodingSettings(Section):
    beam: int = at_least(1, default=5)
    length_penalty: float = at_least(0, default=1.0)
    max_length_ratio: float = at_least(0, default=3.0)
    max_length_extra: int = at_least(1, default=10)
    offsets: tuple[int, ...] | None = None
    mode: Mode = "window"
    rescore_every: int | None = at_least(1, default=None)
    max_tokens: int | None = at_least(1, default=None)
    early_stopping: bool = False
