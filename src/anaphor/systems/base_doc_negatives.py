"""Base Doc that learns from the aligned head's negatives itself. It is the control for that head:
what the negatives give with no head at all."""

import torch

from anaphor.data.batch import Batch
from anaphor.model.aligned_head import contrastive_loss
from anaphor.model.transformer import Blueprint, Losses, Transformer


class ContrastedTransformer(Transformer):
    """Base Doc, with a contrastive term in its loss and no further parameter."""

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__(blueprint)
        self.contrast = blueprint.negatives.weight

    def losses(self, batch: Batch, label_smoothing: float) -> Losses:
        """Where a negative first differs, the reference's token must have the higher logit. Up to
        there the two share their states, so this needs no second pass."""
        decoded = self.decode(batch, self.encode(batch))
        translation = self.translation_loss(batch, decoded, label_smoothing)
        contrast = translation.new_zeros(())
        if negatives := batch.negatives:
            fork = negatives.rows, negatives.first
            wrong = negatives.tgt.gather(1, negatives.first[:, None])[:, 0]
            pair = self.logits_of(decoded[fork], torch.stack([batch.tgt[fork], wrong], 1))
            contrast = contrastive_loss(pair[:, 0] - pair[:, 1], negatives.weights)
        terms = {"translation": translation, "contrast": contrast}
        return Losses(translation + self.contrast * contrast, terms)
