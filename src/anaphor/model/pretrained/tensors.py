"""A checkpoint's weights under our Transformer's names, with their rows in the order of our ids."""

from typing import Literal

import torch

from anaphor.core.errors import AnaphorError
from anaphor.core.settings import ModelSettings
from anaphor.core.symbols import SEPARATOR
from anaphor.model.architecture import Architecture
from anaphor.model.separator import NEVER
from anaphor.model.weights import Tensors
from anaphor.text.pretrained import Numbering

# For each of our modules, the checkpoint's modules whose rows it joins.
Sources = dict[str, list[str]]

_SIDES = {"encoder": "src", "decoder": "tgt"}
_UNUSED_POSITIONS = 2  # mBART's tables keep fairseq's first rows


def embeddings_of(tensors: Tensors) -> tuple[Literal["all", "decoder", "none"], Tensors]:
    """Return how the embeddings are tied, and the distinct ones by our names.

    The tensors decide, as transformers 5 calls every T5 tied.
    """
    # A file has only one of the names of a shared table, and MADLAD's has the decoder's.
    names = "shared.weight", "encoder.embed_tokens.weight", "decoder.embed_tokens.weight"
    shared = tensors[next(filter(tensors.__contains__, names), names[0])]
    source, target = (tensors.get(name, shared) for name in names[1:])
    output = tensors.get("lm_head.weight", target)
    if not torch.equal(output, target):
        return "none", {"src": source, "tgt": target, "output": output}
    if not torch.equal(source, target):
        return "decoder", {"src": source, "tgt": target}
    return "all", {"tgt": target}


def convert_tensors(
    tensors: Tensors,
    embeddings: Tensors,
    shape: ModelSettings,
    architecture: Architecture,
    src: Numbering,
    tgt: Numbering,
) -> Tensors:
    """Return our parameters by name, given the checkpoint's and what `embeddings_of` found."""
    weights = {}
    for name, table in embeddings.items():
        numbering = src if name == "src" else tgt
        if len(table) != numbering.size:
            raise AnaphorError(
                f"config.json gives {numbering.size} subwords, and the weights have {len(table)}",
                "Save the model again, so that they agree",
            )
        weights[f"{name}_embedding.weight"] = table[numbering.theirs]
    bias = tensors.get("final_logits_bias", torch.zeros(tgt.size)).flatten()
    weights["output_bias"] = bias[tgt.theirs]
    weights["output_bias"][SEPARATOR] += NEVER

    sources = _t5_stack if architecture.positions == "relative" else _bart_stack
    for stack, side in _SIDES.items():
        layers = getattr(shape, f"{stack}_layers")
        for ours, theirs in sources(stack, layers, shape, architecture).items():
            for part in ("weight", "bias") if architecture.biases else ("weight",):
                joined = [tensors[f"{stack}.{module}.{part}"] for module in theirs]
                weights[f"{ours}.{part}"] = torch.cat(joined)
        if architecture.positions == "learned":
            table = tensors[f"{stack}.embed_positions.weight"]
            weights[f"{side}_positions.table.weight"] = table[_UNUSED_POSITIONS:].clone()
    return weights


def _t5_stack(stack: str, layers: int, _: ModelSettings, architecture: Architecture) -> Sources:
    last = "layer.2" if stack == "decoder" else "layer.1"
    first = ["wi_0", "wi_1"] if architecture.gated else ["wi"]
    layer = {
        "self_attention.queries_keys_values": [f"layer.0.SelfAttention.{name}" for name in "qkv"],
        "self_attention.output": ["layer.0.SelfAttention.o"],
        "around_self.norm": ["layer.0.layer_norm"],
        "feed_forward.0": [f"{last}.DenseReluDense.{name}" for name in first],
        "feed_forward.3": [f"{last}.DenseReluDense.wo"],
        "around_feed_forward.norm": [f"{last}.layer_norm"],
    }
    if stack == "decoder":
        layer |= {
            "cross_attention.queries": ["layer.1.EncDecAttention.q"],
            "cross_attention.keys_values": [f"layer.1.EncDecAttention.{name}" for name in "kv"],
            "cross_attention.output": ["layer.1.EncDecAttention.o"],
            "around_cross.norm": ["layer.1.layer_norm"],
        }
    positions = "block.0.layer.0.SelfAttention.relative_attention_bias"
    return _repeated(layer, layers, stack, "block") | {
        f"{stack}_norm": ["final_layer_norm"],
        f"{_SIDES[stack]}_positions.table": [positions],
    }


def _bart_stack(
    stack: str, layers: int, shape: ModelSettings, architecture: Architecture
) -> Sources:
    layer = {
        "self_attention.queries_keys_values": [f"self_attn.{name}_proj" for name in "qkv"],
        "self_attention.output": ["self_attn.out_proj"],
        "around_self.norm": ["self_attn_layer_norm"],
        "feed_forward.0": ["fc1"],
        "feed_forward.3": ["fc2"],
        "around_feed_forward.norm": ["final_layer_norm"],
    }
    if stack == "decoder":
        layer |= {
            "cross_attention.queries": ["encoder_attn.q_proj"],
            "cross_attention.keys_values": [f"encoder_attn.{name}_proj" for name in "kv"],
            "cross_attention.output": ["encoder_attn.out_proj"],
            "around_cross.norm": ["encoder_attn_layer_norm"],
        }
    sources = _repeated(layer, layers, stack, "layers")
    if shape.norm == "pre":
        sources[f"{stack}_norm"] = ["layer_norm"]
    if architecture.embedding_norm:
        sources[f"{_SIDES[stack]}_norm"] = ["layernorm_embedding"]
    return sources


def _repeated(layer: Sources, count: int, our_list: str, their_list: str) -> Sources:
    return {
        f"{our_list}.{number}.{ours}": [f"{their_list}.{number}.{name}" for name in theirs]
        for number in range(count)
        for ours, theirs in layer.items()
    }
