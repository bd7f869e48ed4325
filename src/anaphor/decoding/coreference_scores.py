"""What a coreference head needs, or makes, of many translations of the same windows."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from anaphor.core.documents import Wording
from anaphor.core.errors import AnaphorError
from anaphor.core.symbols import PAD
from anaphor.data.batch import Batch
from anaphor.model.aligned_head import AlignedTransformer
from anaphor.model.alignment import Wordings
from anaphor.model.coreference import CoreferenceTransformer
from anaphor.model.transformer import Transformer

_WORDINGS_AT_ONCE = 256


class Explanation(NamedTuple):
    coreference: float | None = None  # log p(C | y, x), if the model has a head
    wording: Wording | None = None  # unless that head is the paper's


class Explainer:
    """Does once for each window what does not depend on its translation. A model without a head
    still gives wordings, for an aligned head that is trained on it later."""

    def __init__(self, model: Transformer, batch: Batch, encoded: Tensor) -> None:
        self._model, self._batch = model, batch
        self.aligns = not isinstance(model, CoreferenceTransformer)
        if isinstance(model, CoreferenceTransformer):
            self._prepared = model.head.prepare(model.unframed(encoded), batch.src_real)

    def explain(
        self, windows: Sequence[int], ids: Sequence[Sequence[int]], traces: Sequence[Tensor]
    ) -> list[Explanation]:
        """Take each translation's row in the batch, its ids and its traces [token, trace]."""
        if not self.aligns:
            return [*map(Explanation, self.log_probs(windows, traces).tolist())]
        new = self._batch.src.new_tensor
        batch, tgt = self._batch.select(new(windows)), pad_sequence([*map(new, ids)], True, PAD)
        alignment = pad_sequence(list(traces), batch_first=True)
        wordings = Wordings.of(batch.src, batch.mentions, tgt, alignment).to_lists()
        if not isinstance(self._model, AlignedTransformer):
            return [Explanation(wording=wording) for wording in wordings]
        return [*map(Explanation, explain_wordings(self._model, wordings), wordings)]

    def log_probs(self, windows: Sequence[int], decoded: Sequence[Tensor]) -> Tensor:
        """Return log p(C | y, x) by the paper's head, [translation] (Vu et al., eq. 11)."""
        if not isinstance(self._model, CoreferenceTransformer):
            raise AnaphorError(
                "only the paper's coreference head can score inside the search",
                "Rerank instead, or use a 'trans-coref' model",
            )
        new = self._batch.src.new_tensor
        rows, lengths = new(windows), new([*map(len, decoded)])
        memory = pad_sequence(list(decoded), batch_first=True)
        tgt_real = torch.arange(memory.size(1), device=memory.device) < lengths[:, None]
        source, ranking = (part[rows] for part in self._prepared)
        return self._model.head.log_prob(
            self._batch.select(rows), source, ranking, memory, tgt_real
        )


@torch.inference_mode()
def explain_wordings(model: AlignedTransformer, found: Iterable[Wording | None]) -> list[float]:
    """Return log p(C | y, x) by the aligned head."""
    wordings = [*map(_noted, found)]
    scores: list[float] = []
    for start in range(0, len(wordings), _WORDINGS_AT_ONCE):
        batch = Wordings.from_lists(wordings[start : start + _WORDINGS_AT_ONCE])
        scores += model.explain(batch.to(model.device)).tolist()
    return scores


def _noted(wording: Wording | None) -> Wording:
    if wording is None:
        raise AnaphorError(
            "the translator did not note which words it wrote for each mention",
            "Name it under aligned.translator, or list this run under systems",
        )
    return wording
