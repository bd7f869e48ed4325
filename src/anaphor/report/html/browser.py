"""Translations side by side with their cases, as data for a page to search and filter."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np

from anaphor.analysis.comparison import Comparison
from anaphor.core.documents import Document
from anaphor.evaluation.chrf import chrf_from_counts, count_chrf_of_all
from anaphor.evaluation.significance import by_document
from anaphor.report.html.case_lists import case_lists
from anaphor.report.html.privacy import without_paths

MOST_CHARACTERS = 2000  # of one line
MOST_TEXT = 6_000_000  # characters of all translations together
_NEAR = 200  # characters of a neighbouring line

Piece = tuple[str, int]  # text, and the number of its cluster, or 0


@dataclass(frozen=True)
class Line:
    """A line of the source, with what comes before and after it."""

    before: Sequence[Piece]
    source: Sequence[Piece]
    after: Sequence[Piece]


def plain_lines(documents: Iterable[Document]) -> Iterator[Line]:
    """Yield each scored line between its neighbours."""
    for document in documents:
        lines = ["", *document.src, ""]
        for number in document.scored:
            before, source, after = lines[number : number + 3]
            if len(before) > _NEAR:
                before = f"…{before[-_NEAR:].partition(' ')[2]}"
            yield Line(pieces(before), pieces(source), pieces(clipped(after, _NEAR)))


def browser_sample(
    comparison: Comparison,
    lines: Sequence[Line],
    names: Sequence[str],
    colours: Mapping[str, str],
    corpus: str = "",
) -> dict[str, Any]:
    """`lines` may be only the start of the test set. `names` has that of each document."""
    segments, systems = comparison.segments, [*comparison.outputs]
    references = segments.all_references if segments.references else []
    outputs = [output.lines for output in comparison.outputs.values()]
    sizes = np.cumsum([sum(map(len, texts)) for texts in zip(*references, *outputs, strict=True)])
    held = min(len(lines), max(1, int(sizes.searchsorted(MOST_TEXT))))
    documents = [rows for rows in segments.documents if rows.start < held]
    scores = [
        chrf_from_counts(by_document(counted.counts, segments.documents)).round(1).tolist()
        for counted in (count_chrf_of_all(segments, outputs) if references and outputs else ())
    ]
    return {
        "corpus": corpus,
        "src": segments.src_lang.replace("_", "-"),
        "tgt": segments.lang.replace("_", "-"),
        "systems": [
            {"name": name, "colour": colours[name], "baseline": comparison.baselines.get(name)}
            for name in systems
        ],
        "total": len(sizes),
        "documents": [
            {
                "name": clipped(without_paths(names[number]), _NEAR),
                "lines": len(rows),
                "chrf": [of_system[number] for of_system in scores],
            }
            for number, rows in enumerate(documents)
        ],
        "rows": [
            {
                **vars(lines[row]),
                "document": number,
                "references": [clipped(text[row], MOST_CHARACTERS) for text in references],
                "outputs": [clipped(text[row], MOST_CHARACTERS) for text in outputs],
                "read": [_context(comparison.read[s][row]) for s in systems if comparison.read],
            }
            for number, rows in enumerate(documents)
            for row in rows
            if row < held
        ],
        "lists": case_lists(comparison, held),
    }


def pieces(text: str, marks: Iterable[tuple[int, int, int]] = ()) -> list[Piece]:
    """Cut a text at marks (start, end, cluster). Where they overlap, the later one shows."""
    clusters = [0] * len(text)
    for start, end, cluster in marks:
        clusters[start:end] = [cluster] * (end - start)
    shown, found, start = clipped(text, MOST_CHARACTERS), [], 0
    for cluster, run in groupby([*clusters[:MOST_CHARACTERS], 0][: len(shown)]):
        end = start + len([*run])
        found.append((shown[start:end], cluster))
        start = end
    return found


def clipped(text: str, most: int) -> str:
    """Cut text after `most` characters, and show that it was cut."""
    return text if len(text) <= most else f"{text[:most]}…"


def _context(window: Document) -> list[str]:
    """Return what a model read before a sentence, and after it."""
    sides = window.src[: window.context], window.src[window.context + 1 :]
    return [clipped(" ".join(side), MOST_CHARACTERS) for side in sides]
