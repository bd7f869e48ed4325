"""Our coreference head, which reads the target words that were written for each mention.

The paper's head learns to ignore the translation, since the source alone decides its clusters, and
since a decoder's state at a pronoun is the same whichever pronoun it goes on to write. This one is
given the words themselves, and is trained to prefer the reference to a copy with another pronoun.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from anaphor.core.settings import AlignedSettings
from anaphor.core.symbols import PAD
from anaphor.data.batch import NO_CLUSTER, Batch
from anaphor.model.alignment import Wordings
from anaphor.model.span_scorer import antecedent_log_probs
from anaphor.model.speed.dropout import Dropout
from anaphor.model.transformer import Blueprint, Losses, Transformer

_FAINTEST = 1e-6  # keeps the logarithm of a weight finite


class _Subwords(NamedTuple):
    """Ids [...] as their distinct embeddings [subword, width], and `rows` [...] of those."""

    embeddings: Tensor
    rows: Tensor

    def mapped(self, layer: nn.Module) -> Tensor:
        """Return [..., outputs]. The layer sees each distinct subword once."""
        return nn.functional.embedding(self.rows, layer(self.embeddings))


class _MentionReader(nn.Module):
    """Sums up a mention as an anaphor or as an antecedent."""

    def __init__(self, width: int, settings: AlignedSettings) -> None:
        super().__init__()
        self.salience = nn.Linear(width, 1)
        self.written = nn.Linear(width, settings.hidden)
        self.source = nn.Linear(width, settings.hidden)

    def forward(self, src: _Subwords, words: _Subwords, wordings: Wordings) -> Tensor:
        """Return [batch, mention, 2 * hidden].

        Attention is diffuse, so the reader learns which of the written words tell most.
        """
        weights = wordings.weights
        scores = weights.clamp(min=_FAINTEST).log() + words.mapped(self.salience)[..., 0]
        shares = scores.softmax(-1) * (weights > 0)
        written = (shares[..., None] * words.mapped(self.written)).sum(-2)
        source = (src.mapped(self.source) * (wordings.src != PAD)[..., None]).sum(-2)
        return torch.cat([source.tanh(), written], dim=-1)


class AlignedHead(nn.Module):
    """Links each pronoun to one of the annotator's earlier mentions, or to none."""

    def __init__(self, width: int, src_vocabulary: int, settings: AlignedSettings) -> None:
        super().__init__()
        self.dropout = Dropout(settings.dropout)
        self.anaphor, self.antecedent = (_MentionReader(width, settings) for _ in range(2))
        # 1 for the subwords of the pronouns that it has negatives for. Of others it knows nothing.
        self.pronouns = nn.Parameter(torch.zeros(src_vocabulary), requires_grad=False)

    def learn_pronouns(self, subwords: list[int]) -> None:
        """Mark the source subwords of the pronouns that the head is to judge."""
        self.pronouns.data[subwords] = 1

    def judges(self, wordings: Wordings) -> Tensor:
        """Return [batch, mention]: True on the pronouns."""
        known = (self.pronouns[wordings.src] > 0) | (wordings.src == PAD)
        return known.all(-1) & (wordings.clusters != NO_CLUSTER)

    def forward(self, wordings: Wordings, src_table: nn.Module, tgt_table: nn.Module) -> Tensor:
        """Return log p(C | y, x) of the pronouns' links, [batch] (Vu et al., eq. 8-9)."""
        src, words = self._embed(wordings.src, src_table), self._embed(wordings.words, tgt_table)
        anaphors, antecedents = (
            reader(src, words, wordings) for reader in (self.anaphor, self.antecedent)
        )
        pairs = (anaphors @ antecedents.mT).float() * anaphors.size(-1) ** -0.5
        earlier = torch.ones_like(pairs[0], dtype=torch.bool).tril(-1)
        scores = nn.functional.pad(pairs.masked_fill(~earlier, -torch.inf), (1, 0))
        return (antecedent_log_probs(scores, wordings.clusters) * self.judges(wordings)).sum(1)

    def _embed(self, ids: Tensor, table: nn.Module) -> _Subwords:
        distinct, rows = ids.unique(return_inverse=True)
        embeddings = table(distinct)
        return _Subwords(
            self.dropout(nn.functional.layer_norm(embeddings, embeddings.shape[1:])), rows
        )


class AlignedTransformer(Transformer):
    """A Transformer, unchanged, with the aligned head."""

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__(blueprint)
        self.head = AlignedHead(self.width, blueprint.src_vocabulary, blueprint.aligned)
        self.contrast = blueprint.negatives.weight

    def explain(self, wordings: Wordings) -> Tensor:
        """Return log p(C | y, x), [batch]."""
        return self.head(wordings, self.src_embedding, self.tgt_embedding)

    def head_losses(self, right: Wordings, wrong: Wordings, weights: Tensor) -> Losses:
        """Row i of `wrong` words the window of row i of `right` with another pronoun."""
        explained = self.explain(right)
        likelihood = -(weights * explained).sum()
        contrast = contrastive_loss(explained - self.explain(wrong), weights)
        terms = {"coreference": likelihood, "contrast": contrast}
        return Losses(likelihood + self.contrast * contrast, terms)

    def losses(self, batch: Batch, label_smoothing: float) -> Losses:
        """Return the translation loss, plus the head's on the batch's negatives."""
        decoded, alignment = self.decode_aligned(batch, self.encode(batch))
        translation = self.translation_loss(batch, decoded, label_smoothing)
        # On a frozen backbone, only this gives a batch without negatives a gradient to take.
        nothing = 0 * self.head.anaphor.salience.bias.sum()
        head = Losses(nothing, {"contrast": nothing})
        if batch.negatives:
            head = self.head_losses(*contrasted_wordings(batch, alignment), batch.negatives.weights)
        terms = {"translation": translation, "contrast": head.terms["contrast"]}
        return Losses(translation + head.objective, terms)


def contrasted_wordings(batch: Batch, alignment: Tensor) -> tuple[Wordings, Wordings]:
    """Return the wordings of the reference and of the negative, a row for each of the batch's
    negatives. A negative borrows the reference's alignment [batch, tgt, src], which saves a pass
    of the decoder, and leaves the head no clue but the word."""
    negatives = batch.negatives
    assert negatives is not None
    copied = batch.select(negatives.rows)
    borrowed = alignment[negatives.rows[:, None], negatives.positions]
    return (
        Wordings.of(copied.src, copied.mentions, copied.tgt, alignment[negatives.rows]),
        Wordings.of(copied.src, copied.mentions, negatives.tgt, borrowed),
    )


def contrastive_loss(margins: Tensor, weights: Tensor) -> Tensor:
    """Return the weighted sum of softplus(−margin), for the reference's leads [negative]."""
    return (weights * nn.functional.softplus(-margins.float())).sum()
