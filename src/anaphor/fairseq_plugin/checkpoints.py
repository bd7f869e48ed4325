"""Checkpoints of fairseq's own Transformer, read and written without fairseq."""

import re
from argparse import Namespace
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from anaphor.core.errors import AnaphorError
from anaphor.core.settings import ModelSettings
from anaphor.fairseq_plugin.conversion import (
    EMBEDDINGS,
    architecture,
    fairseq_names,
    from_fairseq,
    to_fairseq,
)
from anaphor.model.weights import Tensors

# Options that change what the network computes and leave no trace in its weights.
_FIXED_OPTIONS = {
    "activation_fn": "relu",
    "no_scale_embedding": False,
    "no_token_positional_embeddings": False,
    "cross_self_attention": False,
}
_NOT_WEIGHTS = re.compile(r"(en|de)coder\.(version|embed_positions\.(_float_tensor|weights))")
_OWN_TRANSFORMER = "Give a checkpoint of fairseq's plain `transformer`"


class _Ignored:
    """Stands in for the meters and counters that a checkpoint holds beside its weights."""

    def __init__(self, *_: object) -> None: ...

    def __setstate__(self, _: object) -> None: ...


def _plain_dict(*_: object) -> dict[Any, Any]:
    return {}


# All that a checkpoint may name besides tensors. None of the named code runs.
_ALLOWED: list[Any] = [
    Namespace,
    (_plain_dict, "collections.defaultdict"),
    *(
        (_Ignored, f"fairseq.{module}.{kind}Meter")
        for module in ("meters", "logging.meters")
        for kind in ("Average", "Stopwatch", "Time")
    ),
    *((_Ignored, f"builtins.{kind}") for kind in ("dict", "float", "int", "list")),
    *((_Ignored, f"numpy.{core}.multiarray.scalar") for core in ("core", "_core")),
    (_Ignored, "numpy.dtype"),
]


class Checkpoint:
    """The options and weights of a file that fairseq wrote. No code that its pickle names runs."""

    def __init__(self, path: str | Path) -> None:
        try:
            with torch.serialization.safe_globals(_ALLOWED):
                saved = _as_dict(torch.load(path, "cpu", weights_only=True))
        except Exception as error:  # a damaged pickle can fail in any way
            if named := re.search(r"GLOBAL (\S+)", str(error)):
                raise AnaphorError(
                    f"reading it would run the code of '{named[1]}'",
                    "If you trust the file, load it with fairseq and save only its 'model' and "
                    "its options, as an argparse.Namespace under 'args'",
                    path,
                ) from error
            raise AnaphorError(
                "this cannot be read as a checkpoint of PyTorch",
                "Check the path, and that the file is whole and unpacked",
                path,
            ) from error
        options = _as_dict(saved.get("args") or _as_dict(saved.get("cfg")).get("model"))
        state = saved.get("model")
        if not options or not isinstance(state, dict):
            raise AnaphorError("it holds no fairseq model", _OWN_TRANSFORMER, path)
        for stack in ("encoder", "decoder"):
            options |= {
                f"{stack}_{key}": value for key, value in _as_dict(options.get(stack)).items()
            }
        self.path, self.options, self.state = path, options, _upgraded(state)

    def check_architecture(self, model: ModelSettings) -> None:
        """Refuse a network that we cannot be, or that `model` does not describe."""
        for option, ours in _FIXED_OPTIONS.items():
            if (theirs := self.options.get(option) or ours) != ours:
                cause = f"our Transformer cannot have its {option}={theirs}"
                raise AnaphorError(cause, _OWN_TRANSFORMER, self.path)
        shares_decoder = self.options.get("share_decoder_input_output_embed")
        shares_all = self.options.get("share_all_embeddings")
        needed = {
            "encoder_layers": self._option("encoder_layers"),
            "decoder_layers": self._option("decoder_layers"),
            "width": self._on_both_sides("embed_dim"),
            "heads": self._on_both_sides("attention_heads"),
            "feed_forward": self._on_both_sides("ffn_embed_dim"),
            "norm": "pre" if self._on_both_sides("normalize_before") else "post",
            "tie_embeddings": "all" if shares_all else "decoder" if shares_decoder else "none",
        }
        changes = [f"{key}: {new}" for key, new in needed.items() if new != getattr(model, key)]
        if changes:
            raise AnaphorError(
                "its architecture is not that of the experiment",
                f"Under `model`, write {', '.join(changes)}",
                self.path,
            )

    def weights(self, names: list[str]) -> Tensors:
        """Return the parameters that we call `names`, which must be all that it has."""
        needed = {part for name in names for part in fairseq_names(name)}
        if odd := sorted((self.state.keys() ^ needed) - (set(EMBEDDINGS.values()) - needed)):
            cause = f"it {'lacks' if odd[0] in needed else 'has the extra'} parameter '{odd[0]}'"
            raise AnaphorError(cause, _OWN_TRANSFORMER, self.path)
        return from_fairseq(self.state, names)

    def _option(self, name: str) -> Any:
        if name not in self.options:
            raise AnaphorError(f"its model has no option '{name}'", _OWN_TRANSFORMER, self.path)
        return self.options[name]

    def _on_both_sides(self, name: str) -> Any:
        encoder, decoder = self._option(f"encoder_{name}"), self._option(f"decoder_{name}")
        if encoder != decoder:
            raise AnaphorError(
                f"its encoder has {name}={encoder} and its decoder {decoder}",
                "Give a checkpoint whose encoder and decoder differ only in depth",
                self.path,
            )
        return encoder


def write_checkpoint(
    path: Path, weights: Mapping[str, Tensor], model: ModelSettings, src: str, tgt: str
) -> None:
    """Write a model of the `translation` task, whose dictionaries lie beside it."""
    task = {"task": "translation", "data": ".", "source_lang": src, "target_lang": tgt}
    history = {"criterion_name": "", "optimizer_name": "", "lr_scheduler_state": {}}
    saved = {
        "args": Namespace(**task, **architecture(model)),
        "model": to_fairseq(weights),
        "optimizer_history": [history],
        "extra_state": {"train_iterator": {"epoch": 1, "iterations_in_epoch": 0}},
    }
    torch.save(saved, path)


def _as_dict(options: object) -> dict[str, Any]:
    """Options are a Namespace or a dict, by the age of the checkpoint and of its model."""
    fields = vars(options) if isinstance(options, Namespace) else options
    return dict(fields) if isinstance(fields, dict) else {}


def _upgraded(state: Tensors) -> Tensors:
    """Return the weights under today's names. In older releases, some had others."""
    weights: Tensors = {}
    for old, value in state.items():
        name = old.replace("decoder.embed_out", EMBEDDINGS["output_embedding.weight"])
        if norm := re.search(r"layer_norms\.(\d)", name):
            middle = ["encoder_attn"] if name.startswith("decoder") else []
            place = ["self_attn", *middle, "final"][int(norm[1])]
            name = name.replace(norm[0], f"{place}_layer_norm")
        if "in_proj_" in name:
            parts = [name.replace("in_proj_", f"{part}_proj.") for part in "qkv"]
            weights.update(zip(parts, value.chunk(3), strict=True))
        elif not _NOT_WEIGHTS.fullmatch(name):
            weights[name] = value
    return weights
