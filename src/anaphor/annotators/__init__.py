"""Coreference annotators, behind one interface."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Protocol

from anaphor.core.documents import Clusters, Passage
from anaphor.core.registry import Registry


class Annotator(Protocol):
    def annotate(self, passages: Sequence[Passage]) -> list[Clusters]:
        """Return the clusters of each passage, in the order of `tidy_clusters`."""


# An entry is called with the language, the model or file to load (or None), and the device.
ANNOTATORS: Registry[Callable[[str, str | None, str], Annotator]] = Registry(
    "annotator",
    {
        "rules": "anaphor.annotators.rules:RulesAnnotator",
        "file": "anaphor.annotators.file:FileAnnotator",
        "s2e": "anaphor.annotators.s2e:S2EAnnotator",
        "allennlp": "anaphor.annotators.allennlp:AllenNLPAnnotator",
        "fastcoref": "anaphor.annotators.fastcoref:FastcorefAnnotator",
    },
)
