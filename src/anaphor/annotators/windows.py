"""The clusters of every window, as spans of its words, and their file."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice, zip_longest

from anaphor.annotators import Annotator
from anaphor.core.documents import Clusters, Passage
from anaphor.core.formats import Format
from anaphor.core.settings import Scope, WindowSettings
from anaphor.corpus.windows import project_clusters
from anaphor.text.tokenized import TokenizedDocument

CLUSTERS = Format("window-clusters", 1)


def annotate_windows(
    annotator: Annotator,
    documents: Sequence[TokenizedDocument],
    window: WindowSettings,
    scope: Scope,
) -> list[list[Clusters]]:
    """Return, for each document, the clusters of each of its windows."""
    wholes = [document.passage() for document in documents]
    windows = [document.windows(window) for document in documents]
    if scope == "document":
        return [
            project_clusters(clusters, [*map(len, whole.sentences)], spans)
            for whole, spans, clusters in zip(
                wholes, windows, annotator.annotate(wholes), strict=True
            )
        ]
    passages = [
        Passage(whole.id, whole.sentences[start:end], whole.speakers[start:end])
        for whole, spans in zip(wholes, windows, strict=True)
        for start, end in spans
    ]
    found = iter(annotator.annotate(passages))
    return [list(islice(found, len(spans))) for spans in windows]


def read_shards(paths: Sequence[str]) -> Iterator[list[Clusters]]:
    """Yield each document's clusters in the order of the corpus: shards take turns."""
    turns = zip_longest(*map(CLUSTERS.read_lines, paths))
    return (record["windows"] for record in chain.from_iterable(turns) if record)
