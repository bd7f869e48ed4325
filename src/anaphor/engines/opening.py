"""Opening the engine that a model's name means.

Each engine is imported only when it is chosen, so that a server or a user's engine needs no torch.
"""

import json
import logging
import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from anaphor.core.atomic import note_input
from anaphor.core.hub import is_hub_name, model_file
from anaphor.core.registry import Registry
from anaphor.engines.context import LimitedContext
from anaphor.engines.engine import Engine
from anaphor.engines.model_folder import EXPORT_FILE
from anaphor.engines.options import Options

_ADDRESS = re.compile(r"[\w.]+:\w+")
_MODEL_SUFFIXES = (".json", ".safetensors", ".bin", ".model")
_OWN_ENGINES: Registry[type[Engine]] = Registry("engine", {}, Engine)

log = logging.getLogger(__name__)


def open_engine(options: Options, default_context: int | None = None) -> Engine:
    """Open a model folder, an export, a Hugging Face model, a user's engine, or a server's model.

    A model that reads no context by itself is given `default_context` sentences, if it can take
    any and the options state none.
    """
    for folder in filter(None, (options.model, options.reranker)):
        for file in Path(folder).glob("*"):
            if file.suffix in _MODEL_SUFFIXES:
                note_input(file)
    engine = _open_model(options).with_options(options)
    if options.context and options.context > engine.reach[0]:
        log.warning(
            "this model reads only the %d earlier sentences of its training", engine.reach[0]
        )
    if options.reranker:
        from anaphor.engines.reranked import open_reranked

        engine = open_reranked(engine, options)
    if default_context and options.context is None and not any(engine.reach):
        engine = engine.with_options(replace(options, context=default_context))
    return engine


def _open_model(options: Options) -> Engine:
    name = options.model
    if options.server:
        from anaphor.engines.llm.server import ServerEngine

        return ServerEngine(options)
    if _ADDRESS.fullmatch(name) and not Path(name).exists():
        engine = _OWN_ENGINES[name](options.src, options.tgt, options.device)
        return engine if options.context is None else LimitedContext(engine, options.context)
    if Path(name, EXPORT_FILE).is_file():
        from anaphor.engines.ctranslate2.engine import CTranslate2Engine

        return CTranslate2Engine(options)
    if options.tgt and _is_chat_model(name):
        from anaphor.engines.llm.causal import CausalEngine

        return CausalEngine(options)
    from anaphor.engines.native.engine import NativeEngine

    return NativeEngine(options)  # if it cannot open it, it says what it looked for


def _is_chat_model(name: str) -> bool:
    """Any Hugging Face model that is no backbone is left to transformers."""
    from anaphor.model.pretrained.files import FAMILIES

    is_there = is_hub_name(name) or Path(name).is_dir()
    if is_there and (config := model_file(name, "config.json")):
        with suppress(ValueError, LookupError, TypeError):
            return json.loads(config.read_bytes())["model_type"] not in FAMILIES
    return False
