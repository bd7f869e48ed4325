"""Which words of a translation depend on the context, and on which of its words.

As in PECoRe (Sarti et al. 2024), a word is set against what the model writes without the context.
Where that work follows gradients, this leaves out one word of the context at a time, so it needs
only an engine's scores.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from itertools import islice, product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from anaphor.analysis.translator import gather_scores, translate_output
from anaphor.core.chunks import gather
from anaphor.core.documents import Document
from anaphor.core.errors import AnaphorError
from anaphor.engines.engine import Engine, windows

_WORD = re.compile(r"[\u3040-\u30ff\u4e00-\u9fff]|\w+")
_LEAST_SHIFT = 1.0  # nats by which the context must move the choice between the two wordings
_MOST_CUES = 3
_CHUNK_SENTENCES = 100


@dataclass(frozen=True)
class DependentWord:
    """A word of a translation, at the character `start`, that the context decided."""

    word: str
    without_context: str
    cues: list[str]  # the strongest first
    start: int
    strengths: list[float]  # of each cue: the nats that the choice loses without it


@dataclass(frozen=True)
class Explanation:
    """One sentence's translation, with the words of it that depend on the context."""

    source: str
    text: str
    alone: str  # the translation without context
    words: list[DependentWord]
    # The context's sentences, each as its source and its translation.
    before: Sequence[tuple[str, str]] = ()
    after: Sequence[tuple[str, str]] = ()
    starts_document: bool = False

    @property
    def is_changed(self) -> bool:
        """Whether it has a context, and is translated otherwise without it."""
        return bool(self.before or self.after) and self.text != self.alone

    def with_cues(self, sentence: str) -> list[tuple[str, float]]:
        """Cut a sentence of the context into pieces, each with its strength as a cue, or 0."""
        cues = (pair for word in self.words for pair in zip(word.cues, word.strengths, strict=True))
        strengths = dict(sorted(cues))  # of a cue to several words, the greatest stays
        return [
            (piece, strengths.get(piece, 0)) for piece in re.split(f"({_WORD.pattern})", sentence)
        ]


def explain(engine: Engine, documents: Iterable[Document]) -> Iterator[Explanation]:
    """Translate documents with and without their context, and explain each sentence."""
    if not engine.can("score"):
        raise AnaphorError(
            "this engine cannot score given translations, which explaining needs",
            "Run the model on this machine, or use `anaphor probe`",
        )
    for chunk in gather(documents, lambda document: len(document.src), _CHUNK_SENTENCES):
        sources = [Document(document.id, document.src) for document in chunk]
        written = iter(translate_output(engine, sources).lines)
        translated = [
            replace(document, tgt=[*islice(written, len(document.src))]) for document in chunk
        ]
        alone = translate_output(engine, [*windows(chunk, 0)]).lines
        starts = (number == document.context for document in chunk for number in document.scored)
        found = zip(windows(translated, *engine.reach), alone, starts, strict=True)
        for window, bare, is_first in found:
            words = [*dependent_words(engine, window, bare)] if len(window.src) > 1 else []
            pairs, at = [*zip(window.src, window.tgt, strict=True)], window.context
            yield Explanation(*pairs[at], bare, words, pairs[:at], pairs[at + 1 :], is_first)


def dependent_words(engine: Engine, window: Document, alone: str) -> Iterator[DependentWord]:
    """Yield the words of a window's translation that its context decided, with their cues. `alone`
    is the translation of that sentence without context."""
    text, (bare,) = window.tgt[window.context], windows([window], 0)
    ours, theirs = [*_WORD.finditer(text)], [*_WORD.finditer(alone)]
    matcher = SequenceMatcher(None, _WORD.findall(text), _WORD.findall(alone), autojunk=False)
    for kind, first, last, other_first, other_last in matcher.get_opcodes():
        if kind not in ("replace", "delete"):
            continue
        start, end = ours[first].start(), ours[last - 1].end()
        instead = ""
        if kind == "replace":
            instead = alone[theirs[other_first].start() : theirs[other_last - 1].end()]
        rival = " ".join(f"{text[:start]}{instead}{text[end:]}".split())
        with_context, without = _margins(engine, [window, bare], rival)
        if with_context - without < _LEAST_SHIFT:
            continue
        left_out = [*_without_each_word(window)]
        drops = with_context - _margins(engine, [context for _, context in left_out], rival)
        strengths: dict[str, float] = {}
        for place in np.argsort(-drops, kind="stable"):
            if drops[place] > 0 and len(strengths) < _MOST_CUES:
                strengths.setdefault(left_out[place][0], float(drops[place]))
        yield DependentWord(text[start:end], instead, [*strengths], start, [*strengths.values()])


def _margins(engine: Engine, contexts: Sequence[Document], rival: str) -> NDArray[np.float64]:
    """Return by how much each window's translation scores above the rival. What an engine adds for
    the context's own translation is the same for both."""
    rivals = [window.with_translation(rival) for window in contexts]
    return np.subtract(*gather_scores(engine.score, [*contexts, *rivals]).reshape(2, -1))


def _without_each_word(window: Document) -> Iterator[tuple[str, Document]]:
    """Yield each word of the context, in both languages, with the window that lacks it."""
    for number, side in product(range(len(window.src)), ("src", "tgt")):
        lines = getattr(window, side)
        for word in _WORD.finditer(text := lines[number]) if number != window.context else ():
            rest = " ".join(f"{text[: word.start()]}{text[word.end() :]}".split())
            changed: dict[str, Any] = {side: [*lines[:number], rest, *lines[number + 1 :]]}
            yield word[0], replace(window, **changed)
