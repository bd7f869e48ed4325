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
        "native": "anaphor.engines.native:NativeEngine",
        "fairseq": "anaphor.engines.fairseq:FairseqEngine",
    },
    Engine,
)

_ADDRESS = re.compile(r"[\w.]+:\w+")


def open_engine(
    model: str | Path,
    src: str | None = None,
    tgt: str | None = None,
    device: str = "auto",
    clusters: str | Path | None = None,
) -> Engine:
    """Open a model folder, an export, a Hugging Face model, or the address of a user's engine."""
    name = str(model)
    if _ADDRESS.fullmatch(name) and not Path(name).exists():
        engine = ENGINES[name]
    else:
        engine = next(ENGINES[each] for each in ENGINES if ENGINES[each].recognises(name))
    return engine.open(name, src, tgt, device, clusters)
