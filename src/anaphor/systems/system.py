"""What the pipeline needs to know of a system."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from anaphor.model.transformer import Blueprint, Transformer


@dataclass(frozen=True)
class System:
    label: str
    build: Callable[[Blueprint], Transformer]
    uses_context: bool = True  # windows of `window.size` sentences, or else single ones
    reads_clusters: bool = False  # as input, so translating needs the annotator
    explains_clusters: bool = False  # with a head, so training needs the annotator
    can_rerank: bool = False  # the head reads the translation
    reranks: str | None = None  # the system whose model and N-best lists this one reranks

    @property
    def needs_clusters(self) -> bool:
        return self.reads_clusters or self.explains_clusters
