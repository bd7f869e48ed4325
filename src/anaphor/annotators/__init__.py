"""Coreference annotators, behind one interface."""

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
        "rules": "anaphor.annotators.rules.annotator:RulesAnnotator",
        "file": "anaphor.annotators.file:FileAnnotator",
        "s2e": "anaphor.annotators.s2e.annotator:S2EAnnotator",
        "allennlp": "anaphor.annotators.allennlp:AllenNLPAnnotator",
        "fastcoref": "anaphor.annotators.fastcoref:FastcorefAnnotator",
    },
)

# What an annotator downloads when it is given no path.
DEFAULT_MODELS = {
    "allennlp": "https://storage.googleapis.com/allennlp-public-models/coref-spanbert-large-2021.03.10.tar.gz",
    "fastcoref": "biu-nlp/f-coref",
}

# Raise one when its annotator comes to give other clusters, so that the workflow asks it again.
REVISIONS = {"rules": 3}

WITHOUT_MODEL = ("rules", "file")  # these need no GPU
