"""Clusters shown in their text, as in `[Anna](1) lost [[her](1) keys](2)`."""

from collections.abc import Iterator, Sequence

from anaphor.core.documents import Clusters, Sentence


def marked_lines(sentences: Sequence[Sentence], clusters: Clusters) -> Iterator[str]:
    """Yield each sentence with its mentions in brackets, each followed by its cluster's number."""
    tokens = [token for sentence in sentences for token in sentence.tokens]
    mentions = [(*span, number) for number, cluster in enumerate(clusters, 1) for span in cluster]
    for start, end, number in sorted(mentions, key=lambda mention: mention[1] - mention[0]):
        tokens[start] = f"[{tokens[start]}"
        tokens[end - 1] += f"]({number})"
    marked = iter(tokens)
    for sentence in sentences:
        line, reached = "", 0
        for start, end in sentence.offsets:
            line += sentence.text[reached:start] + next(marked)
            reached = end
        yield line + sentence.text[reached:]
