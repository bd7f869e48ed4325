"""Clusters as brackets: `(7` opens a mention of entity 7, `7)` closes it, `(7)` does both."""

import re
from collections import defaultdict
from pathlib import Path

from anaphor.core.documents import Clusters, Span
from anaphor.core.errors import AnaphorError

# CoNLL-U may number the parts of a broken mention, `[1/2]`, and add attributes after a hyphen.
_BRACKET = re.compile(
    r"(?P<opens>\()?(?P<entity>[\w.]+)(?:\[(?P<part>\d+)/(?P<parts>\d+)\])?"
    r"(?:-[^()|]*)?(?P<closes>\))?\|?"
)


class BracketReader:
    """Gathers the clusters of one document from its bracket cells, in reading order."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._mentions: dict[str, list[Span]] = {}
        self._open: dict[str, list[tuple[int, int]]] = defaultdict(list)  # (start, line)

    def add(self, cell: str, covered: Span, line: int) -> None:
        """Read the cell of a row that covers the given tokens: one, or none for an empty node."""
        position = 0
        while position < len(cell):
            bracket = _BRACKET.match(cell, position)
            if not bracket or not (bracket["opens"] or bracket["closes"]):
                raise AnaphorError(
                    f"'{cell[:40]}' is not a coreference cell",
                    "The last column takes brackets such as (7, 7) or (7), or - for none",
                    self._path,
                    line,
                )
            position = bracket.end()
            entity = bracket["entity"]
            # A broken mention runs from the start of its first part to the end of its last.
            if bracket["opens"] and bracket["part"] in (None, "1"):
                self._mentions.setdefault(entity, [])
                self._open[entity].append((covered[0], line))
            if bracket["closes"] and bracket["part"] == bracket["parts"]:
                self._close(entity, covered[1], line)

    def clusters(self) -> Clusters:
        """Return the clusters. As in the reference scorer, a mention that is listed twice stays
        with the entity that appeared first."""
        for entity, unclosed in self._open.items():
            if unclosed:
                raise AnaphorError(
                    f"a mention of entity {entity} opens here and never closes",
                    f"Add '{entity})' to its last word",
                    self._path,
                    unclosed[0][1],
                )
        clusters, seen = [], set[Span]()
        for mentions in self._mentions.values():
            if cluster := sorted(set(mentions) - seen):
                clusters.append(cluster)
                seen.update(cluster)
        return sorted(clusters)

    def _close(self, entity: str, end: int, line: int) -> None:
        if not self._open[entity]:
            raise AnaphorError(
                f"a mention of entity {entity} closes here but never opened",
                f"Add '({entity}' to its first word",
                self._path,
                line,
            )
        start, _ = self._open[entity].pop()
        if start < end:
            self._mentions[entity].append((start, end))


def brackets_by_token(clusters: Clusters) -> dict[int, list[str]]:
    """Return the brackets of each token that has any: closing ones first, properly nested."""
    ranked = defaultdict(list)
    for entity, cluster in enumerate(clusters, start=1):
        for start, end in cluster:
            if end - start == 1:
                ranked[start].append((2, 0, f"({entity})"))
            else:
                ranked[start].append((1, -end, f"({entity}"))
                ranked[end - 1].append((0, -start, f"{entity})"))
    return {token: [text for *_, text in sorted(found)] for token, found in ranked.items()}
