"""The start-to-end coreference scorer (Kirstain et al. 2021) and its likelihood."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from anaphor.data.batch import NO_CLUSTER
from anaphor.model.speed.dropout import Dropout
from anaphor.model.speed.linear import Unpacked

MENTION_LOG_ODDS = -4.0  # few spans are mentions, so training with `mention_loss` starts from that
_AHEAD_OF_ALL = 1e3


@dataclass(frozen=True)
class Links:
    """The spans that a scorer kept, in text order, and the scores of their antecedents.

    band:   [batch, token, width] mention score of span [token, token + width + 1); -inf if none.
    starts: [batch, span] first token of each kept span.
    ends:   [batch, span] one past its last token.
    real:   [batch, span] bool, False on padding.
    scores: [batch, span, 1 + span]; column 0 is the empty antecedent, and spans that do not
            come earlier are -inf.
    """

    band: Tensor
    starts: Tensor
    ends: Tensor
    real: Tensor
    scores: Tensor


class SpanScorer(nn.Module):
    """f(c, s) of Vu et al., eq. 8: two mention scores and four bilinear terms."""

    def __init__(
        self,
        width: int,
        hidden: int,
        dropout: float,
        max_span: int,
        keep_ratio: float,
        min_kept: int = 0,
    ) -> None:
        super().__init__()
        self.max_span, self.keep_ratio, self.min_kept = max_span, keep_ratio, min_kept
        self.mention_start, self.mention_end, self.link_start, self.link_end = (
            nn.Sequential(
                Unpacked(width, hidden), nn.GELU(), nn.LayerNorm(hidden), Dropout(dropout)
            )
            for _ in range(4)
        )
        self.start_term = Unpacked(hidden, 1)
        self.end_term = Unpacked(hidden, 1)
        self.start_to_end = Unpacked(hidden, hidden)
        # The four blocks of this matrix are start-start, start-end, end-start and end-end.
        self.span_to_span = Unpacked(2 * hidden, 2 * hidden)
        # A bilinear form sums `hidden` products; at the usual scale the softmax starts saturated.
        for bilinear in (self.start_to_end, self.span_to_span):
            nn.init.normal_(bilinear.weight, std=1 / bilinear.in_features)
            nn.init.zeros_(bilinear.bias)

    def forward(
        self,
        states: Tensor,
        real: Tensor,
        prior: Tensor | None = None,
        ranking: Tensor | None = None,
        gold: Tensor | None = None,
    ) -> Links:
        """Score states [batch, token, width] whose mask `real` [batch, token] pads on the right.

        prior:   [batch, token, max_span], added to the mention scores before the best are kept.
        ranking: [batch, token, max_span], by which spans are kept in place of those scores.
        gold:    [mention, 4] mentions that are kept before any other span.
        """
        band = self.mention_scores(states, real)
        if prior is not None:
            band = band + prior
        ranking = (band if ranking is None else ranking).detach()
        if gold is not None:
            ranking = ranking + _AHEAD_OF_ALL * (cluster_band(gold, band.shape) != NO_CLUSTER)
        kept, kept_real = self._keep_best(ranking, real)
        starts = kept // self.max_span
        # Scores that have overflowed can keep a span past the end; the loss must report that.
        lasts = (starts + kept % self.max_span).clamp(max=states.size(1) - 1)
        mention = band.flatten(1).gather(1, kept).masked_fill(~kept_real, 0.0)

        # Projecting after the gather touches only the tokens that bound a kept span.
        rows = torch.arange(len(states), device=states.device)[:, None]
        spans = torch.cat(
            [self.link_start(states[rows, starts]), self.link_end(states[rows, lasts])], dim=-1
        )
        pairs = (self.span_to_span(spans) @ spans.transpose(1, 2)).float()
        pairs = pairs + mention[:, :, None] + mention[:, None, :]
        earlier = torch.ones_like(pairs[0], dtype=torch.bool).tril(-1) & kept_real[:, :, None]
        scores = nn.functional.pad(pairs.masked_fill(~earlier, -torch.inf), (1, 0))
        return Links(band, starts, lasts + 1, kept_real, scores)

    def mention_scores(self, states: Tensor, real: Tensor) -> Tensor:
        """Return [batch, token, max_span]: the band of spans that are short enough."""
        start, end = self.mention_start(states), self.mention_end(states)
        tokens = states.size(1)
        firsts = torch.arange(tokens, device=states.device)[:, None]
        lasts = firsts + torch.arange(self.max_span, device=states.device)
        inside = lasts < real.sum(1)[:, None, None]
        # One matrix product and a gather beat `max_span` shifted elementwise products.
        joint = self.start_to_end(start) @ end.transpose(1, 2) + self.end_term(end).transpose(1, 2)
        band = joint.gather(2, lasts.clamp(max=tokens - 1).expand(len(states), -1, -1))
        return (band + self.start_term(start)).float().masked_fill(~inside, -torch.inf)

    def _keep_best(self, band: Tensor, real: Tensor) -> tuple[Tensor, Tensor]:
        """Return each row's best `keep_ratio` x tokens spans, as sorted indices into the
        flattened band, and their mask. Both are [batch, span]. A short row keeps `min_kept`, or
        one for each token if that is fewer."""
        flat = band.flatten(1)
        # Whole numbers, so that a row's quota cannot depend on rounding or on its padding.
        per_mille = round(self.keep_ratio * 1000)
        most = max(1, real.size(1) * per_mille // 1000, min(real.size(1), self.min_kept))
        tokens = real.sum(1, keepdim=True)
        quota = (tokens * per_mille // 1000).maximum(tokens.clamp(max=self.min_kept))
        kept_real = torch.arange(most, device=band.device) < quota
        best = flat.topk(most).indices.masked_fill(~kept_real, flat.size(1))
        return best.sort().values.masked_fill(~kept_real, 0), kept_real


def cluster_band(mentions: Tensor, shape: torch.Size) -> Tensor:
    """Return the cluster of every span in a band of the given shape, or NO_CLUSTER.

    mentions: [mention, 4] rows of (batch row, start, end, cluster). Longer spans are ignored.
    """
    row, start, end, cluster = mentions.unbind(1)
    batch, tokens, max_span = shape
    band = mentions.new_full((batch, tokens, max_span + 1), NO_CLUSTER)
    band[row, start, (end - start - 1).clamp(max=max_span)] = cluster
    return band[..., :max_span]


def cluster_log_prob(links: Links, mentions: Tensor) -> Tensor:
    """Return log p(C | ...) of each row, shape [batch] (Vu et al., eq. 8-9).

    mentions: [mention, 4] rows of (batch row, start, end, cluster).
    """
    rows = torch.arange(len(links.real), device=mentions.device)[:, None]
    band = cluster_band(mentions, links.band.shape)
    cluster = band[rows, links.starts, links.ends - links.starts - 1]
    return antecedent_log_probs(links.scores, cluster.masked_fill(~links.real, NO_CLUSTER)).sum(-1)


def antecedent_log_probs(scores: Tensor, cluster: Tensor) -> Tensor:
    """Return log p of each span's true antecedents, [batch, span].

    scores: [batch, span, 1 + span] as in `Links`. cluster: [batch, span], or NO_CLUSTER.
    """
    in_cluster = cluster != NO_CLUSTER
    gold = ((cluster[:, :, None] == cluster[:, None, :]) & in_cluster[:, :, None]).tril(-1)
    # A span with no gold antecedent among the kept spans takes the empty one.
    gold = torch.cat([~gold.any(-1, keepdim=True), gold], dim=-1)
    # Any earlier mention of the cluster is a right answer, so sum over them.
    return scores.log_softmax(-1).masked_fill(~gold, -torch.inf).logsumexp(-1)


def mention_loss(links: Links, mentions: Tensor) -> Tensor:
    """Return the summed cross-entropy of "is a mention" over all spans, also the pruned ones.

    mentions: [mention, 4] rows of (batch row, start, end, cluster).
    """
    possible = ~links.band.isneginf()
    is_mention = cluster_band(mentions, links.band.shape) != NO_CLUSTER
    return nn.functional.binary_cross_entropy_with_logits(
        links.band.where(possible, 0.0), is_mention.float(), possible.float(), reduction="sum"
    )
