"""How an `s2e` model is built and trained."""

from dataclasses import dataclass

from anaphor.core.errors import AnaphorError
from anaphor.core.settings import Section


@dataclass(frozen=True)
class S2ESettings(Section):
    """The defaults train on a CPU. With a GPU, keep every layer and train the encoder too."""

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
        self._at_least(1, "encoder_layers", "epochs", "max_span")
        self._at_least(0, "encoder_learning_rate")
        self._at_least(1e-12, "learning_rate")
        self._fractions("dropout")
        if self.width < 2 or self.width % 2:
            raise AnaphorError(f"width is {self.width}", "Give an even number, 2 or more")
