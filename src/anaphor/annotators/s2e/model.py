"""An encoder and a head together, and the folder that holds them."""

from __future__ import annotations

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import nn

from anaphor.annotators.s2e.encoder import WordEncoder
from anaphor.annotators.s2e.head import CoreferenceHead
from anaphor.annotators.s2e.settings import S2ESettings
from anaphor.core.errors import AnaphorError, install_extra, require
from anaphor.core.formats import Format
from anaphor.core.hub import from_pretrained

FORMAT = Format("s2e-model", 1)
SETTINGS_FILE = "s2e.json"
_HEAD_FILE = "head.safetensors"
_ENCODER_FOLDER = "encoder"
_RESTORE = "Copy the whole model folder again, or train it again"


class S2EModel(nn.Module):
    """A word encoder, and the head that reads its states."""

    def __init__(self, settings: S2ESettings, encoder: WordEncoder) -> None:
        super().__init__()
        self.settings, self.encoder = settings, encoder
        self.head = CoreferenceHead(encoder.width, settings)

    @classmethod
    def untrained(cls, settings: S2ESettings) -> S2EModel:
        """Put a new head on the pretrained encoder that the settings name."""
        cure = "Name a Hugging Face encoder that can be downloaded, or the folder of one"
        return cls(settings, _load_encoder(settings.encoder, settings.encoder_layers, cure))

    @classmethod
    def load(cls, folder: Path) -> S2EModel:
        """Open a folder that `save` wrote."""
        settings = read_settings(folder)
        if not (folder / _ENCODER_FOLDER).is_dir():
            raise AnaphorError(f"the model has no '{_ENCODER_FOLDER}' folder", _RESTORE, folder)
        model = cls(settings, _load_encoder(str(folder / _ENCODER_FOLDER), None, _RESTORE))
        try:
            model.head.load_state_dict(load_file(folder / _HEAD_FILE))
        except (OSError, RuntimeError, SafetensorError) as error:
            cause = f"the weights cannot be read ({_first_line(error)})"
            raise AnaphorError(cause, _RESTORE, folder / _HEAD_FILE) from error
        return model

    def save(self, folder: Path) -> None:
        """Write settings, head, encoder and tokenizer into an existing folder."""
        with _quiet_transformers():
            self.encoder.transformer.save_pretrained(folder / _ENCODER_FOLDER)
            self.encoder.tokenizer.save_pretrained(folder / _ENCODER_FOLDER)
        # On a GPU an LSTM's weights share one buffer, which safetensors refuses.
        weights = {name: value.cpu().clone() for name, value in self.head.state_dict().items()}
        save_file(weights, folder / _HEAD_FILE)
        FORMAT.write(folder / SETTINGS_FILE, asdict(self.settings))
        # safetensors makes its files private, whatever the umask says.
        for path in folder.rglob("*.safetensors"):
            shutil.copymode(folder / SETTINGS_FILE, path)


def read_settings(folder: Path) -> S2ESettings:
    """Read a model folder's settings, without its weights."""
    path = folder / SETTINGS_FILE
    try:
        return S2ESettings(**FORMAT.read(path))
    except TypeError as error:
        raise AnaphorError(f"the settings are damaged ({error})", _RESTORE, path) from error


def _load_encoder(name: str, layers: int | None, cure: str) -> WordEncoder:
    """Keep the bottom `layers`, or all of them for None."""
    with _quiet_transformers() as transformers:
        try:
            config = from_pretrained(transformers.AutoConfig, name)
            config.num_hidden_layers = _checked_depth(config, layers, name)
            transformer, report = from_pretrained(
                transformers.AutoModel, name, config=config, output_loading_info=True
            )
            tokenizer = from_pretrained(transformers.AutoTokenizer, name)
            # Checkpoints often lack the pooler, whose output is never read here.
            if random := [key for key in report["missing_keys"] if "pooler" not in key]:
                raise ValueError(f"it has no weights for {min(random)}")
            return WordEncoder(transformer.float(), tokenizer)
        except (OSError, ValueError, SafetensorError) as error:
            cause = f"the encoder '{name}' cannot be loaded ({_first_line(error)})"
            raise AnaphorError(cause, cure) from error


def _checked_depth(config: Any, layers: int | None, name: str) -> int:
    if config.is_encoder_decoder:
        raise AnaphorError(f"'{name}' has a decoder too", "Name an encoder, such as RoBERTa")
    depth = config.num_hidden_layers
    if layers is not None and layers > depth:
        raise AnaphorError(
            f"the s2e setting encoder_layers is {layers}, but '{name}' has {depth}",
            f"Make it at most {depth}, or null for all",
        )
    return layers or depth


@contextmanager
def _quiet_transformers() -> Iterator[Any]:
    """Yield the library, without its bars and its report of the layers that were left out."""
    transformers = require("transformers", install_extra("s2e"))
    log = transformers.utils.logging
    verbosity, had_bars = log.get_verbosity(), log.is_progress_bar_enabled()
    log.set_verbosity_error()
    log.disable_progress_bar()
    try:
        yield transformers
    finally:
        log.set_verbosity(verbosity)
        if had_bars:
            log.enable_progress_bar()


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0].rstrip(".")
