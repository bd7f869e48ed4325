"""Clusters that the user brings, as JSON Lines or CoNLL, in any tokenisation of the same text."""

import json
import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, islice
from os.path import commonprefix
from pathlib import Path
from typing import Any

from anaphor.annotators.conll.documents import read_conll
from anaphor.core.documents import Clusters, Passage, Span, tidy_clusters
from anaphor.core.errors import AnaphorError
from anaphor.core.lines import read_lines

_MAX_RECORD_CHARACTERS = 50_000_000
_RECORD_CURE = 'Give each document a line like {"tokens": ["Ann", "…"], "clusters": [[[0, 1], …]]}'
_QUOTED_CHARACTERS = 30
_OPENS_JSON = re.compile(r'[\[{]\s*(["{]|$)')  # a CoNLL line too can start with a bracket


@dataclass(frozen=True)
class _Entry:
    """A document of the user's. Its text has no white space, and its spans count characters."""

    id: str
    text: str
    clusters: Clusters
    path: Path
    line: int


class FileAnnotator:
    """Finds each passage, which must be a whole document, by its text."""

    def __init__(self, lang: str, path: str | None, device: str = "cpu") -> None:
        self._path = Path(str(path))
        self._by_text: dict[str, list[_Entry]] = {}
        for entry in _read_entries(self._path):
            self._by_text.setdefault(entry.text, []).append(entry)
        if not self._by_text:
            raise AnaphorError("there is no document here", _RECORD_CURE, self._path)

    def annotate(self, passages: Sequence[Passage]) -> list[Clusters]:
        """Return the file's clusters of each passage, in the passage's own tokens."""
        return [self._clusters(passage) for passage in passages]

    def _clusters(self, passage: Passage) -> Clusters:
        text, edges = _squeeze(passage.tokens)
        if not text:
            return []
        # A mention grows to whole tokens. Where two then coincide, the first cluster keeps it.
        clusters, taken = [], set[Span]()
        for cluster in self._find(passage.id, text).clusters:
            spans = {(bisect_right(edges, s) - 1, bisect_left(edges, e)) for s, e in cluster}
            clusters.append(list(spans - taken))
            taken |= spans
        return tidy_clusters(clusters)

    def _find(self, document_id: str, text: str) -> _Entry:
        if text not in self._by_text:
            raise self._missing(document_id, text)
        entries = self._by_text[text]
        first, *others = [entry for entry in entries if entry.id == document_id] or entries
        for other in others:
            if other.clusters != first.clusters:
                raise AnaphorError(
                    f"this document has the text of {first.path}:{first.line} but other clusters",
                    f"Give the id '{document_id}' to the one that is meant, and to no other",
                    other.path,
                    other.line,
                )
        return first

    def _missing(self, document_id: str, text: str) -> AnaphorError:
        def shared(other: str) -> int:
            return len(commonprefix([text, other]))  # noqa: RUF071

        nearest = self._by_text[max(self._by_text, key=shared)][0]
        at = shared(nearest.text)
        around = slice(max(at - _QUOTED_CHARACTERS // 2, 0), at + _QUOTED_CHARACTERS)
        return AnaphorError(
            f"no document has the text of '{document_id}'. Spaces aside, that has "
            f"'{text[around]}' where the nearest, '{nearest.id}', has '{nearest.text[around]}'",
            "List every document whole and unchanged, also those that have no clusters",
            nearest.path,
            nearest.line,
        )


def _squeeze(tokens: Sequence[str]) -> tuple[str, list[int]]:
    """Return the text without white space, and where in it each token starts and the last ends."""
    squeezed = [unicodedata.normalize("NFD", "".join(token.split())) for token in tokens]
    return "".join(squeezed), list(accumulate(map(len, squeezed), initial=0))


def _entry(name: str, tokens: Sequence[str], clusters: Clusters, path: Path, line: int) -> _Entry:
    text, edges = _squeeze(tokens)
    by_character = [
        [(edges[start], edges[end]) for start, end in cluster if edges[start] < edges[end]]
        for cluster in clusters
    ]
    return _Entry(name, text, tidy_clusters(by_character), path, line)


def _read_entries(path: Path) -> Iterator[_Entry]:
    if not (path.is_file() or path.is_dir()):
        raise AnaphorError("there is no file of clusters here", "Check the path", path)
    if path.is_file() and _starts_like_json(path):
        for number, line in enumerate(read_lines(path, _MAX_RECORD_CHARACTERS), start=1):
            if line.strip():
                yield _parse_record(line, path, number)
    else:
        for found in read_conll(path):
            passage = found.passage
            yield _entry(passage.id, passage.tokens, found.clusters, found.path, found.first_line)


def _starts_like_json(path: Path) -> bool:
    """Look past the first line, so that a stray title is refused as such and not as bad CoNLL."""
    lines = (line.strip() for line in read_lines(path, _MAX_RECORD_CHARACTERS))
    return any(map(_OPENS_JSON.match, islice(filter(None, lines), 3)))


def _parse_record(text: str, path: Path, line: int) -> _Entry:
    def refusal(cause: str, cure: str = _RECORD_CURE) -> AnaphorError:
        return AnaphorError(cause, cure, path, line)

    try:
        record = json.loads(text)
    except (ValueError, RecursionError):
        record = None
    if not isinstance(record, dict):
        raise refusal("this line is not one whole JSON object")
    tokens: Any = record.get("tokens")
    clusters: Any = record.get("clusters")
    if not _is_list_of(str, tokens):
        raise refusal("'tokens' is missing, or is not a list of strings")
    if not _is_list_of(list, clusters):
        raise refusal("'clusters' is missing, or is not a list of lists")
    for span in (span for cluster in clusters for span in cluster):
        if not (_is_list_of(int, span) and len(span) == 2):
            raise refusal(f"the mention {json.dumps(span):.40} is not a pair of integers")
        if not 0 <= span[0] < span[1] <= len(tokens):
            raise refusal(
                f"the mention {span} is empty or lies outside the {len(tokens)} tokens",
                "Count the document's tokens from 0, and end a span one past its last token",
            )
    return _entry(str(record.get("id", f"line {line}")), tokens, clusters, path, line)


def _is_list_of(kind: type, value: object) -> bool:
    return isinstance(value, list) and all(type(item) is kind for item in value)
