"""Translating raw documents with a model folder."""

from __future__ import annotations

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import get_args

import numpy as np
from numpy.typing import NDArray

from anaphor.annotators.cohesion import has_wordnet
from anaphor.core.chunks import gather
from anaphor.core.documents import Document
from anaphor.core.errors import AnaphorError, suggest
from anaphor.core.settings import DecodingSettings, Mode
from anaphor.corpus.long_documents import cut_pieces
from anaphor.decoding.inference import BATCH_TOKENS, translate_windows, warn_of_shortened
from anaphor.decoding.nbest import Candidate, pick, warn_of_cut
from anaphor.decoding.scoring import score_references
from anaphor.engines.ctranslate2.search import ExportedModel
from anaphor.engines.load_model import open_model
from anaphor.engines.preprocessing import Preparer
from anaphor.model.transformer import Transformer

PIECE_SENTENCES = 1000  # a longer document has seams
# The prefix mode takes one sentence of each piece at a time, so it needs many to fill a batch.
CHUNK_SENTENCES = {"window": 2000, "prefix": 20_000}

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Translation:
    text: str
    score: float  # of the whole window: log p(y | x) normalised for length, or eq. 13 if reranked


@dataclass
class _Tally:
    """What a whole input is warned of, once."""

    sentences: int = 0
    shortened: int = 0
    cut: int = 0
    first_cut: int = 0

    def add(self, best: Candidate) -> None:
        self.sentences += 1
        if best.cut:
            self.cut, self.first_cut = self.cut + 1, self.first_cut or self.sentences

    def warn(self, max_tokens: int) -> None:
        warn_of_shortened(self.shortened, self.sentences, max_tokens)
        if self.cut:
            warn_of_cut(self.cut, self.sentences, self.first_cut)


class Translator:
    """Opens a model folder, an export of one, or a Hugging Face model that is to translate from
    `src` (English by default) into `tgt`. `clusters` names a file of the input's clusters, to be
    used in place of the model's own annotator."""

    def __init__(
        self,
        folder: str | Path,
        *,
        device: str = "auto",
        clusters: str | Path | None = None,
        src: str | None = None,
        tgt: str | None = None,
    ) -> None:
        self._folder = folder
        self.card, self.vocabulary, self._network = open_model(folder, src, tgt, device)
        on = "cpu" if isinstance(self._network, ExportedModel) else str(self._network.device)
        self._preparer = Preparer(self.card, self.vocabulary, clusters, on)
        self.tokenizer = self._preparer.tokenizer
        if self.card.wordnet is not None and self.card.wordnet != has_wordnet():
            log.warning(
                "this model was trained %s WordNet, unlike here, so it gets other cohesion chains",
                "with" if self.card.wordnet else "without",
            )

    @property
    def model(self) -> Transformer:
        if isinstance(self._network, ExportedModel):
            raise self._beyond_export("score translations")
        return self._network

    def translate(
        self,
        documents: Sequence[Sequence[str]],
        *,
        beam: int | None = None,
        mode: Mode | None = None,
        rerank: bool = False,
        rescore: bool = False,
        batch_tokens: int | None = None,
    ) -> list[list[Translation]]:
        """Return a translation of every sentence of every document.

        `rerank` applies eq. 13 to the finished hypotheses, and `rescore` to the live ones too.
        """
        if any(isinstance(document, str) for document in documents):
            raise AnaphorError("a document is a string", "Give each as a list of its sentences")
        stream = self.stream(
            documents,
            beam=beam,
            mode=mode,
            rerank=rerank,
            rescore=rescore,
            batch_tokens=batch_tokens,
        )
        found = iter(list(stream))  # its warnings come at its end
        return [list(islice(found, len(sentences))) for sentences in documents]

    def stream(
        self,
        documents: Iterable[Iterable[str]],
        *,
        beam: int | None = None,
        mode: Mode | None = None,
        rerank: bool = False,
        rescore: bool = False,
        batch_tokens: int | None = None,
    ) -> Iterator[Translation]:
        """Yield what `translate` returns, sentence by sentence, reading only a chunk ahead."""
        if rescore and self.card.recipe.aligned:
            raise AnaphorError("the aligned head cannot score inside the search", "Rerank instead")
        settings, beta = self._settings(beam, mode), self._beta(rerank or rescore)
        return self._stream(documents, settings, beta, rescore, batch_tokens or BATCH_TOKENS)

    def count_subwords(self, sentence: str) -> int:
        return len(self.vocabulary.src.ids(self.tokenizer.tokenize([sentence])[0]))

    def score(self, documents: Sequence[Document], *, rerank: bool = False) -> NDArray[np.float64]:
        """Return log p(y | x) of the window of each scored sentence, or else its eq. 13."""
        beta = self._beta(rerank)
        windows = self._preparer.windows(documents, rerank=rerank, with_targets=True)
        return score_references(self.model, windows, beta)

    def _stream(
        self,
        documents: Iterable[Iterable[str]],
        settings: DecodingSettings,
        beta: float | None,
        rescore: bool,
        batch_tokens: int,
    ) -> Iterator[Translation]:
        window, tally, explain = self.card.recipe.window, _Tally(), beta is not None
        detokenize, weight = self.vocabulary.tgt.decode, beta or 0.0
        whole = self._preparer.needs_whole_documents(explain)
        pieces = cut_pieces(documents, window, None if whole else PIECE_SENTENCES)
        for chunk in gather(
            pieces, lambda piece: len(piece.scored), CHUNK_SENTENCES[settings.mode]
        ):
            windows = self._preparer.windows(chunk, rerank=explain)
            tally.shortened += windows.shortened
            if isinstance(self._network, ExportedModel):
                best = self._network.translate(windows, settings, detokenize, batch_tokens)
            else:
                lists = translate_windows(
                    self._network,
                    windows,
                    settings,
                    detokenize,
                    explain=explain,
                    batch_tokens=batch_tokens,
                    beta=beta if rescore else None,
                )
                best = [pick(found, weight) for found in lists]
            for each in best:
                tally.add(each)
                yield Translation(each.text, each.score(weight))
        tally.warn(settings.max_tokens or window.max_tokens)

    def _settings(self, beam: int | None, mode: Mode | None) -> DecodingSettings:
        own = self.card.decoding
        if mode is not None and mode not in get_args(Mode):
            raise AnaphorError(f"there is no mode '{mode}'", suggest(mode, get_args(Mode)))
        if mode == "prefix" and isinstance(self._network, ExportedModel):
            raise self._beyond_export("use the prefix mode")
        return replace(own, beam=own.beam if beam is None else beam, mode=mode or own.mode)

    def _beyond_export(self, action: str) -> AnaphorError:
        cure = "Use the model folder that it came from"
        return AnaphorError(f"an export cannot {action}", cure, self._folder)

    def _beta(self, rerank: bool) -> float | None:
        if rerank and isinstance(self._network, ExportedModel):
            raise self._beyond_export("rerank or rescore")
        if rerank and self.card.beta is None:
            raise AnaphorError(
                f"a '{self.card.recipe.system}' model cannot rerank",
                "Use a 'trans-coref' model, or do without reranking",
                self._folder,
            )
        return self.card.beta if rerank else None
