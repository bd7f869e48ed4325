"""Writing a Transformer as a CTranslate2 model."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from anaphor.core.errors import AnaphorError, install_extra, require
from anaphor.core.symbols import EOS, PAD
from anaphor.model.coreference import CoreferenceTransformer
from anaphor.model.layers import DecoderLayer, EncoderLayer
from anaphor.model.positions import Positions, RelativePositions
from anaphor.model.transformer import Transformer
from anaphor.model.window_layout import Restarting

Quantization = Literal["float32", "int8"]

_POSITIONS = 4096  # CTranslate2 looks sinusoids up in a table, so a window can be no longer

# x86 without VNNI adds two products of a byte and a weight in 16 bits. With CTranslate2's own
# range of 127 that sum saturates; 2 x 255 x 64 always fits.
_LARGEST_INTEGER = 64

_ACTIVATIONS = {"relu": "RELU", "gelu": "GELU", "gelu-tanh": "GELUTanh", "swish": "SWISH"}


def ctranslate2() -> Any:
    """Import the library, or say how to install it."""
    return require("ctranslate2", install_extra("export"))


@torch.no_grad()
def export_network(model: Transformer, folder: str | Path, quantization: Quantization) -> None:
    """Write the files that `ctranslate2.Translator(folder)` opens. A head is left out.

    Tokens are our ids in decimal: a source is `[*map(str, ids)]`, EOS included. PAD stands as the
    unknown token, so `disable_unk=True` forbids it as our search does. The decoder starts from
    `architecture.tgt_prefix[0]`; the caller gives the rest of a backbone's frame.
    """
    if type(model) not in (Transformer, CoreferenceTransformer):
        raise AnaphorError(
            f"CTranslate2 runs only plain Transformers, and a {type(model).__name__} "
            "has layers or inputs of its own",
            "Translate with the model folder itself, or export a system such as base-doc",
        )
    if isinstance(model.layout, Restarting):
        raise AnaphorError(
            "CTranslate2 has no sentence-aware positions or attention",
            "Translate with the model folder itself, or train with window.sentence_aware: false",
        )
    spec = _specification(model)
    spec.register_source_vocabulary([*map(str, range(model.src_embedding.num_embeddings))])
    spec.register_target_vocabulary([*map(str, range(model.tgt_embedding.num_embeddings))])
    config = spec.config
    config.unk_token, config.bos_token, config.eos_token = str(PAD), str(EOS), str(EOS)
    config.decoder_start_token = str(model.architecture.tgt_prefix[0])
    config.layer_norm_epsilon = model.architecture.norm_epsilon
    if quantization == "int8":
        ctranslate2().specs.model_spec.visit_spec(spec, _quantize)
    spec.validate()
    spec.optimize()  # stores tied tables once
    Path(folder).mkdir(parents=True, exist_ok=True)
    spec.save(str(folder))


def most_positions(model: Transformer) -> int:
    """Return how many tokens an exported window may have, on either side."""
    return model.architecture.max_positions or _POSITIONS


def _specification(model: Transformer) -> Any:
    specs, architecture, first = ctranslate2().specs, model.architecture, model.encoder[0]
    spec = specs.TransformerSpec.from_config(
        (len(model.encoder), len(model.decoder)),
        first.self_attention.heads,
        pre_norm=first.around_self.norm_first,
        activation=specs.Activation[_ACTIVATIONS[architecture.activation]],
        layernorm_embedding=architecture.embedding_norm,
        relative_attention_bias=architecture.positions == "relative",
        ffn_glu=architecture.gated,
        rms_norm=architecture.rms_norm,
    )
    spec.encoder.embeddings[0].weight = _input_rows(model.src_embedding)
    spec.decoder.embeddings.weight = _input_rows(model.tgt_embedding)
    for stack, layers, positions, first_norm, last_norm in (
        (spec.encoder, model.encoder, model.src_positions, model.src_norm, model.encoder_norm),
        (spec.decoder, model.decoder, model.tgt_positions, model.tgt_norm, model.decoder_norm),
    ):
        stack.scale_embeddings = architecture.scales_embeddings
        _set_positions(stack, positions, most_positions(model), model.device)
        if architecture.embedding_norm:
            _set_norm(stack.layernorm_embedding, first_norm)
        if first.around_self.norm_first:
            _set_norm(stack.layer_norm, last_norm)
        for layer_spec, layer in zip(stack.layer, layers, strict=True):
            assert isinstance(layer, EncoderLayer | DecoderLayer)
            _set_layer(layer_spec, layer, architecture.gated)
    _set_linear(spec.decoder.projection, model.output_embedding.weight, model.output_bias)
    if architecture.scales_output:
        spec.decoder.scale_outputs = model.width**-0.5
    return spec


def _set_positions(stack: Any, positions: Positions, count: int, device: torch.device) -> None:
    if isinstance(positions, RelativePositions):
        for layer in stack.layer:
            attention = layer.self_attention
            attention.relative_attention_bias = _array(positions.table.weight)
            attention.relative_attention_max_distance = np.int32(positions.farthest)
    else:
        steps = torch.arange(count, device=device)
        stack.position_encodings.encodings = _array(positions(steps.new_zeros(()), steps))


def _set_layer(spec: Any, layer: EncoderLayer | DecoderLayer, gated: bool) -> None:
    attention = layer.self_attention
    projections = [attention.queries_keys_values, attention.output]
    _set_attention(spec.self_attention, projections, attention.scale, layer.around_self.norm)
    if isinstance(layer, DecoderLayer):
        cross = layer.cross_attention
        projections = [cross.queries, cross.keys_values, cross.output]
        _set_attention(spec.attention, projections, cross.scale, layer.around_cross.norm)

    widen, narrow = (part for part in layer.feed_forward if isinstance(part, nn.Linear))
    parts = [spec.ffn.linear_0, spec.ffn.linear_0_noact] if gated else [spec.ffn.linear_0]
    biases = [None] * len(parts) if widen.bias is None else widen.bias.chunk(len(parts))
    for part, weight, bias in zip(parts, widen.weight.chunk(len(parts)), biases, strict=True):
        _set_linear(part, weight, bias)
    _set_linear(spec.ffn.linear_1, narrow.weight, narrow.bias)
    _set_norm(spec.ffn.layer_norm, layer.around_feed_forward.norm)


def _set_attention(
    spec: Any, projections: Sequence[nn.Linear], scale: float, norm: nn.Module
) -> None:
    for linear, projection in zip(spec.linear, projections, strict=True):
        _set_linear(linear, projection.weight, projection.bias)
    spec.queries_scale = scale
    _set_norm(spec.layer_norm, norm)


def _set_linear(spec: Any, weight: Tensor, bias: Tensor | None) -> None:
    spec.weight = _array(weight)
    if bias is not None:
        spec.bias = _array(bias)


def _set_norm(spec: Any, norm: nn.Module) -> None:
    spec.gamma = _array(norm.get_parameter("weight"))
    if isinstance(norm, nn.LayerNorm):
        spec.beta = _array(norm.bias)


def _input_rows(table: nn.Embedding) -> NDArray[np.float32]:
    """A backbone's table returns a vector for the separator that is not among its weights."""
    return _array(table(torch.arange(table.num_embeddings, device=table.weight.device)))


def _array(weights: Tensor) -> NDArray[np.float32]:
    return weights.detach().float().cpu().numpy()


def _quantize(layer: Any, name: str, weight: Any) -> None:
    """Round a linear layer or an embedding table to integers, with a scale for each row."""
    if name.endswith("/weight"):
        largest = np.abs(weight).max(axis=1)
        layer.weight_scale = _LARGEST_INTEGER / np.maximum(largest, 1e-12)
        layer.weight = np.rint(weight * layer.weight_scale[:, None]).astype(np.int8)
