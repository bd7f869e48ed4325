"""Checking each translation, and asking in another way for one that fails.

A new translation replaces the first only if it passes every check. Otherwise the first stands, for
the caller to report.
"""

from __future__ import annotations

import logging
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import count, islice, tee

from anaphor.core.documents import Document
from anaphor.core.logs import quietly
from anaphor.engines.engine import Engine, windows
from anaphor.engines.translation import PASSING_FAULTS, Translation, mean_score
from anaphor.text.line_checks import Texts, line_problem
from anaphor.text.sentences import clauses, joined_clauses
from anaphor.text.verbatim import lost_items, verbatim_items

Translate = Callable[[Iterable[Document]], Iterator[Translation]]

# Each try says whether to keep the context, whether to give codes for what must not change, and
# how many times to halve the sentence.
_TRIES = ((True, True, 0), (False, False, 0), (False, True, 0), (False, True, 1), (False, True, 2))
_FINAL_FAULTS = ("refused", *PASSING_FAULTS)  # these are no matter of wording
_MENDED_TOGETHER = 500  # sentences, so that the tries fill batches

log = logging.getLogger(__name__)


@dataclass
class _Failure:
    window: Document  # the sentence in its context
    first: Translation
    before: Texts
    asked: set[tuple[str, ...]] = field(default_factory=set)

    @property
    def source(self) -> str:
        return self.window.src[self.window.context]


def mended(
    engine: Engine, translate: Translate, documents: Iterable[Document]
) -> Iterator[Translation]:
    """Yield what `translate` gives for each scored sentence, or else a better try."""
    given, kept = tee(documents)
    found = translate(given)
    places = ((document, number) for document in kept for number in document.scored)
    total = 0
    while chunk := [*islice(zip(found, places, strict=True), _MENDED_TOGETHER)]:
        lines = [line for line, _ in chunk]
        failures = dict(_failures(engine, chunk))
        for keeps_context, protects, halvings in _TRIES:
            tries = {
                row: _Try(failure, keeps_context, protects, halvings, engine.src or "")
                for row, failure in failures.items()
            }
            for row, line in _answers(engine, translate, tries):
                lines[row], total = line, total + 1
                del failures[row]
        yield from lines
    if total:
        log.info("%d translation(s) failed a check, and were mended", total)


def _failures(
    engine: Engine, chunk: Sequence[tuple[Translation, tuple[Document, int]]]
) -> Iterator[tuple[int, _Failure]]:
    before = "", "", ""
    for row, (line, (document, number)) in enumerate(chunk):
        texts = line.text, document.src[number], ""
        is_cut = line.fault == "cut at the token limit"
        if line.fault not in _FINAL_FAULTS and (is_cut or _fails(engine, texts, before)):
            alone = replace(document, context=number, lookahead=len(document.src) - number - 1)
            (read,), (window,) = engine.windows([alone]), windows([alone], *engine.reach)
            yield row, _Failure(window, line, before, {tuple(read.src)})
        before = texts


def _fails(engine: Engine, texts: Texts, before: Texts = ("", "", "")) -> bool:
    src = engine.src or "en"
    return line_problem(texts, src, engine.tgt or src, before) is not None


class _Try:
    """Another way to ask for a sentence. `documents` has one scored sentence for each piece."""

    def __init__(
        self, failure: _Failure, keeps_context: bool, protects: bool, halvings: int, lang: str
    ) -> None:
        self.failure, window = failure, failure.window
        text, self._originals = failure.source, dict[str, str]()
        if protects:
            text, self._originals = _protected(text, failure.first.text)
        self.pieces = clauses(text, halvings, lang)
        self.documents = [Document(window.id, [piece]) for piece in self.pieces]
        if keeps_context:
            src = [*window.src[: window.context], text, *window.src[window.context + 1 :]]
            self.documents = [replace(window, src=src)]

    def text(self, translations: Sequence[str], lang: str) -> str | None:
        """Put the pieces together, unless the model has dropped or doubled a code."""
        text = joined_clauses(self.pieces, translations, lang)
        text = text.upper() if self.failure.source.isupper() else text
        codes = re.findall(r"X\d+", text)
        if any(codes.count(code) != 1 for code in self._originals):
            return None
        return re.sub(r"X\d+", lambda code: self._originals.get(code[0], code[0]), text)


def _protected(source: str, failed: str) -> tuple[str, dict[str, str]]:
    """Return the source with codes, and what each stands for. A plain number that came through
    stays, since it shapes the words around it. Models copy capitals, so those are lowered."""
    lost, originals, text, done = lost_items(source, failed), {}, "", 0
    codes = (code for n in count(1) if (code := f"X{n}") not in source)
    lower = str.lower if source.isupper() else str
    for item in verbatim_items(source):
        if item[0] in lost or not item[0].isdecimal():
            originals[code := next(codes)] = item[0]
            text, done = text + lower(source[done : item.start()]) + code, item.end()
    text += lower(source[done:])
    return (text[:1].upper() + text[1:] if source.isupper() else text), originals


def _answers(
    engine: Engine, translate: Translate, tries: dict[int, _Try]
) -> Iterator[tuple[int, Translation]]:
    """Make the tries that ask for something new, and yield the translations that pass."""
    new = {}
    for row, attempt in tries.items():
        request = tuple(text for document in attempt.documents for text in document.src)
        if request not in attempt.failure.asked:
            attempt.failure.asked.add(request)
            new[row] = attempt
    documents = [document for attempt in new.values() for document in attempt.documents]
    with quietly("anaphor"):  # an engine's warnings would count the tries as sentences
        found = iter([*translate(documents)] if documents else [])
    for row, attempt in new.items():
        lines, failure = [*islice(found, len(attempt.pieces))], attempt.failure
        text = attempt.text([line.text for line in lines], engine.tgt or "")
        pieces_pass = not any(
            line.fault or _fails(engine, (line.text, piece, ""))
            for line, piece in zip(lines, attempt.pieces, strict=True)
        )
        if text and pieces_pass and not _fails(engine, (text, failure.source, ""), failure.before):
            yield row, Translation(text, mean_score(lines))
