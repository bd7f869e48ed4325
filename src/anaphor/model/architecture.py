"""The ways in which pretrained encoder-decoders depart from the papers' Transformer."""

from dataclasses import dataclass
from typing import Literal

from anaphor.core.symbols import EOS

Activation = Literal["relu", "gelu", "gelu-tanh", "swish"]
Positions = Literal["fairseq", "marian", "learned", "relative"]


@dataclass(frozen=True)
class Architecture:
    """The defaults are the papers'. Sizes, dropout and the place of norms are `ModelSettings`."""

    activation: Activation = "relu"
    gated: bool = False  # the feed-forward's first layer gives [activated; linear], to multiply
    rms_norm: bool = False
    norm_epsilon: float = 1e-5
    biases: bool = True
    head_width: int | None = None  # if it is not width / heads
    scales_attention: bool = True  # by 1 / sqrt(head width)

    positions: Positions = "fairseq"
    max_positions: int = 0  # of learned ones
    buckets: int = 32  # of relative ones
    farthest: int = 128  # relative positions beyond this share the last bucket

    scales_embeddings: bool = True  # by sqrt(width)
    embedding_norm: bool = False
    scales_output: bool = False  # by 1 / sqrt(width), before the output layer
    output_bias: bool = False

    # Ids that frame every window: a task's prompt, or language codes. The suffix follows EOS.
    src_prefix: tuple[int, ...] = ()
    src_suffix: tuple[int, ...] = ()
    tgt_prefix: tuple[int, ...] = (EOS,)

    @property
    def src_frame(self) -> tuple[int, int]:
        """How many ids stand before the source, and how many after it."""
        return len(self.src_prefix), len(self.src_suffix)


PLAIN = Architecture()
