"""The engine of an export."""

import sys
from collections.abc import Sequence
from pathlib import Path

import torch

from anaphor.core.errors import AnaphorError
from anaphor.data.windows import WindowSet
from anaphor.decoding.inference import BATCH_TOKENS
from anaphor.decoding.nbest import Candidate
from anaphor.engines.ctranslate2.conversion import ctranslate2
from anaphor.engines.ctranslate2.cublas import load_cublas
from anaphor.engines.ctranslate2.folder import read_export_card
from anaphor.engines.ctranslate2.search import Search
from anaphor.engines.engine import Engine
from anaphor.engines.model_folder import SUBWORDS_FILE, check_languages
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
        self._export = read_export_card(folder, options.trust)
        check_languages(self._export.model, options.src, options.tgt, folder)
        try:
            self._translator = ctranslate2().Translator(
                str(folder),
                device.type,
                device_index=device.index or 0,
                intra_threads=torch.get_num_threads(),
            )
        except (RuntimeError, ValueError, MemoryError) as error:
            raise AnaphorError(
                f"CTranslate2 cannot open this ({error})", "Export the model again", folder
            ) from error
        super().__init__(
            options, self._export.model, Vocabulary.load(folder / SUBWORDS_FILE), "cpu"
        )

    def candidates(self, windows: WindowSet) -> list[list[Candidate]]:
        """Each list holds the best translation alone."""
        batch_tokens = self.options.batch_tokens or BATCH_TOKENS
        search = Search(self._translator, self._export, self.settings, batch_tokens)
        return [[best] for best in search.translate(windows, self.vocabulary.tgt.decode)]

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
