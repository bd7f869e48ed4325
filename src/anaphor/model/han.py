"""The HAN encoder (Miculicich et al. 2018), on any set of neighbouring sentences (Wong et al.)."""

from dataclasses import dataclass, replace

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from anaphor.core.settings import ModelSettings
from anaphor.core.symbols import EOS, PAD, RESERVED
from anaphor.data.batch import Batch
from anaphor.model.architecture import PLAIN
from anaphor.model.attention import CrossAttention, padding_mask
from anaphor.model.layers import Residual, feed_forward
from anaphor.model.sentence_wise import Gate
from anaphor.model.sentences import source_sentences
from anaphor.model.transformer import Blueprint, Transformer

_EPSILON = 1e-6  # padding's states are zeros


@dataclass(frozen=True)
class Context:
    """The encoded neighbours of each sentence of a batch.

    states:  [batch, neighbour, token, width]
    lengths: [batch, neighbour] real tokens. An empty sentence has one, its EOS, and is no context.
    """

    states: Tensor
    lengths: Tensor


@dataclass(frozen=True, kw_only=True)
class EncodedBatch(Batch):
    """Windows that bring what `encode` would return for them, [batch, token, width]."""

    encoded: Tensor


class HierarchicalAttention(nn.Module):
    """Attention over words, then (with several neighbours) over sentences, and a gate."""

    def __init__(self, settings: ModelSettings, neighbours: int) -> None:
        super().__init__()
        width = settings.width
        self.word_attention, self.word_norm = CrossAttention(settings), nn.LayerNorm(width)
        self.sentence_attention = CrossAttention(settings) if neighbours > 1 else None
        self.feed_forward = feed_forward(settings)
        self.around_feed_forward = Residual(settings)
        self.gate = Gate(width)

    def forward(self, states: Tensor, context: Context) -> Tensor:
        """Map [batch, token, width] to the same shape. A row with no neighbour is unchanged."""
        present = context.lengths > 1
        alone = ~present.any(1)
        # A softmax needs a key, so rows with no context read their empty sentences, in vain.
        summary = self._over_sentences(
            states, self._over_words(states, context), present | alone[:, None]
        )
        summary = self.around_feed_forward(summary, self.feed_forward)
        return torch.where(alone[:, None, None], states, self.gate(states, summary))

    def scaled(self, states: Tensor) -> Tensor:
        """Return the encoder's states [..., width] as the attention reads them."""
        return states

    def _over_words(self, states: Tensor, context: Context) -> Tensor:
        """Return each token's summary of each neighbour, [batch, neighbour, token, width]."""
        batch, neighbours, tokens, _ = context.states.shape
        real = torch.arange(tokens, device=states.device) < context.lengths.view(-1, 1)
        summaries = self.word_attention(
            states.repeat_interleave(neighbours, dim=0),
            self.word_attention.read(context.states.flatten(0, 1)),
            padding_mask(real),
        )
        return self.word_norm(summaries).unflatten(0, (batch, neighbours))

    def _over_sentences(self, states: Tensor, summaries: Tensor, readable: Tensor) -> Tensor:
        """Join the summaries of the `readable` [batch, neighbour] to [batch, token, width]."""
        if self.sentence_attention is None:
            return summaries.squeeze(1)
        # Every token has its own summaries, so each is a row with one query.
        joined = self.sentence_attention(
            states.flatten(0, 1)[:, None],
            self.sentence_attention.read(summaries.transpose(1, 2).flatten(0, 1)),
            readable.repeat_interleave(states.size(1), dim=0)[:, None, None],
        )
        return joined.view_as(states)


class AddedHierarchicalAttention(HierarchicalAttention):
    """The same for a backbone, whose decoder must at first get the very states that it knows.

    What the gate would change is added through a matrix that starts at zero. It is counted in each
    state's own size, since T5's states are a fraction of the size of a normalised summary.
    """

    def __init__(self, settings: ModelSettings, neighbours: int) -> None:
        super().__init__(settings, neighbours)
        self.output = nn.Linear(settings.width, settings.width, bias=False)
        nn.init.zeros_(self.output.weight)

    def forward(self, states: Tensor, context: Context) -> Tensor:
        """Map [batch, token, width] to the same shape. A row with no neighbour is unchanged."""
        scaled = self.scaled(states)
        mixed = super().forward(scaled, replace(context, states=self.scaled(context.states)))
        return states + _size(states) * self.output(mixed - scaled)

    def scaled(self, states: Tensor) -> Tensor:
        return states / _size(states)


