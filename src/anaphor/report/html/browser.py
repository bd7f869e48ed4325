"""Translations side by side, as data for a page to search and filter."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np

from anaphor.evaluation.chrf import chrf_from_counts, count_chrf_of_all
from anaphor.evaluation.discourse.tags import tagged_words
from anaphor.evaluation.metric import Segments
from anaphor.evaluation.significance import by_document
from anaphor.report.html.privacy import without_paths

MOST_CHARACTERS = 2000  # of one line
MOST_TEXT = 6_000_000  # characters of all translations together
_NEAR = 200  # characters of a neighbouring line

Piece = tuple[str, int | str]  # text, and the number of its cluster, or its tag, or 0


@dataclass(frozen=True)
class Line:
    """A line of the source, with what comes before and after it."""

    document: str
    before: Sequence[Piece]
    source: Sequence[Piece]
    after: Sequence[Piece]

    @classmethod
    def of(cls, document: str, lines: Sequence[str], number: int) -> Line:
        before = lines[number - 1] if number else ""
        before = f"…{before[-_NEAR:].partition(' ')[2]}" if len(before) > _NEAR else before
        after = clipped(lines[number + 1], _NEAR) if number + 1 < len(lines) else ""
        return cls(document, pieces(before), pieces(lines[number]), pieces(after))


def browser_sample(
    corpus: str,
    segments: Segments,
    lines: Sequence[Line],
    outputs: Mapping[str, Sequence[str]],
    colours: Mapping[str, str],
    total: int | None = None,
) -> dict[str, Any]:
    """`total` is the size of the test set, if `segments` are only its start."""
    texts = [segments.references, *outputs.values()]
    sizes = np.cumsum([sum(map(len, each)) for each in zip(*texts, strict=True)])
    held = max(1, int(sizes.searchsorted(MOST_TEXT)))
    references, *translations = (_tagged(segments, each, held) for each in texts)
    documents = [each for each in segments.documents if each.start < held]
    scores = [
        chrf_from_counts(by_document(each.counts, segments.documents)).round(1).tolist()
        for each in (count_chrf_of_all(segments, texts[1:]) if outputs else ())
    ]
    return {
        "corpus": corpus,
        "src": segments.src_lang.replace("_", "-"),
        "tgt": segments.lang.replace("_", "-"),
        "systems": [{"name": name, "colour": colours[name]} for name in outputs],
        "total": total or len(lines),
        "documents": [
            {
                "name": clipped(without_paths(lines[own.start].document), _NEAR),
                "lines": len(own),
                "chrf": [each[number] for each in scores],
            }
            for number, own in enumerate(documents)
        ],
        "rows": [
            {
                **vars(lines[n]),
                "document": number,
                "number": n + 1,
                "reference": references[n],
                "outputs": [each[n] for each in translations],
            }
            for number, own in enumerate(documents)
            for n in own
            if n < held
        ],
    }


def pieces(text: str, marks: Iterable[tuple[int, int, int | str]] = ()) -> list[Piece]:
    """Cut a text at marks (start, end, owner). Where they overlap, the later one shows."""
    owners: list[int | str] = [0] * len(text)
    for start, end, owner in marks:
        owners[start:end] = [owner] * (end - start)
    shown, found, start = clipped(text, MOST_CHARACTERS), [], 0
    for owner, run in groupby([*owners[:MOST_CHARACTERS], 0][: len(shown)]):
        end = start + len([*run])
        found.append((shown[start:end], owner))
        start = end
    return found


def clipped(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[:most]}…"


def _tagged(segments: Segments, lines: Sequence[str], held: int) -> list[list[Piece]]:
    return [
        pieces(line, ((word.start, word.end, tag) for word, tag in tags.items()))
        for line, tags in zip(lines[:held], tagged_words(segments, lines), strict=False)
    ]
