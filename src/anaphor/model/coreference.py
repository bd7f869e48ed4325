"""The coreference sub-model of Vu et al., and the Transformer that carries it."""

from __future__ import annotations

from torch import Tensor, nn

from anaphor.model.attention import padding_mask
from anaphor.model.batch import Batch
from anaphor.model.layers import DecoderLayer, EncoderLayer, final_norm
from anaphor.model.span_scorer import (
    MENTION_LOG_ODDS,
    Links,
    SpanScorer,
    cluster_log_prob,
    mention_loss,
)
from anaphor.model.transformer import Blueprint, Losses, Transformer


class CoreferenceHead(nn.Module):
    """One more layer and a span scorer. It reads states and masks, so it suits any backbone."""

    def __init__(self, blueprint: Blueprint, reads_translation: bool) -> None:
        super().__init__()
        model, settings = blueprint.model, blueprint.coreference
        self.layer = DecoderLayer(model) if reads_translation else EncoderLayer(model)
        self.norm = final_norm(model)
        self.scorer = SpanScorer(
            model.width, settings.hidden, settings.dropout, blueprint.max_span, settings.keep_ratio
        )
        self.alpha, self.mention_weight = settings.alpha, settings.mention_weight
        if self.mention_weight:
            nn.init.constant_(self.scorer.start_term.bias, MENTION_LOG_ODDS)

    def forward(
        self, encoded: Tensor, src_real: Tensor, decoded: Tensor, tgt_real: Tensor
    ) -> Links:
        """Score the source's spans, with the translation (eq. 11) or without it (eq. 14).

        encoded: [batch, src, width], with its mask src_real [batch, src].
        decoded: [batch, tgt, width], with its mask tgt_real [batch, tgt].
        """
        return self.score(self.read_source(encoded, src_real), src_real, decoded, tgt_real)

    def read_source(self, encoded: Tensor, src_real: Tensor) -> Tensor:
        """Do the part that is the same for all translations. The shape is `encoded`'s."""
        return self.layer.attend_to_self(encoded, padding_mask(src_real))

    def score(self, source: Tensor, src_real: Tensor, decoded: Tensor, tgt_real: Tensor) -> Links:
        """Do the rest, given what `read_source` returned."""
        if isinstance(self.layer, DecoderLayer):
            read = self.layer.cross_attention.read(decoded)
            states = self.layer.attend_to_memory(source, read, padding_mask(tgt_real))
        else:
            states = self.layer.transform(source)
        return self.scorer(self.norm(states), src_real)

    def joint_losses(self, translation: Tensor, links: Links, mentions: Tensor) -> Losses:
        """Return L_MT + α L_COREF (eq. 12), given L_MT. Any mention loss is part of L_COREF."""
        own = -cluster_log_prob(links, mentions).sum()
        terms = {"translation": translation, "coreference": own}
        if self.mention_weight:
            terms["mentions"] = mention_loss(links, mentions)
            own = own + self.mention_weight * terms["mentions"]
        return Losses(translation + self.alpha * own, terms)


class CoreferenceTransformer(Transformer):
    """A Transformer, unchanged, that also explains the source's clusters."""

    def __init__(self, blueprint: Blueprint, reads_translation: bool) -> None:
        super().__init__(blueprint)
        self.head = CoreferenceHead(blueprint, reads_translation)

    def losses(self, batch: Batch, label_smoothing: float) -> Losses:
        encoded = self.encode(batch)
        decoded = self.decode(batch, encoded)
        translation = self.translation_loss(batch, decoded, label_smoothing)
        links = self.links(batch, encoded, decoded)
        return self.head.joint_losses(translation, links, batch.mentions)

    def coreference_log_prob(self, batch: Batch) -> Tensor:
        """Return log p(C | y, x) of each window, [batch] (eq. 11)."""
        encoded = self.encode(batch)
        return self.explain(batch, encoded, self.decode(batch, encoded))

    def head_attention(self, batch: Batch) -> Tensor:
        """Return the head's self-attention, [batch, head, src, src].

        It comes before the head's cross-attention, so it needs no translation.
        """
        mask = padding_mask(batch.src_real)
        return self.head.layer.self_attention_weights(
            self.unframed(batch, self.encode(batch)), mask
        )

    def links(self, batch: Batch, encoded: Tensor, decoded: Tensor) -> Links:
        """Return the head's scores, given what `encode` and `decode` returned."""
        return self.head(self.unframed(batch, encoded), batch.src_real, decoded, batch.tgt_real)

    def explain(self, batch: Batch, encoded: Tensor, decoded: Tensor) -> Tensor:
        """Return `coreference_log_prob`, given what `encode` and `decode` returned."""
        return cluster_log_prob(self.links(batch, encoded, decoded), batch.mentions)
