"""`torch.nn.Transformer` as a side, to show without fairseq that ours does the work it should."""

from __future__ import annotations

import torch
from torch import Tensor, nn

from anaphor.bench.sides.base import DecodingSide, TorchSide, endings, force, last_sentence_length
from anaphor.bench.workload import DECODING, TRAINING, Workload
from anaphor.core.formats import Record
from anaphor.core.symbols import EOS, PAD
from anaphor.model.positions import sinusoids
from anaphor.model.weights import Tensors

_NAME = "torch.nn.Transformer"
# torch's name of a layer's parameter, and those of ours that it joins.
_SHARED = {
    "self_attn.in_proj_": ["self_attention.queries_keys_values"],
    "self_attn.out_proj.": ["self_attention.output"],
    "norm1.": ["around_self.norm"],
    "linear1.": ["feed_forward.0"],
    "linear2.": ["feed_forward.3"],
}
_PARAMETERS = {
    "encoder": _SHARED | {"norm2.": ["around_feed_forward.norm"]},
    "decoder": {
        **_SHARED,
        "multihead_attn.in_proj_": ["cross_attention.queries", "cross_attention.keys_values"],
        "multihead_attn.out_proj.": ["cross_attention.output"],
        "norm2.": ["around_cross.norm"],
        "norm3.": ["around_feed_forward.norm"],
    },
}


class _Network(nn.Module):
    """A post-norm model whose target embedding is also its output layer."""

    def __init__(self, workload: Workload, weights: Tensors) -> None:
        super().__init__()
        model = workload.model
        depths = model.encoder_layers, model.decoder_layers
        self.layers = nn.Transformer(
            model.width, model.heads, *depths, model.feed_forward, model.dropout, batch_first=True
        )
        self.layers.encoder.norm = self.layers.decoder.norm = None
        for module in self.layers.modules():  # it would use the one rate in these places too
            if isinstance(module, nn.MultiheadAttention):
                module.dropout = model.attention_dropout
            elif isinstance(module, nn.TransformerEncoderLayer | nn.TransformerDecoderLayer):
                module.dropout.p = model.activation_dropout
        self.layers.load_state_dict(
            {
                f"{stack}.layers.{layer}.{theirs}{kind}": torch.cat(
                    [weights[f"{stack}.{layer}.{part}.{kind}"] for part in ours]
                )
                for stack, depth in zip(_PARAMETERS, depths, strict=True)
                for layer in range(depth)
                for theirs, ours in _PARAMETERS[stack].items()
                for kind in ("weight", "bias")
            }
        )
        self.src, self.tgt = (
            nn.Embedding.from_pretrained(weights[f"{side}_embedding.weight"].clone(), freeze=False)
            for side in ("src", "tgt")
        )
        self.dropout = nn.Dropout(model.dropout)

    def encode(self, src: Tensor) -> Tensor:
        return self.layers.encoder(self._embed(self.src, src), src_key_padding_mask=src == PAD)

    def decode(self, previous: Tensor, encoded: Tensor, src: Tensor) -> Tensor:
        mask = self.layers.generate_square_subsequent_mask(previous.size(1), previous.device)
        states = self._embed(self.tgt, previous)
        return self.layers.decoder(
            states, encoded, mask, memory_key_padding_mask=src == PAD, tgt_is_causal=True
        )

    def logits(self, decoded: Tensor) -> Tensor:
        return nn.functional.linear(decoded, self.tgt.weight)

    def _embed(self, table: nn.Embedding, ids: Tensor) -> Tensor:
        width, positions = table.embedding_dim, torch.arange(ids.size(1), device=ids.device)
        return self.dropout(table(ids) * width**0.5 + sinusoids(positions, width))


class Training(TorchSide):
    name = _NAME

    def start(self, weights: Tensors) -> None:
        self._model = _Network(self.workload, weights).to(self.device)
        self._optimizer = torch.optim.Adam(
            self._model.parameters(), TRAINING.learning_rate, (0.9, 0.98), 1e-9, fused=True
        )
        self._windows = self.workload.windows(training=True)

    def work(self, turn: int) -> Record:
        model, tokens, total = self._model, 0, torch.zeros((), device=self.device)
        for batch in map(self._windows.batch, self.workload.batches(turn)):
            count, batch = int(batch.tgt_real.sum()), batch.to(self.device)
            with torch.autocast(
                self.device.type, torch.bfloat16, self.workload.precision == "bf16"
            ):
                decoded = model.decode(batch.decoder_input, model.encode(batch.src), batch.src)
                loss = nn.functional.cross_entropy(
                    model.logits(decoded).flatten(0, 1),
                    batch.tgt.flatten(),
                    ignore_index=PAD,
                    label_smoothing=TRAINING.label_smoothing,
                )
            loss.backward()
            self._optimizer.step()
            self._optimizer.zero_grad()
            tokens, total = tokens + count, total + loss.detach() * count
        return {"amount": tokens, "loss": total.item() / tokens}


class Decoding(DecodingSide):
    """It keeps no keys and values between steps, so each step reads the whole prefix again."""

    name = _NAME

    def start(self, weights: Tensors) -> None:
        self._model = _Network(self.workload, weights).to(self.device).eval()
        self.count_steps_at(self._model.tgt)
        self._windows = self.workload.windows(training=False)

    def translate(self, turn: int) -> list[tuple[int, float]]:
        batches = map(self._windows.batch, self.workload.batches(turn))
        return [best for batch in batches for best in self._search(batch.src.to(self.device))]

    def _search(self, src: Tensor) -> list[tuple[int, float]]:
        model, forced, found = self._model, endings(src), {}
        encoded, windows = model.encode(src), torch.arange(len(src), device=src.device)
        prefixes, totals = src.new_full((len(src), 1, 1), EOS), encoded.new_zeros(len(src), 1)
        for step in range(forced.size(1)):
            owners = windows.repeat_interleave(prefixes.size(1))
            decoded = model.decode(prefixes.flatten(0, 1), encoded[owners], src[owners])
            log_probs = model.logits(decoded[:, -1]).log_softmax(-1).unflatten(0, totals.shape)
            force(log_probs, forced[windows, step], PAD)
            totals, positions = (totals[..., None] + log_probs).flatten(1).topk(DECODING.beam)
            parents, tokens = positions // log_probs.size(2), positions % log_probs.size(2)
            prefixes = prefixes.take_along_dim(parents[..., None], 1)
            prefixes = torch.cat([prefixes, tokens[..., None]], 2)
            ended = tokens[:, 0] == EOS
            for row in ended.nonzero()[:, 0].tolist():
                score = float(totals[row, 0]) / (step + 1) ** DECODING.length_penalty
                found[int(windows[row])] = (
                    last_sentence_length(prefixes[row, 0, 1:].tolist()),
                    score,
                )
            windows, prefixes, totals = windows[~ended], prefixes[~ended], totals[~ended]
        return [found[window] for window in range(len(src))]
