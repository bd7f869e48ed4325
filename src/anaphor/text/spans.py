"""Moving spans between segmentations of one text, through their character offsets."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray


def covering_pieces(
    piece_offsets: NDArray[np.int64], character_spans: NDArray[np.int64]
) -> NDArray[np.int64]:
    """Return [span, 2]: the run of pieces that overlaps each span of characters.

    piece_offsets: [piece, 2] in text order. character_spans: [span, 2].
    """
    starts = np.searchsorted(piece_offsets[:, 1], character_spans[:, 0], side="right")
    ends = np.searchsorted(piece_offsets[:, 0], character_spans[:, 1], side="left")
    return np.stack([starts, ends], axis=1)
