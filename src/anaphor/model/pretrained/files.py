"""The files of a Hugging Face checkpoint, from a folder, the hub's cache or the hub."""

import json
import pickle
import re
from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file

from anaphor.core.errors import AnaphorError
from anaphor.core.formats import Record
from anaphor.core.hub import model_file
from anaphor.model.weights import Tensors

FAMILIES = ("t5", "mt5", "marian", "mbart", "m2m_100")  # NLLB is of the last

_WHOLE_NUMBER = re.compile(r"d_.*|.*(_layers|_heads|_dim|_buckets|_distance|vocab_size|_token_id)")
_FETCH_AGAIN = "The file is damaged: download or save it again"


class CheckpointFiles:
    """Opens config.json at once, and refuses a family that cannot be a backbone."""

    def __init__(self, name: str) -> None:
        self.name = name
        if not self.find("config.json"):
            raise AnaphorError(
                "no config.json was found, in a folder of this name or on the Hugging Face hub",
                "Check the name and the network; a private model needs `hf auth login`",
                name,
            )
        self.config = self.record("config.json")
        self.family = str(self.config.get("model_type"))
        if self.family not in FAMILIES:
            raise AnaphorError(
                f"a model of the type '{self.family}' cannot be a backbone",
                "Give a T5, mT5, Marian, mBART, M2M100 or NLLB model",
                name,
            )
        for key, value in self.config.items():
            if _WHOLE_NUMBER.fullmatch(key) and not isinstance(value, int | None):
                cause = f"{key} is {json.dumps(value)}"
                raise AnaphorError(cause, "Give a whole number", self.path("config.json"))

    @property
    def is_t5(self) -> bool:
        return self.family in ("t5", "mt5")

    def find(self, file: str) -> Path | None:
        """Return where a file is, or None if the checkpoint lacks it."""
        return model_file(self.name, file)

    def path(self, file: str) -> Path:
        """Return where a file is that the checkpoint must have."""
        if found := self.find(file):
            return found
        raise AnaphorError(
            f"the checkpoint has no {file}, or it could not be downloaded",
            "Save the model and its tokenizer to one folder, or check the network",
            self.name,
        )

    def record(self, file: str) -> Record:
        """Read a JSON file that the checkpoint must have."""
        path = self.path(file)
        try:
            record = json.loads(path.read_bytes())
        except ValueError:
            record = None
        if not isinstance(record, dict):
            raise AnaphorError("this is not a JSON object", _FETCH_AGAIN, path)
        return record

    def optional_record(self, file: str) -> Record:
        """Read a JSON file, which counts as empty if it is missing."""
        return self.record(file) if self.find(file) else {}

    def weight_files(self) -> list[Path]:
        """Return the one file of weights, or its shards. Safetensors come before pickles."""
        for file in ("model.safetensors", "pytorch_model.bin"):
            if whole := self.find(file):
                return [whole]
            if index := self.optional_record(f"{file}.index.json"):
                return [self.path(shard) for shard in sorted({*index["weight_map"].values()})]
        return [self.path("model.safetensors")]

    def tensors(self) -> Tensors:
        """Return the weights, under names that do not begin with `model.`."""
        return {
            name.removeprefix("model."): value.float()
            for path in self.weight_files()
            for name, value in _read_tensors(path).items()
        }


def _read_tensors(path: Path) -> Tensors:
    try:
        if path.suffix == ".safetensors":
            return load_file(path)
        return torch.load(path, "cpu", weights_only=True)
    except (SafetensorError, pickle.UnpicklingError, RuntimeError, EOFError, OSError) as error:
        raise AnaphorError("these are not weights that can be read", _FETCH_AGAIN, path) from error
