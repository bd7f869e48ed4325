"""What the workflow needs to know of a system."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from anaphor.core.registry import deferred

if TYPE_CHECKING:
    from anaphor.data.windows import WindowSet
    from anaphor.model.transformer import Blueprint, Transformer

_PLAIN = deferred("anaphor.model.transformer:Transformer")


@dataclass(frozen=True)
class System:
    label: str
    build: Callable[[Blueprint], Transformer] = _PLAIN
    uses_context: bool = True  # windows of `window.size` sentences, or else single ones
    reads_clusters: bool = False  # as input, so translating needs the annotator
    explains_clusters: bool = False  # with a head, so training needs the annotator
    can_rerank: bool = False  # the head reads the translation
    reranks: str | None = None  # the system whose model and N-best lists this one reranks
    rescores: bool = False  # it also uses that system's β inside the search, so has its own lists
    reads_cohesion: bool = False  # its clusters are widened to chains of related words
    translates_context: bool = True  # its target is the whole window, or else one sentence
    offsets: tuple[int, ...] = ()  # if it encodes sentences apart: which, from the current one
    examples: Callable[[WindowSet], WindowSet] | None = None  # if it trains on more than windows
    fine_tunes: bool = False  # starts from Base Sent, unless there is a warm start
    second_stage: bool = False  # starts from Base Sent, and trains with `second_stage`
    in_fairseq: bool = False  # that engine can train and decode it
    on_backbone: bool = True  # it can be built on a pretrained model
    trains: bool = True  # or else it is used zero-shot
    aligned: bool = False  # its head is ours, which links the annotator's mentions
    needs_negatives: bool = False  # it also trains on references with a wrong pronoun
    is_control: bool = False  # its head is not meant to find the annotator's clusters
    about: str = ""  # a sentence for the report's readers

    @property
    def needs_input_clusters(self) -> bool:
        return self.reads_clusters or self.reads_cohesion

    @property
    def needs_clusters(self) -> bool:
        return self.needs_input_clusters or self.explains_clusters or self.needs_negatives
