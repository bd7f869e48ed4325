"""Our Transformer's weights and settings under fairseq's names, and back."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

import torch
from torch import Tensor

from anaphor.core.settings import ModelSettings
from anaphor.model.weights import Tensors

EMBEDDINGS = {
    "src_embedding.weight": "encoder.embed_tokens.weight",
    "tgt_embedding.weight": "decoder.embed_tokens.weight",
    "output_embedding.weight": "decoder.output_projection.weight",
}
# We keep as one matrix what fairseq projects separately.
_SUBLAYERS = {
    "self_attention.queries_keys_values": [f"self_attn.{part}_proj" for part in "qkv"],
    "self_attention.output": ["self_attn.out_proj"],
    "around_self.norm": ["self_attn_layer_norm"],
    "cross_attention.queries": ["encoder_attn.q_proj"],
    "cross_attention.keys_values": ["encoder_attn.k_proj", "encoder_attn.v_proj"],
    "cross_attention.output": ["encoder_attn.out_proj"],
    "around_cross.norm": ["encoder_attn_layer_norm"],
    "feed_forward.0": ["fc1"],
    "feed_forward.3": ["fc2"],
    "around_feed_forward.norm": ["final_layer_norm"],
}
_STACKS = ("encoder", "decoder")
_LAYOUT_VERSION = 3.0  # without it, fairseq drops the norm that closes a pre-norm stack


def fairseq_names(name: str) -> list[str]:
    """Return the parameters of fairseq that make up one of ours, joined on the first axis."""
    if name in EMBEDDINGS:
        return [EMBEDDINGS[name]]
    if name.startswith("head."):
        return [name]
    if layer := re.fullmatch(r"(encoder|decoder)\.(\d+)\.(.+)\.(weight|bias)", name):
        stack, number, sublayer, kind = layer.groups()
        return [f"{stack}.layers.{number}.{part}.{kind}" for part in _SUBLAYERS[sublayer]]
    return [name.replace("_norm", ".layer_norm")]


def to_fairseq(weights: Mapping[str, Tensor]) -> Tensors:
    """Return a state for fairseq's `load_state_dict`, which names a tied table at each use."""
    state = dict.fromkeys(EMBEDDINGS.values(), weights["tgt_embedding.weight"])
    for name, value in weights.items():
        parts = fairseq_names(name)
        state.update(zip(parts, value.chunk(len(parts)), strict=True))
    return state | {f"{stack}.version": torch.tensor([_LAYOUT_VERSION]) for stack in _STACKS}


def from_fairseq(state: Mapping[str, Tensor], names: Iterable[str]) -> Tensors:
    """Return a copy of the parameters that we call `names`, in fp32 on the CPU."""
    return {
        name: torch.cat([state[part].detach() for part in fairseq_names(name)]).float().cpu()
        for name in names
    }


def architecture(settings: ModelSettings) -> dict[str, Any]:
    """Return the options that make fairseq's `transformer` the same network as ours."""
    stack = {
        "embed_dim": settings.width,
        "ffn_embed_dim": settings.feed_forward,
        "attention_heads": settings.heads,
        "normalize_before": settings.norm == "pre",
    }
    return {
        "arch": "transformer",
        **{f"{side}_{option}": value for side in _STACKS for option, value in stack.items()},
        "encoder_layers": settings.encoder_layers,
        "decoder_layers": settings.decoder_layers,
        "dropout": settings.dropout,
        "attention_dropout": settings.attention_dropout,
        "activation_dropout": settings.activation_dropout,
        "share_all_embeddings": settings.tie_embeddings == "all",
        "share_decoder_input_output_embed": settings.tie_embeddings != "none",
    }
