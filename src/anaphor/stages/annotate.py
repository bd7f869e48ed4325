"""The clusters of every window, as spans of its words."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import islice
from pathlib import Path

from anaphor.annotators import Annotator
from anaphor.annotators.windows import CLUSTERS, annotate_windows
from anaphor.core.digests import checksums
from anaphor.core.formats import Record
from anaphor.core.progress import counted
from anaphor.core.resumable import in_parts
from anaphor.core.settings import Scope, WindowSettings
from anaphor.text.tokenized import TokenizedDocument, in_chunks, read_tokens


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
    with Path(tokens).open("rb") as lines:  # a header, and then a document on each
        total = sum(1 for _ in islice(lines, 1 + shard, None, shards))
    with in_parts(output, origin, chunks, annotate) as records:
        CLUSTERS.write_lines(output, counted(records, output, total, "documents"))
