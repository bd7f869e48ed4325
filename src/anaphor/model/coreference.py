"""The coreference sub-model of Vu et al., and the Transformer that carries it."""

from torch import Tensor, nn

from anaphor.data.batch import Batch
from anaphor.model.attention import padding_mask
from anaphor.model.layers import DecoderLayer, EncoderLayer, final_norm
from anaphor.model.span_scorer import (
    MENTION_LOG_ODDS,
    Links,
    SpanScorer,
    cluster_log_prob,
    mention_loss,
)
from anaphor.model.transformer import Blueprint, Losses, Transformer

_LAST_PRODUCT = "feed_forward.3"


class CoreferenceHead(nn.Module):
    """One more layer and a span scorer. It reads states and masks, so it suits any backbone."""

    def __init__(self, blueprint: Blueprint, reads_translation: bool) -> None:
        super().__init__()
        model, settings = blueprint.model, blueprint.coreference
        self.reads_translation = reads_translation
        self.layer = DecoderLayer(model) if reads_translation else EncoderLayer(model)
        self.norm = final_norm(model)
        self.scorer = SpanScorer(
            model.width, settings.hidden, settings.dropout, blueprint.max_span, settings.keep_ratio
        )
        self.alpha, self.mention_weight = settings.alpha, settings.mention_weight
        self.keep_gold = settings.keep_gold
        if self.mention_weight:
            nn.init.constant_(self.scorer.start_term.bias, MENTION_LOG_ODDS)

    def forward(
        self,
        encoded: Tensor,
        src_real: Tensor,
        decoded: Tensor | None,
        tgt_real: Tensor,
        gold: Tensor | None = None,
    ) -> Links:
        """Score the source's spans, with the translation (eq. 11) or without it (eq. 14).

        encoded: [batch, src, width], with its mask src_real [batch, src].
        decoded: [batch, tgt, width], with its mask tgt_real [batch, tgt]. Only eq. 11 needs it.
        gold:    [mention, 4] the annotator's mentions, which `keep_gold` saves from pruning.
        """
        states = self._read_translation(self._read_source(encoded, src_real), decoded, tgt_real)
        return self.scorer(states, src_real, gold=gold if self.keep_gold else None)

    def prepare(self, encoded: Tensor, src_real: Tensor) -> tuple[Tensor, Tensor]:
        """Do the part of `log_prob` that is the same for all translations. Return states like
        `encoded`, and mention scores [batch, src, max_span] that have read no translation."""
        source = self._read_source(encoded, src_real)
        return source, self.scorer.mention_scores(self.norm(self.layer.transform(source)), src_real)

    def log_prob(
        self, batch: Batch, source: Tensor, ranking: Tensor, decoded: Tensor, tgt_real: Tensor
    ) -> Tensor:
        """Return log p(C | y, x), [batch], given what `prepare` returned (eq. 11).

        All translations are scored over the same spans: the annotator's, and then the best by the
        source alone. If each pruned for itself, one could gain by losing a true mention.
        """
        states = self._read_translation(source, decoded, tgt_real)
        links = self.scorer(states, batch.src_real, ranking=ranking, gold=batch.mentions)
        return cluster_log_prob(links, batch.mentions)

    def _read_source(self, encoded: Tensor, src_real: Tensor) -> Tensor:
        return self.layer.attend_to_self(encoded, padding_mask(src_real))

    def _read_translation(self, source: Tensor, decoded: Tensor | None, tgt_real: Tensor) -> Tensor:
        if isinstance(self.layer, DecoderLayer):
            assert decoded is not None
            read = self.layer.cross_attention.read(decoded)
            return self.norm(self.layer.attend_to_memory(source, read, padding_mask(tgt_real)))
        return self.norm(self.layer.transform(source))

    def losses(self, links: Links, mentions: Tensor) -> Losses:
        """Return L_COREF (eq. 8-9), of which any mention loss is a part."""
        terms = {"coreference": -cluster_log_prob(links, mentions).sum()}
        if not self.mention_weight:
            return Losses(terms["coreference"], terms)
        terms["mentions"] = mention_loss(links, mentions)
        return Losses(terms["coreference"] + self.mention_weight * terms["mentions"], terms)

    def joint_losses(self, translation: Tensor, links: Links, mentions: Tensor) -> Losses:
        """Return L_MT + α L_COREF (eq. 12), given L_MT."""
        coreference = self.losses(links, mentions)
        terms = {"translation": translation, **coreference.terms}
        return Losses(translation + self.alpha * coreference.objective, terms)

    def start_as_identity(self) -> None:
        """Silence the new layer, so that the scorer reads the encoder's states, only normalised."""
        for name, parameter in self.layer.named_parameters():
            if name.startswith(("self_attention.output", "cross_attention.output", _LAST_PRODUCT)):
                nn.init.zeros_(parameter)


class CoreferenceTransformer(Transformer, replayable=True):
    """A Transformer, unchanged, that also explains the source's clusters."""

    def __init__(self, blueprint: Blueprint, reads_translation: bool) -> None:
        super().__init__(blueprint)
        self.head = CoreferenceHead(blueprint, reads_translation)

    def losses(self, batch: Batch, label_smoothing: float) -> Losses:
        """Return L_MT + α L_COREF and its terms (eq. 12)."""
        encoded = self.encode(batch)
        decoded = self.decode(batch, encoded)
        translation = self.translation_loss(batch, decoded, label_smoothing)
        links = self.links(batch, encoded, decoded, batch.mentions)
        return self.head.joint_losses(translation, links, batch.mentions)

    def predict_links(self, batch: Batch) -> Links:
        """Return the head's scores when it prunes for itself, knowing no annotator's mention."""
        encoded = self.encode(batch)
        decoded = self.decode(batch, encoded) if self.head.reads_translation else None
        return self.links(batch, encoded, decoded)

    def head_attention(self, batch: Batch) -> Tensor:
        """Return the head's self-attention, [batch, head, src, src].

        It comes before the head's cross-attention, so it needs no translation.
        """
        encoded = self.unframed(self.encode(batch))
        return self.head.layer.self_attention_weights(encoded, padding_mask(batch.src_real))

    def links(
        self, batch: Batch, encoded: Tensor, decoded: Tensor | None, gold: Tensor | None = None
    ) -> Links:
        """Return the head's scores, given what `encode` and `decode` returned."""
        return self.head(self.unframed(encoded), batch.src_real, decoded, batch.tgt_real, gold)
