"""The engine of an export."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from pathlib import Path

from anaphor.core.errors import AnaphorError
from anaphor.data.windows import WindowSet
from anaphor.decoding.nbest import Candidate
from anaphor.engines.ctranslate2.cublas import load_cublas
from anaphor.engines.ctranslate2.search import ExportedModel
from anaphor.engines.engine import Engine
from anaphor.engines.model_folder import EXPORT_FILE, SUBWORDS_FILE, check_languages, check_trust
from anaphor.engines.options import Options
from anaphor.engines.translation import Translation
from anaphor.engines.window_engine import WindowEngine
from anaphor.model.hardware import choose_device
from anaphor.text.subwords import Vocabulary


class CTranslate2Engine(WindowEngine):
    """Translates with an export. It cannot score, rerank or force a translation's start."""

    def __init__(self, options: Options) -> None:
        folder, device = Path(options.model), choose_device(options.device)
        if options.precision:
            cure = "Export the model again with --quantization"
            raise AnaphorError("an export keeps the precision that it was given", cure, folder)
        if device.type == "cuda" and sys.platform == "linux":
            load_cublas()
        self._model = ExportedModel(folder, device)
        check_trust(self._model.card, options.trust, folder / EXPORT_FILE)
        check_languages(self._model.card, options.src, options.tgt, folder)
        super().__init__(options, self._model.card, Vocabulary.load(folder / SUBWORDS_FILE), "cpu")

    def candidates(self, windows: WindowSet) -> list[list[Candidate]]:
        """Each list holds the best translation alone."""
        given = windows, self.settings, self.vocabulary.tgt.decode, self.options.batch_tokens
        return [[best] for best in self._model.translate(*given)]

    def continuations(self, texts: Sequence[str], starts: Sequence[str]) -> list[list[Translation]]:
        raise self._lacks("go on from a given start")

    def with_options(self, options: Options) -> Engine:
        if options.mode == "prefix":
            raise self._lacks("use the prefix mode")
        if options.rerank or options.rescore:
            raise self._lacks("rerank or rescore")
        return super().with_options(options)

    def _lacks(self, action: str) -> AnaphorError:
        return AnaphorError(f"an export cannot {action}", "Use the model folder that it came from")