def _size(states: Tensor) -> Tensor:
    """Return the root mean square [..., 1] of states [..., width]."""
    return (states.square().mean(-1, keepdim=True) + _EPSILON).sqrt()


class HanTransformer(Transformer):
    """Base Sent, whose encoder states also read the sentences at `offsets` from their own."""

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__(blueprint)
        self.offsets = tuple(blueprint.offsets)
        layer = HierarchicalAttention if self.architecture == PLAIN else AddedHierarchicalAttention
        self.context_layer = layer(blueprint.model, len(self.offsets))

    def source_mask(self, batch: Batch) -> Tensor:
        return padding_mask(self._framed(_pick(batch, batch.src, 0)) != PAD)

    def encode(self, batch: Batch) -> Tensor:
        """Return the states of the translated sentence alone, [batch, token, width]."""
        if isinstance(batch, EncodedBatch):
            return batch.encoded[:, : self.source_mask(batch).size(-1)]
        current, hidden = _pick(batch, batch.src, 0), batch.src_hidden
        if hidden is not None:  # only subwords are hidden, so marking them moves no sentence
            hidden = _pick(batch, batch.src + hidden, 0) != current
        # This comes first, or autocast would reuse weights that it had cast without gradient.
        states = self.encode_alone(current, hidden)
        return self.context_layer(states, self._encode_context(batch, states))

    def encode_alone(self, sentences: Tensor, hidden: Tensor | None = None) -> Tensor:
        """Map sentences [batch, token] to [batch, framed token, width], as Base Sent does."""
        no_mentions = sentences.new_zeros(0, 4)
        return super().encode(Batch(sentences, sentences[:, :0], no_mentions, src_hidden=hidden))

    def context_attention(self, sentence: Tensor, neighbour: Tensor) -> Tensor:
        """Return the attention [head, query, key] from a sentence [query] to another [key]."""
        states, memory = (
            self.context_layer.scaled(self.unframed(self.encode_alone(ids[None])))
            for ids in (sentence, neighbour)
        )
        attention, mask = self.context_layer.word_attention, padding_mask(neighbour[None] != PAD)
        return attention.weights(states, attention.read(memory), mask)[0]

    @torch.no_grad()
    def _encode_context(self, batch: Batch, like: Tensor) -> Context:
        picked = [_pick(batch, batch.src, offset).T for offset in self.offsets]
        sentences = pad_sequence(picked, padding_value=PAD).permute(2, 1, 0).flatten(0, 1)
        if not sentences.is_cpu:  # counting the empty ones would make a GPU wait
            states = self.unframed(self.encode_alone(sentences)).to(like.dtype)
        else:
            states = like.new_zeros(*sentences.shape, self.width)
            if (present := sentences[:, 0] >= RESERVED).any():
                states[present] = self.unframed(self.encode_alone(sentences[present])).to(
                    like.dtype
                )
        shape = len(batch.src), len(self.offsets)
        return Context(states.unflatten(0, shape), (sentences != PAD).sum(1).view(shape))


def _pick(batch: Batch, src: Tensor, offset: int) -> Tensor:
    number = batch.current + offset
    return pick_sentence(src, number, batch.longest[number] if batch.longest else None)


def pick_sentence(src: Tensor, number: int, longest: int | None = None) -> Tensor:
    """Cut sentence `number` out of each window of `src` [batch, src].

    Return [batch, token], each row ending in EOS and padded, as a window of that one sentence.
    """
    sentence_of_token = source_sentences(src)
    starts = (sentence_of_token < number).sum(1, keepdim=True)
    words = ((sentence_of_token == number) & (src >= RESERVED)).sum(1, keepdim=True)
    columns = torch.arange(
        (int(words.max()) if longest is None else longest) + 1, device=src.device
    )
    ids = src.gather(1, (starts + columns).clamp(max=src.size(1) - 1))
    return ids.masked_fill(columns == words, EOS).masked_fill(columns > words, PAD)
