"""The separator of a pretrained model, which has never seen one.

It starts as two tokens that the model knows. It is written as the end token is, and read as a full
stop: a model that reads its end token stops translating. So its input has a vector of its own.
"""

import torch
from torch import Tensor, nn

from anaphor.core.symbols import EOS, SEPARATOR
from anaphor.model.transformer import Transformer

# Added to the separator's logit in a sentence-level model. Label smoothing needs it finite.
NEVER = -100.0

_PACE = 4.0  # an update moves a row by this many learning rates of the table's typical value
_EXTRA_COLUMNS = 8  # one is used; matrix products are faster on a multiple of eight


def input_tables(model: Transformer) -> list[nn.Embedding]:
    """Return the source and target embeddings. A shared table comes once."""
    return [*dict.fromkeys([model.src_embedding, model.tgt_embedding])]


def add_separator_inputs(model: Transformer) -> None:
    """Give each input table the parameter `separator`, which it returns in place of that row."""
    for table in input_tables(model):
        table.separator = nn.Parameter(torch.zeros(table.embedding_dim))
        table.register_forward_hook(_read_separators)


def _read_separators(table: nn.Module, ids: tuple[Tensor], words: Tensor) -> Tensor:
    return torch.where((ids[0] == SEPARATOR)[..., None], table.get_parameter("separator"), words)


@torch.no_grad()
def start_separator(model: Transformer, is_written: bool) -> None:
    """Make it as likely as the end token, or else keep it out of the softmax."""
    assert model.output_bias is not None
    matrix = model.output_embedding.weight
    matrix[SEPARATOR] = matrix[EOS]
    model.output_bias[SEPARATOR] = model.output_bias[EOS] + (0.0 if is_written else NEVER)


class Shift(nn.Module):
    """What one of the separator's vectors has learned. Its table then needs no gradient.

    Adam's steps have the same size for all weights, and T5's embeddings are hundreds of times
    larger than Marian's, so the shift is counted in the table's own unit.
    """

    def __init__(self, table: nn.Embedding) -> None:
        super().__init__()
        weight = table.weight.detach()
        self.unit = _PACE * float(weight.norm(dim=1).median()) / weight.size(1) ** 0.5
        self.steps = nn.Parameter(weight.new_zeros(weight.size(1)))

    def forward(self) -> Tensor:
        """Return the shift, [width]."""
        return self.unit * self.steps

    def as_input(self, _: nn.Module, ids: tuple[Tensor], words: Tensor) -> Tensor:
        """A forward hook of the table: shift the separators among words [..., width]."""
        return words + (ids[0] == SEPARATOR)[..., None] * self()

    def as_output(self, states: Tensor, matrix: Tensor) -> tuple[Tensor, Tensor]:
        """Widen states [..., width] and matrix [vocabulary, width], so that their product has the
        shifted logit and the shift's gradient comes through the states."""
        selector = matrix.new_zeros(len(matrix), _EXTRA_COLUMNS)
        selector[SEPARATOR, 0].fill_(1)  # assigning it would copy it from the CPU
        change = nn.functional.pad(states @ self()[:, None], (0, _EXTRA_COLUMNS - 1))
        return torch.cat([states, change.to(states.dtype)], -1), torch.cat([matrix, selector], 1)
