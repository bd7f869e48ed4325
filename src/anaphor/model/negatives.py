"""Negatives: copies of a batch's references in which one pronoun contradicts its antecedent."""

from __future__ import annotations

from dataclasses import dataclass

import torch
from torch import Tensor, nn


@dataclass(frozen=True)
class Negatives:
    """
    rows:    [negative] the batch's row that each one is a copy of.
    tgt:     [negative, token] the whole window, padded.
    places:  [negative, token] the reference's position that each token stands for.
    first:   [negative] the first position at which it differs.
    weights: [negative] how much each one counts.
    """

    rows: Tensor
    tgt: Tensor
    places: Tensor
    first: Tensor
    weights: Tensor

    def to(self, device: torch.device) -> Negatives:
        return Negatives(*(each.to(device) for each in vars(self).values()))


def contrastive_loss(margins: Tensor, weights: Tensor) -> Tensor:
    """Return the weighted sum of softplus(−margin), for the reference's leads [negative]."""
    return (weights * nn.functional.softplus(-margins.float())).sum()
