"""What two spans have in common: their distance, their words and their meaning."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from anaphor.model.span_scorer import Links

_HIDDEN = 32
_DISTANCE_STEPS = 20
_LIKENESSES = 10


class PairScorer(nn.Module):
    """A small network, because the features interact: a pronoun wants a near antecedent, and a
    name wants the same name at any distance."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.anaphor = nn.Linear(3 * width, _HIDDEN + _DISTANCE_STEPS)
        self.antecedent = nn.Linear(3 * width, _HIDDEN)
        self.likeness = nn.Linear(_LIKENESSES + 1, _HIDDEN, bias=False)
        self.output = nn.Linear(_HIDDEN, 1)
        nn.init.normal_(self.likeness.weight)
        nn.init.normal_(self.anaphor.weight, std=0.01)
        nn.init.normal_(self.antecedent.weight, std=0.01)

    def forward(
        self, links: Links, texts: Sequence[Sequence[str]], encoded: Tensor, states: Tensor
    ) -> Tensor:
        """Return [batch, span, antecedent] scores.

        encoded: [batch, word, encoder width], the encoder's own states.
        states:  [batch, word, width], the head's.
        """
        starts, ends = links.starts, links.ends
        positions = torch.arange(states.size(1), device=states.device)
        covers = ((starts[..., None] <= positions) & (positions < ends[..., None])).float()

        spans = torch.cat(_first_last_mean(states, links, covers), dim=-1)
        anaphor, by_distance = self.anaphor(spans).split([_HIDDEN, _DISTANCE_STEPS], dim=-1)
        gap = starts[:, :, None] - ends[:, None, :]
        log_distance = (gap.clamp(min=0) + 1).log2()
        steps = torch.where(gap < 0, 0, 1 + (1.7 * log_distance).long())

        likeness = [
            *_same_words(_word_ids(texts).to(states.device), links, covers),
            *(_cosines(part) for part in _first_last_mean(encoded, links, covers)),
            (gap < 0).float(),
            (ends[:, :, None] == ends[:, None, :]).float(),
            log_distance / 5 - 1,
        ]
        hidden = self.likeness(torch.stack(likeness, dim=-1))
        hidden = (hidden + anaphor[:, :, None] + self.antecedent(spans)[:, None, :]).relu_()
        distance = by_distance.gather(2, steps.clamp(max=_DISTANCE_STEPS - 1))
        return self.output(hidden).squeeze(-1) + distance


def _first_last_mean(states: Tensor, links: Links, covers: Tensor) -> list[Tensor]:
    """Return three views [batch, span, width] of each span. covers: [batch, span, word]."""
    rows = torch.arange(len(states), device=states.device)[:, None]
    mean = covers @ states / covers.sum(-1, keepdim=True)
    return [states[rows, links.starts], states[rows, links.ends - 1], mean]


def _cosines(spans: Tensor) -> Tensor:
    unit = nn.functional.normalize(spans, dim=-1)
    return 2 * unit @ unit.transpose(1, 2)


def _word_ids(texts: Sequence[Sequence[str]]) -> Tensor:
    """Return [batch, word], numbering each text's distinct words without regard to case."""
    rows = []
    for text in texts:
        ids: dict[str, int] = {}
        rows.append(torch.tensor([ids.setdefault(word.casefold(), len(ids)) for word in text]))
    return pad_sequence(rows, batch_first=True)


def _same_words(ids: Tensor, links: Links, covers: Tensor) -> list[Tensor]:
    """Return five [batch, span, span] measures: the same first word, the same last word, the share
    of each span's words that the other has, and whether both shares are whole."""
    first, last = ids.gather(1, links.starts), ids.gather(1, links.ends - 1)
    bags = covers.new_zeros(*covers.shape[:2], int(ids.max()) + 1)
    bags = bags.scatter_add_(2, ids[:, None, :].expand_as(covers), covers).clamp_(max=1)
    share = bags @ bags.transpose(1, 2) / bags.sum(-1, keepdim=True)
    return [
        (first[:, :, None] == first[:, None, :]).float(),
        (last[:, :, None] == last[:, None, :]).float(),
        share,
        share.transpose(1, 2),
        ((share == 1) & (share.transpose(1, 2) == 1)).float(),
    ]
