"""A model folder or a Hugging Face encoder-decoder, in anaphor's own Transformer."""

from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext

from anaphor.core.documents import Document
from anaphor.data.windows import WindowSet
from anaphor.decoding.inference import translate_windows
from anaphor.decoding.nbest import Candidate
from anaphor.decoding.scoring import score_references
from anaphor.engines.native.likelihood import sentence_log_probs
from anaphor.engines.native.load_model import load_named
from anaphor.engines.options import Options
from anaphor.engines.translation import Translation
from anaphor.engines.window_engine import WindowEngine
from anaphor.model.precision import searching


class NativeEngine(WindowEngine):
    """Translates and scores with any of our systems, and with any backbone."""

    def __init__(self, options: Options) -> None:
        card, vocabulary, self.model = load_named(options)
        super().__init__(options, card, vocabulary, str(self.model.device))

    def candidates(self, windows: WindowSet, continues: bool = False) -> list[list[Candidate]]:
        return translate_windows(
            self.model,
            windows,
            self.settings,
            self.vocabulary.tgt.decode,
            explain=self.beta is not None,
            batch_tokens=self.options.batch_tokens,
            beta=self.beta if self.options.rescore else None,
            continues=continues,
            precision=self.options.precision,
        )

    def continuations(self, texts: Sequence[str], starts: Sequence[str]) -> list[list[Translation]]:
        """Give N-best lists of the rest of each text's translation, whose start is given."""
        documents = [Document("", [a], [b]) for a, b in zip(texts, starts, strict=True)]
        windows = self.preprocessor.windows(documents, rerank=False, with_targets=True)
        lists = self.candidates(windows, continues=True)
        return [
            [Translation(rest.text.strip(), rest.translation) for rest in found] for found in lists
        ]

    def score(self, documents: Sequence[Document]) -> Iterable[float]:
        """Give log p(y | x) of each scored sentence's whole window, or if reranking, its eq. 13."""
        rerank = self.beta is not None
        windows = self.preprocessor.windows(documents, rerank=rerank, with_targets=True)
        with self._scoring():
            return score_references(self.model, windows, self.beta)

    def mean_log_probs(self, documents: Sequence[Document]) -> Iterable[float]:
        windows = self.preprocessor.windows(documents, rerank=False, with_targets=True)
        with self._scoring():
            return sentence_log_probs(self.model.eval(), windows)

    def _scoring(self) -> AbstractContextManager[None]:
        precision = self.options.precision
        return searching(self.model, precision) if precision else nullcontext()
