"""What an engine is: text in, text out."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import ClassVar

from anaphor.core.documents import Document
from anaphor.core.errors import AnaphorError
from anaphor.engines.options import Options
from anaphor.engines.pretrained_limits import Limits
from anaphor.engines.translation import Translation


class Engine:
    """A subclass defines `translate` or `nbest`, and `score` if it can.

    Each of the three gives one result for each sentence in `document.scored`, in order. The other
    sentences of a document are there only as context.
    """

    label: ClassVar[str] = ""  # of its row in a table; the class's name by default
    environment: ClassVar[str] = "core"  # a name in envs/, or the path of a conda file
    reach = (3, 0)  # how many sentences before and after the current one a probe gives it
    piece_sentences: int | None = None  # if it reads only within its reach: where to cut a text
    limits: Limits | None = None
    is_mended = True  # whether a translation that fails a check is asked for in another way

    def __init__(self, src: str | None, tgt: str | None, device: str) -> None:
        self.src, self.tgt, self.device = src, tgt, device

    def translate(self, documents: Iterable[Document]) -> Iterable[str]:
        """Give the best translation of each sentence."""
        return (found[0].text for found in self.nbest(documents))

    def nbest(self, documents: Iterable[Document]) -> Iterable[Sequence[Translation]]:
        """Give lists of translations, the best first."""
        raise self._lacks("give N-best lists" if self.can("translate") else "translate")

    def score(self, documents: Sequence[Document]) -> Iterable[float]:
        """Give the log-probability of each sentence's translation in `document.tgt`."""
        raise self._lacks("score given translations")

    def mean_log_probs(self, documents: Sequence[Document]) -> Iterable[float]:
        """Give the score of each sentence's translation for each of its tokens, or else words."""
        lengths = (len(text.tgt[n].split()) + 1 for text in documents for n in text.scored)
        return (score / size for score, size in zip(self.score(documents), lengths, strict=True))

    def can(self, method: str) -> bool:
        """Whether it has "translate", "nbest" or "score" of its own."""
        return defines(type(self), method)

    def windows(self, documents: Iterable[Document]) -> Iterable[Document]:
        """Give each scored sentence with the context that the model reads for it."""
        return windows(documents, *self.reach)

    def with_options(self, options: Options) -> Engine:
        """Return an engine that shares this one's model, and follows these options."""
        options.allow_only(f"the engine {type(self).__name__}")
        return self

    def check_sentence(self, sentence: str) -> None:
        """Refuse what it cannot translate, so that a caller can name the line."""

    def _lacks(self, action: str) -> AnaphorError:
        cause = f"the engine {type(self).__name__} cannot {action}"
        return AnaphorError(cause, "Do without, or choose another model")


def defines(kind: type[Engine], method: str) -> bool:
    """Answer `can` for a planner, which opens no model."""
    return getattr(kind, method) is not getattr(Engine, method)


def windows(documents: Iterable[Document], back: int, ahead: int = 0) -> Iterator[Document]:
    """Yield a document for each scored sentence, with so much of its context."""
    for document in documents:
        for number in document.scored:
            start, end = max(0, number - back), min(len(document.src), number + 1 + ahead)
            src, tgt = document.src[start:end], document.tgt[start:end]
            edges = number - start, end - number - 1
            yield Document(document.id, src, tgt, *edges, document.speakers[start:end])
