"""The names of the tables and figures, and what those that sweep a setting sweep."""

from __future__ import annotations

from dataclasses import dataclass

NAMES = (
    *(f"table{number}" for number in range(1, 12)),
    *(f"figure{number}" for number in range(1, 7)),
    *(f"cataphora-table{number}" for number in range(1, 11)),
    *(f"cataphora-figure{number}" for number in range(1, 4)),
    "table-context",
    "table-context-use",
    "table-aligned-head",
)


@dataclass(frozen=True)
class Sweep:
    key: str
    values: tuple[float, ...]  # unless the experiment gives its own


_NBEST = Sweep("decoding.beam", (5, 10, 20, 50))

SWEEPS = {
    "table6": Sweep("coreference.alpha", (0.8, 1, 2, 3, 4, 10)),
    "table9": Sweep("annotation.prune", (0, 0.1, 0.2, 0.3, 0.5)),
    "figure3": Sweep("window.size", (2, 3, 4)),
    "figure4": _NBEST,
    "figure5": _NBEST,
    # The paper's 200k, 500k and 1M of 1.5M, as shares, so that they suit any corpus.
    "figure6": Sweep("sample", (0.13, 0.33, 0.67)),
}
