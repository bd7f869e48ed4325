"""How an `s2e` model is built and trained."""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar

from anaphor.core.errors import AnaphorError


@dataclass(frozen=True)
class S2ESettings:
    """The defaults train on a CPU. With a GPU, keep every layer and train the encoder too."""

    __pydantic_config__: ClassVar[dict[str, str]] = {"extra": "forbid"}

    lang: str = "en"
    encoder: str = "FacebookAI/roberta-base"  # a name on the Hugging Face hub, or a folder
    encoder_layers: int | None = 8  # how many to keep, from the bottom; None keeps all
    encoder_learning_rate: float = 0.0  # 0 freezes the encoder, which then runs only once
    learning_rate: float = 1e-3
    epochs: int = 8
    width: int = 256
    dropout: float = 0.3
    max_span: int = 20  # words in the longest mention
    seed: int = 1

    def __post_init__(self) -> None:
        layers = self.encoder_layers
        for name, wanted, holds in (
            ("encoder_layers", "at least 1, or null for all", layers is None or layers >= 1),
            ("encoder_learning_rate", "at least 0", self.encoder_learning_rate >= 0),
            ("learning_rate", "above 0", self.learning_rate > 0),
            ("epochs", "at least 1", self.epochs >= 1),
            ("width", "even and at least 2", self.width >= 2 and self.width % 2 == 0),
            ("dropout", "at least 0 and below 1", 0 <= self.dropout < 1),
            ("max_span", "at least 1", self.max_span >= 1),
        ):
            if not holds:
                value = getattr(self, name)
                raise AnaphorError(f"the s2e setting {name} is {value}", f"Make it {wanted}")
