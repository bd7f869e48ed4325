"""Weights, and other named tensors, in safetensors files."""

import hashlib
import json
import zlib
from collections.abc import Mapping
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save, save_file
from torch import Tensor, nn

from anaphor.core.atomic import atomic_file, unwritable
from anaphor.core.errors import AnaphorError
from anaphor.core.formats import Format, Record

WEIGHTS = Format("weights", 1)

Tensors = dict[str, Tensor]


def save_tensors(path: str | Path, kind: Format, tensors: Tensors, fields: Record) -> None:
    """Write tensors atomically, with their format, a checksum and `fields` in the header."""
    with atomic_file(path) as scratch:
        # safetensors makes its files private, whatever the umask says.
        scratch.touch()
        mode = scratch.stat().st_mode
        try:
            save_file(tensors, scratch, _header(kind, {**fields, "crc32": _checksum(tensors)}))
        except SafetensorError as error:
            raise unwritable(path, error) from error
        scratch.chmod(mode)


def load_tensors(path: str | Path, kind: Format) -> tuple[Tensors, Record]:
    """Return the tensors and fields that `save_tensors` wrote, or refuse a damaged file."""
    try:
        with safe_open(path, "pt") as file:
            fields = kind.parse((file.metadata() or {}).get("anaphor", "{}"), path)
            tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        if "crc32" in fields and fields.pop("crc32") != _checksum(tensors):
            raise SafetensorError("its numbers do not match their checksum")
    except (SafetensorError, FileNotFoundError) as error:
        raise AnaphorError(
            f"the {kind.name} file cannot be read ({error})",
            "Restore it from a copy, or delete it and train again",
            path,
        ) from error
    return tensors, fields


def weights_digest(weights: Tensors) -> str:
    """Identify weights as checkpoints always have: by the hash of their file without a checksum."""
    return hashlib.sha256(save(weights, _header(WEIGHTS, {}))).hexdigest()


def _header(kind: Format, fields: Record) -> dict[str, str]:
    return {"anaphor": json.dumps({**kind.stamp, **fields})}


def _checksum(tensors: Tensors) -> int:
    value = 0
    for name in sorted(tensors):
        raw = tensors[name].detach().cpu().reshape(-1).view(torch.uint8)
        value = zlib.crc32(raw.numpy().data, value)
    return value


def copy_weights(model: nn.Module) -> Tensors:
    """Return a copy, on the CPU, of each parameter. A tied one appears once."""
    return {name: value.detach().to("cpu", copy=True) for name, value in model.named_parameters()}


@torch.no_grad()
def set_weights(model: nn.Module, weights: Mapping[str, Tensor], *, partly: bool = False) -> None:
    """Copy weights into a model. With `partly`, parameters that they lack stay as they are."""
    parameters = dict(model.named_parameters())
    misfits = [
        name
        for name, value in weights.items()
        if name not in parameters or parameters[name].shape != value.shape
    ]
    misfits += [] if partly else sorted(parameters.keys() - weights.keys())
    if misfits:
        raise AnaphorError(
            f"the weights do not fit the model's settings, first at '{misfits[0]}'",
            "Use the settings and subwords that they were trained with",
        )
    for name, value in weights.items():
        parameters[name].copy_(value)
