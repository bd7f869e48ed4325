"""What the workflow needs to know of a system."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from anaphor.core.registry import deferred

if TYPE_CHECKING:
    from anaphor.data.windows import WindowSet
    from anaphor.model.transformer import Blueprint, Transformer

# What a system does with the annotator's clusters.
ClusterUse = Literal[
    "none",
    "input",  # it reads them, so translating needs the annotator
    "cohesion",  # the same, widened to chains of related words
    "source-head",  # the paper's head learns them from the source
    "translation-head",  # the same head also reads the translation
    "shuffled-head",  # a control: that head, on clusters that mean nothing
    "aligned-head",  # ours, which links the annotator's mentions and learns from negatives
    "negatives",  # they only choose the references that get a copy with a wrong pronoun
]
# Where its weights come from.
Start = Literal[
    "shared",  # the experiment's warm start or backbone, or else random weights
    "trained",  # the warm start, or else the finished Base Sent
    "second-stage",  # the finished Base Sent, and it trains with the settings `second_stage`
    "zero-shot",  # the backbone or an outside engine, and it does not train
]

_PLAIN = deferred("anaphor.model.transformer:Transformer")


@dataclass(frozen=True)
class System:
    """A network, and how the workflow is to train and decode it. The defaults give Base Doc."""

    label: str
    build: Callable[[Blueprint], Transformer] = _PLAIN
    about: str = ""  # a sentence for the report's readers
    clusters: ClusterUse = "none"
    start: Start = "shared"
    uses_context: bool = True  # windows of `window.size` sentences, or else single ones
    offsets: tuple[int, ...] = ()  # if it encodes sentences apart: which, from the current one
    examples: Callable[[WindowSet], WindowSet] | None = None  # if it trains on other windows
    reranks: str | None = None  # the system whose model and N-best lists this one reranks
    rescores: bool = False  # it also uses that system's β inside the search, so has its own lists
    in_fairseq: bool = False  # that engine can train and decode it
    on_backbone: bool = True  # it can be built on a pretrained model

    @property
    def trains(self) -> bool:
        """Whether its weights are learned here."""
        return self.start != "zero-shot"

    @property
    def translates_context(self) -> bool:
        """Whether its target is the whole window, and not the current sentence alone."""
        return not self.offsets

    @property
    def needs_clusters(self) -> bool:
        """Whether training needs the annotator."""
        return self.clusters != "none"

    @property
    def needs_input_clusters(self) -> bool:
        """Whether translating needs it too, even without reranking."""
        return self.clusters in ("input", "cohesion")

    @property
    def reads_cohesion(self) -> bool:
        """Whether its clusters are widened to chains of related words."""
        return self.clusters == "cohesion"

    @property
    def explains_clusters(self) -> bool:
        """Whether it has the paper's head."""
        return self.clusters in ("source-head", "translation-head", "shuffled-head")

    @property
    def aligned(self) -> bool:
        """Whether it has our head."""
        return self.clusters == "aligned-head"

    @property
    def can_rerank(self) -> bool:
        """Whether it has a head that reads the translation."""
        return self.clusters in ("translation-head", "shuffled-head", "aligned-head")

    @property
    def needs_negatives(self) -> bool:
        """Whether it also trains on references with a wrong pronoun."""
        return self.clusters in ("aligned-head", "negatives")
