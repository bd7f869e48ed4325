"""The clusters that an annotator once found, for passages that are put together from its text."""

from collections.abc import Iterable, Sequence
from itertools import combinations

from anaphor.core.documents import Clusters, Passage
from anaphor.core.settings import WindowSettings
from anaphor.corpus.windows import project_clusters
from anaphor.text.tokenized import TokenizedDocument

Stretch = tuple[tuple[str, ...], ...]  # the tokens of consecutive sentences


class StoredAnnotator:
    """Stands in for an annotator that cannot run again, given the clusters of each window.

    A passage is cut into the longest stretches that a window had. Each brings its clusters, so none
    joins sentences of different documents. A sentence that no window had gets none.
    """

    def __init__(
        self,
        documents: Iterable[TokenizedDocument],
        clusters: Iterable[Sequence[Clusters]],
        window: WindowSettings,
    ) -> None:
        self._known: dict[Stretch, Clusters] = {}
        for document, by_window in zip(documents, clusters, strict=True):
            for edges, found in zip(document.windows(window), by_window, strict=True):
                sentences = _stretch(document.passage(*edges))
                parts = [*combinations(range(len(sentences) + 1), 2)]
                projected = project_clusters(found, [*map(len, sentences)], parts)
                for (start, end), inside in zip(parts, projected, strict=True):
                    self._known.setdefault(sentences[start:end], inside)
                self._known[sentences] = found

    def annotate(self, passages: Sequence[Passage]) -> list[Clusters]:
        return [self._clusters(_stretch(passage)) for passage in passages]

    def _clusters(self, sentences: Stretch) -> Clusters:
        clusters, shift = [], 0
        while sentences:
            known = (n for n in range(len(sentences), 0, -1) if sentences[:n] in self._known)
            size = next(known, 1)
            for cluster in self._known.get(sentences[:size], []):
                clusters.append([(start + shift, end + shift) for start, end in cluster])
            sentences, shift = sentences[size:], shift + sum(map(len, sentences[:size]))
        return clusters


def _stretch(passage: Passage) -> Stretch:
    return tuple(map(tuple, passage.sentences))
