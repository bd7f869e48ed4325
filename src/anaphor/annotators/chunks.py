"""Lets an annotator with a length limit read passages of any length."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice

from anaphor.core.documents import Clusters, Passage, Span, tidy_clusters


def annotate_in_chunks(
    annotate: Callable[[Sequence[Passage]], list[Clusters]],
    passages: Sequence[Passage],
    max_tokens: int,
    min_tokens: int = 1,
) -> list[Clusters]:
    """Call `annotate` once, on chunks of whole sentences that hold up to `max_tokens` tokens.

    A chunk repeats up to a third of its length from the one before, and clusters that share a
    mention there are joined. No chunk holds an empty sentence. One of fewer than `min_tokens`
    tokens is not annotated, and has no clusters.
    """
    chunked = [
        [(at, chunk) for at, chunk in _cut(passage, max_tokens) if len(chunk.tokens) >= min_tokens]
        for passage in passages
    ]
    chunks = [chunk for parts in chunked for _, chunk in parts]
    results = iter(annotate(chunks) if chunks else [])
    return [
        join_clusters(
            [(offset + start, offset + end) for start, end in cluster]
            for (offset, _), clusters in zip(parts, islice(results, len(parts)), strict=True)
            for cluster in clusters
        )
        for parts in chunked
    ]


def join_clusters(clusters: Iterable[Sequence[Span]]) -> Clusters:
    """Join clusters that share a mention, so that each mention is in just one."""
    entity_of: dict[Span, list[Span]] = {}
    for cluster in clusters:
        joined: list[Span] = []
        for mention in cluster:
            entity = entity_of.setdefault(mention, [mention])
            if entity is not joined:
                smaller, joined = sorted((entity, joined), key=len)
                joined += smaller
                entity_of.update(dict.fromkeys(smaller, joined))
    return tidy_clusters(list({id(entity): entity for entity in entity_of.values()}.values()))


def _cut(passage: Passage, max_tokens: int) -> Iterator[tuple[int, Passage]]:
    """Yield each chunk, after the position of its first token in the passage."""
    overlap = max_tokens // 3
    held: list[Sequence[str]] = []
    offset = length = 0
    for sentence in _pieces(passage.sentences, max_tokens, max(overlap, 1)):
        if length + len(sentence) > max_tokens:
            yield offset, Passage(passage.id, tuple(held))
            while length > min(overlap, max_tokens - len(sentence)):
                dropped = len(held.pop(0))
                offset, length = offset + dropped, length - dropped
        held.append(sentence)
        length += len(sentence)
    if held:
        yield offset, Passage(passage.id, tuple(held))


def _pieces(
    sentences: Sequence[Sequence[str]], max_tokens: int, piece_tokens: int
) -> Iterator[Sequence[str]]:
    """Yield the sentences, with any that no chunk can hold cut small enough to be repeated."""
    for sentence in sentences:
        step = piece_tokens if len(sentence) > max_tokens else max_tokens
        for start in range(0, len(sentence), step):
            yield sentence[start : start + step]
