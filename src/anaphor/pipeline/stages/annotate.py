"""The clusters of every window, as spans of its words."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import chain, islice, zip_longest

from anaphor.annotators import Annotator
from anaphor.core.documents import Clusters, Passage
from anaphor.core.formats import Format, Record
from anaphor.core.settings import Scope, WindowSettings
from anaphor.corpus.windows import project_clusters
from anaphor.pipeline.parts import checksums, in_parts
from anaphor.pipeline.stages.tokenize import TokenizedDocument, in_chunks, read_tokens

CLUSTERS = Format("window-clusters", 1)


def annotate_windows(
    annotator: Annotator,
    documents: Sequence[TokenizedDocument],
    window: WindowSettings,
    scope: Scope,
) -> list[list[Clusters]]:
    """Return, for each document, the clusters of each of its windows."""
    wholes = [each.passage() for each in documents]
    windows = [each.windows(window) for each in documents]
    if scope == "document":
        return [
            project_clusters(clusters, [*map(len, whole.sentences)], spans)
            for whole, spans, clusters in zip(
                wholes, windows, annotator.annotate(wholes), strict=True
            )
        ]
    passages = [
        Passage(whole.id, whole.sentences[start:end])
        for whole, spans in zip(wholes, windows, strict=True)
        for start, end in spans
    ]
    found = iter(annotator.annotate(passages))
    return [list(islice(found, len(spans))) for spans in windows]


def annotate_shard(
    annotator: Annotator,
    tokens: str,
    shard: int,
    shards: int,
    window: WindowSettings,
    scope: Scope,
    output: str,
    identity: Record | None = None,
) -> None:
    """`identity` names the annotator and its model, so that a rerun keeps only their parts."""

    def annotate(chunk: Sequence[TokenizedDocument]) -> Iterator[Record]:
        found = annotate_windows(annotator, chunk, window, scope)
        for document, windows in zip(chunk, found, strict=True):
            yield {"id": document.id, "windows": windows}

    origin: Record = {"annotator": identity, "shard": [shard, shards], "window": asdict(window)}
    origin |= {"scope": scope, **checksums({"tokens": tokens})}
    chunks = in_chunks(read_tokens(tokens, shard, shards))
    with in_parts(output, origin, chunks, annotate) as records:
        CLUSTERS.write_lines(output, records)


def read_shards(paths: Sequence[str]) -> Iterator[list[Clusters]]:
    """Yield each document's clusters in the order of the corpus: shards take turns."""
    turns = zip_longest(*map(CLUSTERS.read_lines, paths))
    return (record["windows"] for record in chain.from_iterable(turns) if record)
