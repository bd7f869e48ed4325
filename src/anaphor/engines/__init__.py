"""What turns documents into translations, one package each; and the model folder.

An engine imports its toolkit only when it is used, so a planner can ask what it can do.
"""

from __future__ import annotations

import re
from pathlib import Path

from anaphor.core.registry import Registry
from anaphor.engines.engine import Engine

# A folder goes to the first that recognises it.
ENGINES: Registry[type[Engine]] = Registry(
    "engine",
    {
        "ctranslate2": "anaphor.engines.ctranslate2:CTranslate2Engine",
        "causal": "anaphor.engines.llm.causal:CausalEngine",
        "native": "anaphor.engines.native:NativeEngine",
        "fairseq": "anaphor.engines.fairseq:FairseqEngine",
    },
    Engine,
)

ADDRESS = re.compile(r"[\w.]+:\w+")


def open_engine(
    model: str | Path,
    src: str | None = None,
    tgt: str | None = None,
    device: str = "auto",
    clusters: str | Path | None = None,
    server: str | None = None,
) -> Engine:
    """Open a model folder, an export, a Hugging Face model, the address of a user's engine, or a
    model on a server."""
    name = str(model)
    if server:
        from anaphor.engines.llm.server import ServerEngine

        return ServerEngine(name, src, tgt, server)
    if ADDRESS.fullmatch(name) and not Path(name).exists():
        engine = ENGINES[name]
    else:
        known = (ENGINES[each] for each in ENGINES if tgt or not ENGINES[each].needs_languages)
        engine = next(each for each in known if each.recognises(name))
    return engine.open(name, src, tgt, device, clusters)
