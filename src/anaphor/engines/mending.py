"""Checking each translation, and asking in another way for one that fails.

A new translation replaces the first only if it passes every check. Otherwise the first stands, for
the caller to report.
"""

import logging
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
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
_CODE = re.compile(r"X\d+")

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Try:
    """Another way to ask for the sentence `source`, whose line follows the one `before`."""

    source: str
    before: Texts
    documents: list[Document]  # each scores one piece of it
    originals: dict[str, str]  # what its codes stand for

    def result(self, engine: Engine, lines: Sequence[Translation]) -> Translation | None:
        """Join the pieces' translations, unless they fail a check, or drop or double a code."""
        pieces = [document.src[document.context] for document in self.documents]
        for line, piece in zip(lines, pieces, strict=True):
            if line.fault or _fails(engine, (line.text, piece, "")):
                return None
        text = joined_clauses(pieces, [line.text for line in lines], engine.tgt or "")
        text = text.upper() if self.source.isupper() else text
        if any(_CODE.findall(text).count(code) != 1 for code in self.originals):
            return None
        text = _CODE.sub(lambda code: self.originals.get(code[0], code[0]), text)
        passes = text and not _fails(engine, (text, self.source, ""), self.before)
        return Translation(text, mean_score(lines)) if passes else None


def mended(
    engine: Engine, translate: Translate, documents: Iterable[Document]
) -> Iterator[Translation]:
    """Yield what `translate` gives for each scored sentence, or else a better try."""
    given, kept = tee(documents)
    found = translate(given)
    places = ((document, number) for document in kept for number in document.scored)
    total = 0
    while chunk := [*islice(zip(found, places, strict=True), _MENDED_TOGETHER)]:
        lines, untried = [line for line, _ in chunk], dict(_failures(engine, chunk))
        # A round makes the next try of each line that still fails.
        while tries := {row: new for row, rest in untried.items() if (new := next(rest, None))}:
            with quietly("anaphor"):  # an engine's warnings would count the tries as sentences
                asked = [document for attempt in tries.values() for document in attempt.documents]
                answers = iter([*translate(asked)])
            for row, attempt in tries.items():
                if line := attempt.result(engine, [*islice(answers, len(attempt.documents))]):
                    lines[row], total = line, total + 1
                    del untried[row]
        yield from lines
    if total:
        log.info("%d translation(s) failed a check, and were mended", total)


def _failures(
    engine: Engine, chunk: Sequence[tuple[Translation, tuple[Document, int]]]
) -> Iterator[tuple[int, Iterator[_Try]]]:
    """Yield the row of each line that fails, with its tries."""
    before = "", "", ""
    for row, (line, (document, number)) in enumerate(chunk):
        texts = line.text, document.src[number], ""
        is_cut = line.fault == "cut at the token limit"
        if line.fault not in _FINAL_FAULTS and (is_cut or _fails(engine, texts, before)):
            alone = replace(document, context=number, lookahead=len(document.src) - number - 1)
            yield row, _tries(engine, alone, line.text, before)
        before = texts


def _tries(engine: Engine, document: Document, failed: str, before: Texts) -> Iterator[_Try]:
    """Yield the ways to ask for a document's one scored sentence that give the model a new text."""
    (read,), (window,) = engine.windows([document]), windows([document], *engine.reach)
    source, asked = window.src[window.context], [[*read.src]]
    for keeps_context, protects, halvings in _TRIES:
        text, originals = _protected(source, failed) if protects else (source, {})
        if keeps_context:
            request = [*window.src[: window.context], text, *window.src[window.context + 1 :]]
            documents = [replace(window, src=request)]
        else:
            request = clauses(text, halvings, engine.src or "")
            documents = [Document(window.id, [piece]) for piece in request]
        if request not in asked:
            asked.append(request)
            yield _Try(source, before, documents, originals)


def _fails(engine: Engine, texts: Texts, before: Texts = ("", "", "")) -> bool:
    src = engine.src or "en"
    return line_problem(texts, src, engine.tgt or src, before) is not None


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
