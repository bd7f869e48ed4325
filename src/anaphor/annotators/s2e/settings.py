"""How an `s2e` model is built and trained."""

from dataclasses import dataclass

from anaphor.core.errors import AnaphorError
from anaphor.core.settings import Section, at_least, fraction


@dataclass(frozen=True)
class S2ESettings(Section):
    """The defaults train on a CPU. With a GPU, keep every layer and train the encoder too."""

    lang: str = "en"
    encoder: str = "FacebookAI/roberta-base"  # a name on the Hugging Face hub, or a folder
    encoder_layers: int | None = at_least(1, default=8)  # the lowest are kept, or all for None
    encoder_learning_rate: float = at_least(0, default=0.0)  # at 0 the encoder runs only once
    learning_rate: float = at_least(1e-12, default=1e-3)
    epochs: int = at_least(1, default=8)
    width: int = 256
    dropout: float = fraction(default=0.3)
    max_span: int = at_least(1, default=20)  # words in the longest mention
    seed: int = 1

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.width < 2 or self.width % 2:
            raise AnaphorError(f"width is {self.width}", "Give an even number, 2 or more")
