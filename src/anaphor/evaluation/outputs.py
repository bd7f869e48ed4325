"""Translations that were made elsewhere, fitted to a test set: one line for each sentence."""

import logging
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from anaphor.core.errors import AnaphorError, blamed_on
from anaphor.corpus.one_side import Item, read_side
from anaphor.corpus.pairing import paired
from anaphor.evaluation.checks import Problem, find_problems
from anaphor.evaluation.metric import Segments
from anaphor.text.resegmentation import MOST_CHARACTERS, resegment

# Lines, or for each document its text or its lines; or the path of a file of those.
Translations = Sequence[str | Sequence[Any]] | str | Path

_CANARY = "CANARY GUID"  # opens WMT's test sets, to show if a model was trained on them

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Output:
    """A line for each sentence of a test set.

    `was_cut` tells that whole documents were cut into lines here. `failed` has the reason for each
    line, counted from 0, that an engine asked for in vain.
    """

    lines: list[str]
    was_cut: bool = False
    failed: Mapping[int, str] = field(default_factory=dict)

    def problems(self, segments: Segments) -> list[Problem]:
        """Check it against whatever the test set has of sources and references."""
        sides = segments.sources, segments.references
        return find_problems(self.lines, *sides, segments.lang, segments.src_lang, self.failed)


def fit_output(given: Translations, segments: Segments, names: Sequence[str] = ()) -> Output:
    """Give a system's translations one line for each sentence of a test set, or refuse them.
    `names` are the test set's documents'."""
    if isinstance(given, str | Path):
        return fit_file(read_output(given, segments.lang), given, segments, names)
    output = _fit(items := list(given), segments, ())
    # An engine's translations say themselves whether they failed.
    sentences = (sentence for item in items if not isinstance(item, str) for sentence in item)
    faults = enumerate(getattr(sentence, "fault", None) for sentence in sentences)
    return replace(output, failed={row: fault for row, fault in faults if fault})


def read_output(path: str | Path, lang: str) -> list[Item]:
    """Read a file of translations in any format, in which a line may be a whole document."""
    return [*read_side(path, lang, "output", 10 * MOST_CHARACTERS)]


def fit_file(
    items: list[Item],
    path: str | Path,
    segments: Segments,
    names: Sequence[str] = (),
    breaks: Collection[int] = (),
) -> Output:
    """Do `fit_output` on what `read_output` has read.

    `breaks` numbers the blank lines that part the documents in the reference's file, if it has any.
    An output may also have one between each two documents.
    """
    first = [line for item in items[:1] for line in ([item] if isinstance(item, str) else item.src)]
    opening = "".join([*segments.sources[:1], *segments.references[:1]])
    if len(first) == 1 and _CANARY in first[0] and _CANARY not in opening:
        log.warning("%s: left unused WMT's canary line, which the test set has not", path)
        items = items[1:]
    items = paired(items, names, [*map(len, segments.documents)], path)
    texts = [item if isinstance(item, str) else item.src for item in items]
    with blamed_on(path):
        return _fit(texts, segments, breaks)


def _fit(items: list[Any], segments: Segments, breaks: Collection[int]) -> Output:
    """Take the items as sentences if they can be, and otherwise as documents."""
    sentences, documents = len(segments.references or segments.sources), segments.documents
    if all(isinstance(item, str) for item in items):
        items = [*map(_one_line, items)]
        texts = [*filter(None, items)]
        are_documents = len(texts) == len(documents) != sentences
        # Texts with a blank line after each can number just as many lines as the sentences.
        if not (are_documents and len(texts) > 1 and items[::2][: len(texts)] == texts):
            usual = {rows.stop + number for number, rows in enumerate(documents[:-1])}
            if (found := _as_sentences(items, sentences, [{*breaks}, usual])) is not None:
                return Output(found)
        if len(documents) == 1 and not breaks and len(texts) == sentences:
            return Output(texts)  # only the output marks documents
        items = texts if len(texts) == len(documents) else items
    elif len(items) != len(documents) and sum(map(len, items)) == sentences:
        # The two may mark their documents otherwise, or one of them none.
        return Output([_one_line(line) for item in items for line in item])
    if len(items) != len(documents):
        raise AnaphorError(
            f"it has {len(items):,} lines or documents, and the test set has {sentences:,} "
            f"sentences in {len(documents):,} document(s)",
            "Give one line for each sentence, or one for each document",
        )
    lines, was_cut = [], False
    for number, (item, rows) in enumerate(zip(items, documents, strict=True), start=1):
        if isinstance(item, str) or (len(item) == 1 < len(rows) and isinstance(item[0], str)):
            references = segments.references[rows.start : rows.stop]
            if not references:
                cause = "without a reference, a whole document cannot be cut into its sentences"
                raise AnaphorError(cause, "Give one line for each sentence")
            lines += resegment("".join(item), references, segments.lang)
            was_cut = True
        elif len(item) == len(rows):
            lines += map(_one_line, item)
        else:
            raise AnaphorError(
                f"document {number} has {len(item)} lines, and the test set's has {len(rows)}",
                "Give one line for each sentence, or the document as one text",
            )
    return Output(lines, was_cut)


def without_breaks(lines: list[str], sentences: int, breaks: Collection[int]) -> list[str] | None:
    """Return the sentences of lines that are blank at all of `breaks`, or that leave those out.
    Blank lines at the end may be empty translations, or nothing."""
    if _keeps(lines, breaks):
        lines = [line for number, line in enumerate(lines) if number not in breaks]
    return lines[:sentences] if filled_length(lines) <= sentences <= len(lines) else None


def _keeps(lines: Sequence[str], breaks: Collection[int]) -> bool:
    filled = filled_length(lines)
    inside = [lines[number] for number in breaks if number < filled]
    return bool(inside) and not any(inside)


def filled_length(lines: Sequence[str]) -> int:
    """Count the lines, without the blank ones at their end."""
    return max((number for number, line in enumerate(lines, start=1) if line), default=0)


def _as_sentences(lines: list[str], sentences: int, layouts: list[set[int]]) -> list[str] | None:
    """`layouts` are the ways in which blank lines may part the documents."""
    breaks = next((layout for layout in layouts if _keeps(lines, layout)), set())
    if (found := without_breaks(lines, sentences, breaks)) is not None:
        # Where the test set has no breaks, an output may have its own, and end in empty lines.
        blanks = lines[: filled_length(lines)].count("")
        if not any(layouts) and 0 < blanks <= len(lines) - sentences:
            cause = "this blank line may be an empty translation, or a break between documents"
            cure = "Give exactly one line for each sentence, and no blank ones after the last"
            raise AnaphorError(cause, cure, None, lines.index("") + 1)
        return found
    if breaks and len(lines) == sentences:
        raise AnaphorError(
            f"without its breaks between documents it has {len({*range(sentences)} - breaks):,} "
            f"lines, and the test set {sentences:,}",
            "Give every sentence a line, if only an empty one, and keep the breaks",
        )
    if not breaks and "" in lines and filled_length(lines) == sentences + len(layouts[0]):
        cause = "the line has text where the test set has a break between documents"
        first = min((number for number in layouts[0] if lines[number]), default=0)
        raise AnaphorError(cause, "Keep the test set's blank lines", None, first + 1)
    return None


def _one_line(given: Any) -> str:
    """It is a string or a `Translation`."""
    parts = getattr(given, "text", given).replace("\r", "\n").split("\n")
    return " ".join(filter(None, map(str.strip, parts)))
