"""F-coref (Otmazgin et al. 2022), from the `fastcoref` extra."""

import logging
from collections.abc import Sequence

from anaphor.annotators import DEFAULT_MODELS
from anaphor.annotators.chunks import annotate_in_chunks
from anaphor.core.documents import Clusters, Passage
from anaphor.core.errors import AnaphorError, install_extra, require

_INSTALL = f"{install_extra('fastcoref')}; it brings transformers 4"
_CHUNK_TOKENS = 1000
# The model keeps a quarter of a span for each token, and fails when that leaves none.
_FEWEST_TOKENS = 3


class FastcorefAnnotator:
    """Annotates with the model `path`, a folder or a name on the hub."""

    def __init__(self, lang: str, path: str | None, device: str) -> None:
        version = require("transformers", _INSTALL).__version__
        if not version.startswith("4."):
            raise AnaphorError(f"fastcoref does not work with transformers {version}", _INSTALL)
        fastcoref = require("fastcoref", _INSTALL)
        from anaphor.model.hardware import choose_device

        logging.getLogger("fastcoref").setLevel(logging.ERROR)  # it warns of having no spaCy model
        name, chosen = path or DEFAULT_MODELS["fastcoref"], choose_device(device)
        try:
            self._model = fastcoref.FCoref(name, chosen, nlp=None, enable_progress_bar=False)
        except (OSError, ValueError, AttributeError) as error:
            raise AnaphorError(
                f"the model cannot be loaded ({error})",
                "Give the folder or hub name of an F-coref model",
                name,
            ) from error

    def annotate(self, passages: Sequence[Passage]) -> list[Clusters]:
        return annotate_in_chunks(self._annotate_chunks, passages, _CHUNK_TOKENS, _FEWEST_TOKENS)

    def _annotate_chunks(self, chunks: Sequence[Passage]) -> list[Clusters]:
        found = self._model.predict([chunk.tokens for chunk in chunks], is_split_into_words=True)
        # Given words, it counts words. A mention that touches a special token is None.
        return [
            [list(filter(None, cluster)) for cluster in result.get_clusters(as_strings=False)]
            for result in found
        ]
